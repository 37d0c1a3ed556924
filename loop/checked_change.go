package loop

import (
	"slices"

	"loopgate/gate/census"
	"loopgate/state"
)

// gateOfCheckedChange finds the gate of a change that is already made: a test check
// that fails when the change's tests are laid on the base, and passes with the change.
func (r rules) gateOfCheckedChange() Step {
	switch {
	case r.visit.Moved(state.MoveCheckedChange) == nil:
		return record(&state.Moved{Why: state.MoveCheckedChange, Tree: r.Change.Tree, Files: r.Change.Files})
	case r.visit.Detected != r.lane.Tree:
		return Detect{}
	case r.visit.Draft == nil:
		return Draft{From: r.lane.Base, Onto: r.lane.Base, TestsOnly: true}
	}
	verify := r.enter(state.StageVerify, state.CauseFirst, nil)
	for _, check := range r.Project.Checks {
		hasCases := check.Kind == state.KindTest || check.Kind == state.KindRuntime
		if !hasCases || !r.applies(check) {
			continue
		}
		proved, step := r.redThenGreen(check)
		if step != nil {
			return step
		}
		if proved != nil {
			gate := *r.visit.Draft
			gate.Command, gate.Check = check.Run, &check
			return record(&state.Drafted{Gate: gate}, proved, &state.Locked{}, verify)
		}
	}
	return record(verify)
}

func (r rules) redThenGreen(check state.Check) (*state.Proved, Step) {
	red, fault, step := r.seenRed(state.CheckRequest{Check: check, Tree: r.visit.Draft.Tree}, nil)
	if step != nil || fault != nil || red.Unavailable != "" {
		return nil, step
	}
	now, step := r.need(state.CheckRequest{Check: check, Tree: r.lane.Tree})
	if step != nil {
		return nil, step
	}
	cured := slices.DeleteFunc(failingCases(red), func(c state.Case) bool { return !slices.Contains(now.Passed, c.Name) })
	curedUnnamed := red.Outcome == state.Failed && now.Outcome == state.Passed && len(failingCases(red)) == 0
	switch {
	case len(cured) > 0, curedUnnamed:
		return &state.Proved{Proof: state.ProofRed, Red: census.Cases(cured, red.Digest)}, nil
	case red.Outcome == state.Broken && now.Outcome != state.Broken:
		return &state.Proved{Proof: state.ProofMissing}, nil
	}
	return nil, nil
}

// curedByEditing names the tests that fail on the base, and pass there once the change's tests are laid on it.
func (r rules) curedByEditing(check state.Check) []string {
	at := slices.IndexFunc(r.Visits, func(visit *state.Visit) bool { return visit.Draft != nil })
	if r.Mode != state.ModeCheck || at < 0 {
		return nil
	}
	onBase := digestOf(r.Checked(state.CheckRequest{Check: check, Tree: r.Visits[at].Draft.Tree}))
	return census.Leaves(census.Common(census.FailedTests(digestOf(r.before(check))), onBase.Passed))
}
