package loop

import (
	"slices"

	"loopgate/state"
)

// stuckMaker is the hatch for a point at which the next try is the maker's. The agent in roles.escalate gets that try first.
func (r rules) stuckMaker(point stuck) Step {
	if !r.mayEscalate() {
		return r.hatch(point)
	}
	if step := r.withinLimits(state.StageImplement); step != nil {
		return step
	}
	escalated := &state.Escalated{Agent: r.Roles.Escalate, Why: point.text}
	return record(append([]state.Event{escalated}, point.again.Events...)...)
}

// mayEscalate reports whether the slice has an agent in reserve that it has not tried.
func (r rules) mayEscalate() bool {
	reserve := r.Roles.Escalate
	if reserve == "" || r.slice.Escalation != nil {
		return false
	}
	hadTurn := slices.ContainsFunc(r.TurnsOf(state.Maker, r.slice.ID), func(turn *state.Turn) bool { return turn.Agent == reserve })
	// What the person has chosen at an open hatch must be carried out.
	hatchIsOpen := slices.ContainsFunc(r.visit.Decisions, func(decision *state.Decision) bool { return decision.Kind == state.AskEscape })
	return !hadTurn && !hatchIsOpen && reserve != r.AgentFor(state.Maker, r.lane)
}

// roundsOfThisTry returns the rounds against the gate that stands, without those from before an escalation.
func (r rules) roundsOfThisTry() []*state.Round {
	escalation := r.slice.Escalation
	return slices.DeleteFunc(r.gateRounds(), func(round *state.Round) bool {
		return escalation != nil && round.Turn <= escalation.TurnsBefore
	})
}
