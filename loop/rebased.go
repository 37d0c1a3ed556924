package loop

import (
	"fmt"

	"loopgate/state"
	"loopgate/state/words"
)

// proveRebased repeats on the rebased work whatever can be run: every gate, and every check
// against the new base. The reviews stand, since the change is the same. If anything is
// not green, the run goes back to the result that it had.
func (r rules) proveRebased() ([]state.Reason, Step) {
	undo := func(problem *state.Feedback) Step {
		back := *r.Rebase.Before
		back.Failed = fmt.Sprintf("%s %s", problem.Text, words.Truncate(problem.Digest, 300))
		return record(&back)
	}
	switch _, problem, step := r.firstBrokenGate(r.Slices); {
	case problem != nil:
		return nil, undo(problem)
	case step != nil:
		return nil, step
	}
	var checks []comparedCheck
	for _, check := range r.dueChecks() {
		if _, step := r.need(state.CheckRequest{Check: check, Tree: r.Start.Tree}); step != nil {
			return nil, step
		}
		compared, step := r.compareCheck(check)
		if step != nil {
			return nil, step
		}
		if !compared.Green {
			return nil, undo(feedbackOf(compared.result, "The check %q fails.", check.Name))
		}
		checks = append(checks, compared)
	}
	if r.Mode == state.ModeGate {
		if _, step := r.need(r.givenGate().On(r.Start.Tree)); step != nil {
			return nil, step
		}
	}
	var reasons reviewReasons
	r.addCheckReasons(&reasons, checks)
	return reasons, nil
}

// rebased reports whether the work stands on a later base than the one it was made on.
func (r rules) rebased() bool {
	wasMoved := r.Rebase != nil && r.Rebase.Before != nil
	return wasMoved && r.Rebase.Commit == r.Head && r.lane.IsCommitted()
}

// GatePassesOnBase reports whether the user's own gate passes on the new base alone. What made it
// red may be a change of the user's, and on a base without that change its passing shows nothing.
func GatePassesOnBase(run *state.Run) bool {
	if run.Mode != state.ModeGate {
		return false
	}
	onBase := run.Checked(rulesOf(run, run.Focus()).givenGate().On(run.Start.Tree))
	return onBase != nil && onBase.Outcome == state.Passed
}
