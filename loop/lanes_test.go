package loop_test

import (
	"testing"
	"time"

	"loopgate/loop"
	"loopgate/state"
)

// twoLanes is a run whose two slices have both been entered, and the function that adds events to one of them.
func twoLanes() (*state.Run, func(lane int, events ...state.Event)) {
	run := &state.Run{}
	record := func(lane int, events ...state.Event) {
		origin := state.Origin{Lane: lane, Step: run.LastStep + 1}
		for _, event := range events {
			run.Apply(state.NewEntry(time.Unix(1, 0), origin, event))
		}
	}
	limits := state.Limits{Rounds: 5, CostUSD: 5, Tokens: 5, Time: state.Duration(time.Hour)}
	record(0, &state.Started{Config: state.Config{Limits: limits}}, &state.Opened{}, &state.Prepared{Tree: "base"},
		&state.Planned{Slices: []state.SliceSpec{{ID: 1, BudgetID: 1}, {ID: 2, BudgetID: 2}}},
		&state.Entered{Stage: state.StageImplement, Slice: 1, Lane: 1}, &state.Entered{Stage: state.StageImplement, Slice: 2, Lane: 2})
	return run, record
}

func TestALaneThatWaitsHoldsUpNoOther(t *testing.T) {
	run, record := twoLanes()
	turns := loop.Next(run, nil).Start
	if len(turns) != 2 || turns[0].Lane.ID() != 1 || turns[1].Lane.ID() != 2 {
		t.Fatalf("due are %+v, not a turn in each lane", turns)
	}
	record(1, &state.TurnStarted{N: 1, Role: state.Maker})
	record(2, &state.TurnStarted{N: 2, Role: state.Maker})
	needsPackage := state.Reply{Implement: &state.ImplementReply{Dependencies: []string{"left-pad"}}}
	record(2, &state.TurnEnded{N: 2, Tree: "second", Reply: needsPackage})

	agenda := loop.Next(run, turns[:1])
	ask, asks := agenda.Start[0].Step.(loop.Ask)
	if !asks || len(agenda.Start) != 1 || len(agenda.Cancel) != 0 {
		t.Fatalf("beside the first lane's turn, the agenda is %+v", agenda)
	}
	record(2, &ask.Decision)
	if first, second := run.Lane(1), run.Lane(2); first.Tree != "base" || second.Tree != "second" || run.Focus() != second {
		t.Errorf("the lanes hold %s and %s, and %d is in focus", first.Tree, second.Tree, run.Focus().ID())
	}
	if !run.Ticking() {
		t.Error("the clock stands while a lane works")
	}
	lane, _, err := loop.Obey(run, state.Answer{ID: ask.Decision.ID, Option: state.Deny})
	if err != nil || lane.ID() != 2 {
		t.Errorf("the answer goes to lane %d: %v", lane.ID(), err)
	}
}

func TestGoingBackCancelsOnlyThatLanesStep(t *testing.T) {
	run, record := twoLanes()
	turns := loop.Next(run, nil).Start
	record(1, &state.TurnStarted{N: 1, Role: state.Maker})
	record(2, &state.TurnStarted{N: 2, Role: state.Maker})
	record(2, &state.GoBack{To: state.StageGate, Fact: "wrong"})

	agenda := loop.Next(run, turns)
	if len(agenda.Cancel) != 1 || !agenda.Cancel[0].Is(turns[1]) || len(agenda.Start) != 0 {
		t.Fatalf("the agenda is %+v; the way back must wait for the turn's edits", agenda)
	}
	record(2, &state.TurnEnded{N: 2, Tree: "half", Void: true})
	back, _ := loop.Next(run, turns[:1]).Start[0].Step.(loop.Record)
	if frozen, _ := back.Events[0].(*state.Frozen); frozen == nil || frozen.Tree != "half" {
		t.Errorf("going back begins with %+v", back.Events[0])
	}
}

func TestAPauseEndsTheWaitForAService(t *testing.T) {
	run, record := twoLanes()
	run.Limits.Wait = state.Duration(time.Hour)
	record(1, &state.TurnStarted{N: 1, Role: state.Maker})
	record(1, &state.TurnEnded{N: 1, Tree: "base", Void: true, Refused: &state.Refused{Text: "limit"}})
	sleeping := loop.Next(run, nil).Start[:1]
	sleep, _ := sleeping[0].Step.(loop.Sleep)
	record(1, &sleep.Sleeping, &state.Pause{On: true})

	if agenda := loop.Next(run, sleeping); len(agenda.Cancel) != 1 || len(agenda.Start) != 0 {
		t.Fatalf("paused in a wait, the agenda is %+v", agenda)
	}
	woke, _ := loop.Next(run, nil).Start[0].Step.(loop.Record)
	record(1, woke.Events...)
	if agenda := loop.Next(run, nil); len(agenda.Start) != 0 {
		t.Fatalf("a paused run starts %+v", agenda.Start)
	}
	record(1, &state.Pause{})
	if step := loop.Next(run, nil).Start[0].Step; step != (loop.Turn{}) {
		t.Errorf("it goes on with %#v, not the turn", step)
	}
}
