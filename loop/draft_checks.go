package loop

import (
	"slices"
	"strings"

	"loopgate/gate/census"
	"loopgate/state"
	"loopgate/state/words"
)

// checkDraft makes the checks that remain once a gate has been seen to fail. The first that it does not pass sends it back.
func (r rules) checkDraft(gate *state.Gate, proof state.Proof, red *state.Checked) Step {
	if gate.Unusable != "" && red.Outcome != state.Broken {
		return r.backToTester(&state.Feedback{Text: "The regenerate command does not work. " + gate.Unusable})
	}
	if step := r.proveProbes(gate, proof); step != nil {
		return step
	}
	if step := r.proveBare(gate, proof); step != nil {
		return step
	}
	if step := r.proveDeclared(gate); step != nil {
		return step
	}
	if step := r.proveHidden(gate); step != nil {
		return step
	}
	return r.lintGate(gate, red.Missing)
}

// proveBare makes sure that the red is the old code's, and not the tester's own doing.
func (r rules) proveBare(gate *state.Gate, proof state.Proof) Step {
	if gate.Bare == "" || proof == state.ProofGreen {
		return nil
	}
	result, step := r.needGate(gate.On(gate.Bare), gate.Probes)
	if step == nil && result.Outcome == state.Passed {
		return r.backToTester(feedbackOf(result, "The gate is red only because of your own edits to the code; without them it is green."))
	}
	return step
}

// proveDeclared makes sure that each old test which the tester has turned red is one of its cases, or is retired.
// One that it removed shows at verify, since a red run may stop before reaching it.
func (r rules) proveDeclared(gate *state.Gate) Step {
	for _, check := range r.Project.Checks {
		before := digestOf(r.before(check))
		if !gate.EditsOld || check.Kind != state.KindTest || len(before.Passed) == 0 {
			continue
		}
		request := state.CheckRequest{Check: check, Tree: gate.Tree}
		result, step := r.need(request)
		if step == nil && len(undeclared(gate, before, result.Digest)) > 0 {
			result, step = r.need(request.Again()) // it may only be a flake
		}
		if step != nil {
			return step
		}
		if names := undeclared(gate, before, result.Digest); len(names) > 0 {
			return r.backToTester(feedbackOf(result,
				"These existing tests now fail: %s. Restore them, or say why under `retires`.", words.List(names)))
		}
	}
	return nil
}

func undeclared(gate *state.Gate, before, now state.Digest) []string {
	names := census.Common(census.Leaves(census.FailedTests(now)), before.Passed)
	for _, named := range gate.Cases {
		names = census.Without(names, census.Select(named.Name, names))
	}
	return census.Unretired(names, gate.Retires)
}

func (r rules) proveHidden(gate *state.Gate) Step {
	if gate.Hidden.HiddenTurn == 0 || r.slice.Kind == state.SliceSetup {
		return nil
	}
	result, step := r.need(hiddenRequest(gate, gate.Tree))
	switch {
	case step != nil:
		return step
	case r.slice.Kind == state.SliceRefactor && !r.greenButKnown(result, nil):
		return r.backToTester(feedbackOf(result, "The hidden cases are not green, as those of a refactoring must be."))
	case r.slice.Kind != state.SliceRefactor && notRed(result) != nil:
		return r.backToTester(feedbackOf(result, "Without the change, the hidden command %s.", notRed(result).text))
	}
	return nil
}

// lintGate holds the gate's own files to the linters, since the maker cannot mend them.
func (r rules) lintGate(gate *state.Gate, missing []string) Step {
	files := slices.Concat(gate.Files, gate.Hidden.Paths)
	for _, check := range r.Project.Checks {
		if check.Kind != state.KindLint || len(files) == 0 {
			continue
		}
		result, step := r.need(state.CheckRequest{Check: check, Tree: gate.Tree, Overlay: gate.Hidden})
		if step != nil {
			return step
		}
		mentionsMissing := slices.ContainsFunc(missing, func(name string) bool { return strings.Contains(result.Text, name) })
		if inside, _ := r.placeFailures(check, result, files); inside > 0 && result.Outcome == state.Failed && !mentionsMissing {
			return r.backToTester(feedbackOf(result, "The gate's own files fail the check %q.", check.Name))
		}
	}
	return nil
}
