package view

import (
	"slices"

	"loopgate/state"
)

// Plan returns the plan that the lane proposes, or else the one that stands, or nil. editable is set while it waits for approval.
func Plan(run *state.Run, lane *state.Lane) (plan *state.FrameReply, editable bool) {
	proposal := lane.Visit().Proposal()
	proposes := lane.Stage() == state.StageFrame && proposal != nil && len(proposal.Slices) > 0
	if proposes {
		return proposal, lane.Waiting != nil && lane.Waiting.Kind == state.AskFrame
	}
	if len(run.Slices) == 0 {
		return nil, false
	}
	plan = &state.FrameReply{}
	if run.Frame != nil {
		*plan = *run.Frame
	}
	plan.Goal, plan.Slices = run.Goal(), nil
	for _, slice := range run.Slices {
		plan.Slices = append(plan.Slices, slice.SlicePlan)
	}
	return plan, false
}

// ModelVisit returns the latest visit in which the planner compared the request with the code, or nil.
func ModelVisit(run *state.Run) *state.Visit {
	for _, visit := range slices.Backward(run.Visits) {
		if visit.Reply().Model != nil {
			return visit
		}
	}
	return nil
}

// NamesItsSlice reports whether a heading for the lane's stage should say which slice it is about.
func NamesItsSlice(run *state.Run, lane *state.Lane) bool {
	ownStage := lane.Stage().Number() >= state.StageGate.Number()
	return ownStage && lane.Slice != nil && len(run.Slices) > 1
}
