package loop

import (
	"slices"

	"loopgate/gate/census"
	"loopgate/state"
)

// gateOfCheckedChange finds the gate of a change that is already made: a test check
// that fails when the change's tests are laid on the base, and passes with the change.
func (m rules) gateOfCheckedChange() Step {
	switch {
	case m.visit.Moved(state.MoveCheckedChange) == nil:
		return record(&state.Moved{Why: state.MoveCheckedChange, Tree: m.Change.Tree, Files: m.Change.Files})
	case m.visit.Detected != m.Tree:
		return Detect{}
	case m.visit.Draft == nil:
		return Draft{From: m.HeadTree, Onto: m.HeadTree}
	}
	verify := m.enter(state.StageVerify, state.CauseFirst, nil)
	for _, check := range m.Project.Checks {
		if check.Kind != state.KindTest && check.Kind != state.KindRuntime || !m.applies(check) {
			continue
		}
		proved, step := m.redThenGreen(check)
		if step != nil {
			return step
		}
		if proved != nil {
			gate := *m.visit.Draft
			gate.Command, gate.Check = check.Run, &check
			return record(&state.Drafted{Gate: gate}, proved, &state.Locked{}, verify)
		}
	}
	return record(verify)
}

func (m rules) redThenGreen(check state.Check) (*state.Proved, Step) {
	red, fault, step := m.seenRed(state.CheckRequest{Check: check, Tree: m.visit.Draft.Tree}, nil)
	if step != nil || fault != nil || red.Unavailable != "" {
		return nil, step
	}
	now, step := m.need(state.CheckRequest{Check: check, Tree: m.Tree})
	if step != nil {
		return nil, step
	}
	cured := slices.DeleteFunc(failingCases(red), func(c state.Case) bool { return !slices.Contains(now.Passed, c.Name) })
	switch {
	case len(cured) > 0, red.Outcome == state.Failed && now.Outcome == state.Passed && len(failingCases(red)) == 0:
		return &state.Proved{Proof: state.ProofRed, Red: census.Cases(cured, red.Digest)}, nil
	case red.Outcome == state.Broken && now.Outcome != state.Broken:
		return &state.Proved{Proof: state.ProofMissing}, nil
	}
	return nil, nil
}

// curedByEditing names the tests that fail on the base, and pass there once the change's tests are laid on it.
func (m rules) curedByEditing(check state.Check) []string {
	at := slices.IndexFunc(m.Visits, func(visit *state.Visit) bool { return visit.Draft != nil })
	if m.Change == nil || at < 0 {
		return nil
	}
	onBase := digestOf(m.Checked(state.CheckRequest{Check: check, Tree: m.Visits[at].Draft.Tree}))
	return census.Leaves(census.Common(census.FailedTests(digestOf(m.before(check))), onBase.Passed))
}
