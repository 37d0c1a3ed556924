package loop

import (
	"slices"

	"loopgate/state"
)

// afterCommit starts the next slice, or after the last one makes the final pass.
func (m method) afterCommit() Step {
	if m.Place < len(m.Slices) {
		return record(begin(m.Slices[m.Place].SliceSpec, m.Place+1, state.CauseFirst, nil)...)
	}
	var open []state.Reason
	var step Step
	if m.rebased() {
		open, step = m.proveRebased()
	} else {
		step = m.finalPass()
	}
	if step != nil {
		return step
	}
	var accepted []state.Reason
	for _, slice := range m.Slices {
		open, accepted = append(open, slice.Committed.Open...), append(accepted, slice.Committed.Accepted...)
	}
	end := End{Status: state.StatusPass}
	for _, reason := range open {
		if !slices.Contains(end.Reasons, reason) && (!m.rebased() || !slices.Contains(accepted, reason)) {
			end.Status, end.Reasons = state.StatusNeedsReview, append(end.Reasons, reason)
		}
	}
	return end
}

// finalPass runs the earlier slices' gates on the whole. The last one's, and the project's checks, have passed on this very tree.
func (m method) finalPass() Step {
	for _, slice := range m.Slices[:m.Place-1] {
		gates, step := m.judgeGates(slice, m.Tree)
		if step != nil {
			return step
		}
		if gates.problem != nil {
			return m.repair(slice, gates.problem)
		}
	}
	return nil
}

// repair opens a slice whose gate is every gate that stands, so that it cannot mend one by breaking another.
func (m method) repair(broken *state.Slice, problem *state.Feedback) Step {
	id := m.nextSliceID()
	spec := state.SliceSpec{ID: id, Family: id, Kind: state.SliceRepair, SlicePlan: state.SlicePlan{
		Title: "Repair: " + broken.Title, Criteria: state.Lines{"Every slice's gate passes on the whole"},
	}}
	for _, slice := range m.Slices {
		if slice.Kind == state.SliceRepair {
			spec.Family = slice.Family // one round limit bounds all repairs
		}
		for _, standing := range append([]int{slice.ID}, slice.Returns...) {
			if m.SlicesByID[standing].Gate != nil && !slices.Contains(spec.Returns, standing) {
				spec.Returns = append(spec.Returns, standing)
			}
		}
	}
	return record(
		&state.Planned{Slices: append(specsOf(m.Slices), spec)},
		&state.Skipped{Stage: state.StageGate, Why: "the final pass is this slice's red"},
		&state.Entered{Stage: state.StageImplement, Slice: m.Place + 1, Cause: state.CauseFirst, Feedback: problem},
	)
}
