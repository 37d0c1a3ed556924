package loop

import (
	"fmt"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
)

// afterCommit starts the next slice, or after the last one makes the final pass.
func (m rules) afterCommit() Step {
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
	open = m.stillOpen(append(open, UnjudgedTampering(m.Run)...))
	if len(open) == 0 {
		return End{Status: state.StatusPass}
	}
	if step := m.lateReview(open); step != nil {
		return step
	}
	return End{Status: state.StatusNeedsReview, Reasons: open}
}

// stillOpen adds the slices' reasons to those of the whole, and leaves out what a person has accepted since.
func (m rules) stillOpen(whole []state.Reason) []state.Reason {
	var all, open []state.Reason
	for _, slice := range m.Slices {
		whole = slices.DeleteFunc(whole, func(reason state.Reason) bool { return slices.Contains(slice.Committed.Accepted, reason) })
		all = append(all, slice.Committed.Open...)
	}
	for _, reason := range append(all, whole...) {
		if !slices.Contains(open, reason) && !m.Rulings[reason.ID()].Overruled {
			open = append(open, reason)
		}
	}
	return open
}

// lateReview puts what an unattended run left open to the person who has come back to it.
func (m rules) lateReview(open []state.Reason) Step {
	if !m.Reviewing || m.Unattended {
		return nil
	}
	q := question{
		kind: state.AskVerdict, topic: fmt.Sprint("review ", m.Reviews), review: open, recommended: state.Approve,
		text: fmt.Sprintf("The work is committed, with %s for you to judge. Accept?", words.Plural(len(open), "point")),
		choices: []state.Choice{
			choice(state.Approve, "accept what is listed"),
			choiceWithText(state.Reject, "a further slice mends it", "What is wrong"),
			choice(state.Stop, "leave it as NEEDS_REVIEW"),
		},
	}
	decided := m.visit.Decided(q.topic)
	if decided == nil {
		_, step := m.decide(q)
		return step
	}
	if decided.Answer.Option == state.Reject {
		return m.repair("Mend what the review found", &state.Feedback{Text: decided.Answer.Text})
	}
	var rulings []state.Event
	for _, reason := range open {
		if _, ruled := m.Rulings[reason.ID()]; !ruled && decided.Answer.Option == state.Approve && !decided.Answer.Assumed {
			rulings = append(rulings, &state.Ruling{ID: reason.ID(), Overruled: true, Text: reason.Text})
		}
	}
	if len(rulings) == 0 {
		return nil
	}
	return record(rulings...)
}

// finalPass runs the earlier slices' gates on the whole. The last one's, and the project's checks, have passed on this very tree.
func (m rules) finalPass() Step {
	for _, slice := range m.Slices[:m.Place-1] {
		gates, step := m.judgeGates(slice, m.Tree)
		if step != nil {
			return step
		}
		if gates.problem != nil {
			return m.repair("Repair: "+slice.Title, gates.problem)
		}
	}
	return nil
}

// repair opens a slice whose gate is every gate that stands, so that it cannot mend one by breaking another.
func (m rules) repair(title string, problem *state.Feedback) Step {
	id := m.nextSliceID()
	spec := state.SliceSpec{ID: id, BudgetID: id, Kind: state.SliceRepair, SlicePlan: state.SlicePlan{
		Title: title, Criteria: state.Lines{"Every slice's gate passes on the whole"},
	}}
	for _, slice := range m.Slices {
		if slice.Kind == state.SliceRepair {
			spec.BudgetID = slice.BudgetID // one round limit bounds all repairs
		}
		for _, standing := range append([]int{slice.ID}, slice.AlsoMustPass...) {
			if m.SlicesByID[standing].Gate != nil && !slices.Contains(spec.AlsoMustPass, standing) {
				spec.AlsoMustPass = append(spec.AlsoMustPass, standing)
			}
		}
	}
	return record(
		&state.Planned{Slices: append(specsOf(m.Slices), spec)},
		&state.Skipped{Stage: state.StageGate, Why: "its gate is all the others"},
		&state.Entered{Stage: state.StageImplement, Slice: m.Place + 1, Cause: state.CauseFirst, Feedback: problem},
	)
}
