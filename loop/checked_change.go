package loop

import (
	"slices"

	"loopgate/gate/census"
	"loopgate/gate/source"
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
		return r.draftOfCheckedChange()
	}
	verify := r.enter(state.StageVerify, state.CauseFirst, nil)
	for _, check := range r.Project.Checks {
		hasCases := check.Kind == state.KindTest || check.Kind == state.KindRuntime
		if !hasCases || !r.applies(check) {
			continue
		}
		prover, proved, step := r.cheapestProof(check)
		if step != nil {
			return step
		}
		if proved != nil {
			gate := *r.visit.Draft
			gate.Command, gate.Check = prover.Run, &prover
			return record(&state.Drafted{Gate: gate}, proved, &state.Locked{}, verify)
		}
	}
	return record(verify)
}

// draftOfCheckedChange asks for the change's tests, and for the test checks to be narrowed to them.
// A check that fails on the base or on the change stays whole, since its failures must be compared.
func (r rules) draftOfCheckedChange() Step {
	draft := Draft{From: r.lane.Base, Onto: r.lane.Base, TestsOnly: true}
	if !slices.ContainsFunc(r.Change.Files, source.IsTest) {
		return draft
	}
	for _, check := range r.Project.Checks {
		passedBefore := digestOf(r.before(check)).Outcome == state.Passed
		if check.Kind != state.KindTest || !r.applies(check) || !passedBefore {
			continue
		}
		now, step := r.need(state.CheckRequest{Check: check, Tree: r.lane.Tree})
		if step != nil {
			return step
		}
		if now.Outcome == state.Passed {
			draft.Narrow = append(draft.Narrow, now)
		}
	}
	return draft
}

// cheapestProof tries the change's own tests, and then the whole check. It returns the one that gave the proof, if any did.
func (r rules) cheapestProof(whole state.Check) (state.Check, *state.Proved, Step) {
	if narrowed, found := r.visit.Draft.Narrowed[whole.Name]; found {
		proved, step := r.redThenGreen(narrowed)
		holds := proved != nil && r.standsFor(whole, narrowed, proved)
		if step != nil || holds {
			return narrowed, proved, step
		}
	}
	proved, step := r.redThenGreen(whole)
	return whole, proved, step
}

// standsFor reports whether a narrowed check's proof is as good as the whole check's would be.
func (r rules) standsFor(whole, narrowed state.Check, proved *state.Proved) bool {
	all := digestOf(r.Checked(state.CheckRequest{Check: whole, Tree: r.lane.Tree}))
	part := digestOf(r.Checked(state.CheckRequest{Check: narrowed, Tree: r.lane.Tree}))
	passesAlone := part.Outcome == state.Passed && len(part.Passed) > 0
	if !passesAlone || len(census.Without(part.Passed, all.Passed)) > 0 {
		return false
	}
	if proved.Proof == state.ProofRed {
		return len(proved.Red) > 0
	}
	// A changed helper or data file may turn another test red, and that proof would need no mutant.
	return len(census.Without(r.visit.Draft.Files, narrowed.Only)) == 0
}

// wholeOfGate returns the result on the work of the project's check that the gate was narrowed from, or nil.
func (r rules) wholeOfGate() *state.Checked {
	gate := r.slice.Gate
	for _, check := range r.Project.Checks {
		narrowed, found := gate.Narrowed[check.Name]
		if found && narrowed.Name == gate.Check.Name {
			return r.Checked(state.CheckRequest{Check: check, Tree: r.lane.Tree})
		}
	}
	return nil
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
