package loop

import (
	"fmt"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
)

// afterCommit starts the next slice, or after the last one makes the final pass.
func (r rules) afterCommit() Step {
	if !r.isLastSlice() {
		return record(begin(r.Slices[r.lane.Place].SliceSpec, r.lane.Place+1, state.CauseFirst, nil)...)
	}
	var open []state.Reason
	var step Step
	if r.rebased() {
		open, step = r.proveRebased()
	} else {
		step = r.finalPass()
	}
	if step != nil {
		return step
	}
	open = r.stillOpen(append(open, UnjudgedTampering(r.Run)...))
	if len(open) == 0 {
		return End{Status: state.StatusPass}
	}
	if step := r.lateReview(open); step != nil {
		return step
	}
	return End{Status: state.StatusNeedsReview, Reasons: open}
}

// stillOpen adds the slices' reasons to those of the whole, and leaves out what a person has accepted since.
func (r rules) stillOpen(whole []state.Reason) []state.Reason {
	var all, open []state.Reason
	for _, slice := range r.Slices {
		whole = slices.DeleteFunc(whole, func(reason state.Reason) bool { return slices.Contains(slice.Committed.Accepted, reason) })
		all = append(all, slice.Committed.Open...)
	}
	for _, reason := range append(all, whole...) {
		if !slices.Contains(open, reason) && !r.Rulings[reason.ID()].Overruled {
			open = append(open, reason)
		}
	}
	return open
}

// lateReview puts what an unattended run left open to the person who has come back to it.
func (r rules) lateReview(open []state.Reason) Step {
	if !r.Reviewing || r.Unattended {
		return nil
	}
	q := question{
		kind: state.AskVerdict, topic: fmt.Sprint("review ", r.Reviews), review: open, recommended: state.Approve,
		text: fmt.Sprintf("The work is committed, with %s for you to judge. Accept?", words.Plural(len(open), "point")),
		choices: []state.Choice{
			choice(state.Approve, "accept what is listed"),
			choiceWithText(state.Reject, "a further slice mends it", "What is wrong"),
			choice(state.Stop, "leave it as NEEDS_REVIEW"),
		},
	}
	decided := r.visit.Decided(q.topic)
	if decided == nil {
		_, step := r.decide(q)
		return step
	}
	if decided.Answer.Option == state.Reject {
		return r.repair("Mend what the review found", &state.Feedback{Text: decided.Answer.Text})
	}
	approvedByPerson := decided.Answer.Option == state.Approve && !decided.Answer.Assumed
	var rulings []state.Event
	for _, reason := range open {
		if _, ruled := r.Rulings[reason.ID()]; !ruled && approvedByPerson {
			rulings = append(rulings, &state.Ruling{ID: reason.ID(), Overruled: true, Text: reason.Text})
		}
	}
	if len(rulings) == 0 {
		return nil
	}
	return record(rulings...)
}

// finalPass runs the earlier slices' gates on the whole. The last one's, and the project's checks, have passed on this very tree.
func (r rules) finalPass() Step {
	broken, problem, step := r.firstBrokenGate(r.Slices[:r.lane.Place-1])
	if problem != nil {
		return r.repair("Repair: "+broken.Title, problem)
	}
	return step
}

// firstBrokenGate runs the slices' gates on the lane's work, side by side. The fault that it
// returns is the earliest slice's, whichever result came first.
func (r rules) firstBrokenGate(plan []*state.Slice) (*state.Slice, *state.Feedback, Step) {
	var pending together
	for _, slice := range plan {
		gates, step := r.judgeGates(slice, r.lane.Tree)
		switch {
		case step != nil:
			pending = append(pending, step)
		case gates.problem != nil && len(pending) == 0:
			return slice, gates.problem, nil
		}
	}
	return nil, nil, pending.orNil()
}

// repair opens a slice whose gate is every gate that stands, so that it cannot mend one by breaking another.
func (r rules) repair(title string, problem *state.Feedback) Step {
	id := r.nextSliceID()
	spec := state.SliceSpec{ID: id, BudgetID: id, Kind: state.SliceRepair, SlicePlan: state.SlicePlan{
		Title: title, Criteria: state.Lines{"Every slice's gate passes on the whole"},
	}}
	for _, slice := range r.Slices {
		if slice.Kind == state.SliceRepair {
			spec.BudgetID = slice.BudgetID // one round limit bounds all repairs
		}
		for _, other := range append([]int{slice.ID}, slice.AlsoMustPass...) {
			if r.SlicesByID[other].Gate != nil && !slices.Contains(spec.AlsoMustPass, other) {
				spec.AlsoMustPass = append(spec.AlsoMustPass, other)
			}
		}
	}
	return record(
		&state.Planned{Slices: append(specsOf(r.Slices), spec)},
		&state.Skipped{Stage: state.StageGate, Why: "its gate is all the others"},
		&state.Entered{Stage: state.StageImplement, Slice: r.lane.Place + 1, Lane: id, Cause: state.CauseFirst, Feedback: problem},
	)
}

// IsFinished reports whether the run has a verdict that resuming would not change. A FAIL may go on.
func IsFinished(run *state.Run) bool {
	result := run.Result
	return result != nil && result.Status.Verdict() && result.Status != state.StatusFail
}

// AwaitsReview reports whether the run has ended with committed work that a person could yet accept.
func AwaitsReview(run *state.Run) bool {
	result := run.Result
	return result != nil && result.Status == state.StatusNeedsReview && result.Branch != ""
}

// MayDeliver says why a run with that result may not be applied or pushed, if it may not. With accept, one that needs review may.
func MayDeliver(id string, result *state.Result, accept bool) error {
	switch {
	case result == nil || !result.Status.Verdict():
		return state.Hinted("finish it with `loopgate resume "+id+"`", "run %s has no verdict yet", id)
	case result.Status == state.StatusFail:
		return state.Hinted("`loopgate resume "+id+"` goes on with it", "run %s is a FAIL, and is not delivered", id)
	case result.Branch == "":
		return state.Hinted("`loopgate status` shows its answer", "run %s changed nothing", id)
	case result.Status == state.StatusNeedsReview && !accept:
		return state.Hinted("read `loopgate status`, then add --accept", "run %s needs review: %s", id, result.Reasons[0].Text)
	}
	return nil
}
