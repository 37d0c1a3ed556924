package loop_test

import (
	"testing"
	"time"

	"loopgate/loop"
	"loopgate/state"
)

func TestATitleGoesWithTheGoalThatThePersonReplaces(t *testing.T) {
	plan := state.FrameReply{Title: "Round up", Goal: "totals round up", Slices: []state.SlicePlan{{Title: "Round", Criteria: state.Lines{"1.5 is 2"}}}}
	run := &state.Run{}
	for _, event := range []state.Event{
		&state.Started{}, &state.Opened{}, &state.Prepared{Tree: "base"}, &state.Entered{Stage: state.StageFrame},
		&state.TurnStarted{N: 1, Role: state.Planner}, &state.TurnEnded{N: 1, Tree: "base", Reply: state.Reply{Frame: &plan}},
		&state.Asked{ID: "d1", Kind: state.AskFrame},
	} {
		run.Apply(state.NewEntry(time.Unix(1, 0), state.Origin{Step: run.LastStep + 1}, event))
	}
	for goal, want := range map[string]string{plan.Goal: plan.Title, "totals round down": ""} {
		edited := plan
		edited.Goal = goal
		_, events, err := loop.Obey(run, state.EditPlan{Plan: edited})
		if err != nil {
			t.Fatal(err)
		}
		if edit, _ := events[len(events)-1].(*state.EditPlan); edit.Plan.Title != want {
			t.Errorf("with the goal %q, the title is %q, want %q", goal, edit.Plan.Title, want)
		}
	}
}
