package loop_test

import (
	"slices"

	"loopgate/state"
)

// These hold at each step of the property test. They read the journal, not what the fold makes of it.

// escalationsIn returns the agents that the lane was given to, in order.
func (w *world) escalationsIn(lane *state.Lane) []string {
	var agents []string
	for _, entry := range w.entries {
		if escalated, ok := entry.Event.(*state.Escalated); ok && entry.Lane == lane.ID() {
			agents = append(agents, escalated.Agent)
		}
	}
	return agents
}

// requireOneEscalation lets a slice change hands a second time only to the fallback, after a refusal.
func (w *world) requireOneEscalation(lane *state.Lane, events []state.Event) {
	for _, event := range events {
		escalated, ok := event.(*state.Escalated)
		if !ok {
			continue
		}
		w.seen["escalated"]++
		want := w.run.Config.Roles.Escalate
		if len(w.escalationsIn(lane)) > 0 {
			want = w.run.Config.Roles.Fallback
			if last := lane.Visit().LatestTurn(); last == nil || last.Ended.Refused == nil {
				w.t.Fatal("a slice was escalated twice")
			}
		}
		if escalated.Agent != want || w.run.BudgetRounds(lane.Slice) >= w.run.Limits.Rounds {
			w.t.Fatalf("escalated to %q, want %q, after %d rounds", escalated.Agent, want, w.run.BudgetRounds(lane.Slice))
		}
	}
}

// requireEscalationBefore holds when the hatch opens on a maker's round. "strong" gets turns in no other way.
func (w *world) requireEscalationBefore(lane *state.Lane, asked state.Asked) {
	if asked.Kind != state.AskEscape || lane.Visit().Round == nil || w.run.Config.Roles.Escalate != "strong" {
		return
	}
	w.seen["hatch after escalation"]++
	if len(w.escalationsIn(lane)) == 0 {
		w.t.Fatalf("the hatch opened with no escalation: %s", asked.Text)
	}
}

// requireOwnMaker holds that an escalation reaches no other role and no other slice.
func (w *world) requireOwnMaker(lane *state.Lane, turn *state.TurnStarted) {
	if turn.Role == state.Maker && len(w.escalationsIn(lane)) > 0 {
		return
	}
	if turn.Agent == "strong" {
		w.t.Fatalf("the agent in reserve is the %s of a slice that was not escalated", turn.Role)
	}
	if turn.Role == state.Maker && slices.ContainsFunc(w.run.Turns, func(earlier *state.Turn) bool { return earlier.Agent == "strong" }) {
		w.seen["usual maker again"]++
	}
}
