package loop

import (
	"fmt"

	"loopgate/state"
	"loopgate/state/words"
)

// proveRebased repeats on the rebased work whatever can be run: every gate, and every check
// against the new base. The reviews stand, since the change is the same. If anything is
// not green, the run goes back to the result that it had.
func (m rules) proveRebased() ([]state.Reason, Step) {
	undo := func(problem *state.Feedback) Step {
		back := *m.Rebase.Before
		back.Failed = fmt.Sprintf("%s %s", problem.Text, words.Truncate(problem.Digest, 300))
		return record(&back)
	}
	for _, slice := range m.Slices {
		gates, step := m.judgeGates(slice, m.Tree)
		if step != nil {
			return nil, step
		}
		if gates.problem != nil {
			return nil, undo(gates.problem)
		}
	}
	var checks []comparedCheck
	for _, check := range m.dueChecks() {
		if _, step := m.need(state.CheckRequest{Check: check, Tree: m.Start.Tree}); step != nil {
			return nil, step
		}
		w, step := m.compareCheck(check)
		if step != nil {
			return nil, step
		}
		if !w.Green {
			return nil, undo(feedbackOf(w.result, "The check %q fails.", check.Name))
		}
		checks = append(checks, w)
	}
	var d reviewReasons
	m.addCheckReasons(&d, checks)
	return d, nil
}

// rebased reports whether the work stands on a later base than the one it was made on.
func (m rules) rebased() bool {
	return m.Rebase != nil && m.Rebase.Before != nil && m.Rebase.Commit == m.Head && m.slice.Committed != nil
}

// GivenGateOnBase is the user's own gate on the base alone, if the run has one. What made it
// red may be a change of the user's, and on a base without that change its passing shows nothing.
func GivenGateOnBase(run *state.Run) (trial state.CheckRequest, given bool) {
	if run.GateCommand == "" {
		return trial, false
	}
	return rulesOf(run).givenGate().On(run.Start.Tree), true
}
