package loop

import (
	"cmp"
	"fmt"
	"strings"

	"loopgate/gate/census"
	"loopgate/state"
	"loopgate/state/words"
)

// hiddenRequest runs the hidden cases. On the gate's own tree they are only laid over it.
func hiddenRequest(gate *state.Gate, tree string) state.CheckRequest {
	request := gate.On(tree)
	request.Name, request.Run = "hidden", cmp.Or(gate.HiddenCommand, gate.Command)
	if tree == gate.Tree {
		request.Overlay = gate.Hidden
	}
	return request
}

// fault is why a command is no gate, and what a user would do about it.
type fault struct{ text, hint string }

// notRed says why a result does not count as red, if it does not.
func notRed(result *state.Checked) *fault {
	switch {
	case result.Outcome == state.Passed:
		return &fault{"is already green, so it can prove nothing", "give a command that fails now, or leave --gate out and a tester writes one"}
	case len(result.Rewrote) > 0:
		return &fault{"rewrites " + words.List(result.Rewrote) + ", so it could never pass", "a check must leave tracked files alone; delete and ignore those that it makes"}
	case result.Outcome == state.Empty:
		return &fault{"runs no test", "check its paths and filters; it must fail now and pass when the goal is met"}
	case result.Outcome == state.Broken && len(result.Missing) == 0:
		return &fault{"cannot run: " + firstProblem(result), "it runs under `sh -c` at the root of a clean copy; ignored files need `setup` or `copy` in loopgate.toml"}
	}
	return nil
}

// seenRed runs the request twice. It returns a fault unless it was red both times, alike.
func (r rules) seenRed(request state.CheckRequest, probes []state.Probe) (*state.Checked, *fault, Step) {
	first, step := r.needGate(request, probes)
	if step != nil {
		return nil, nil, step
	}
	if fault := notRed(first); fault != nil {
		return first, fault, nil
	}
	if request.Agent != "" {
		return first, nil, nil // a model never does the same twice, and each run of it is paid for
	}
	second, step := r.needGate(request.Again(), probes)
	if step != nil || census.Alike(first.Digest, second.Digest) {
		return first, nil, step
	}
	how := "failed differently"
	if !census.Red(second.Digest) {
		how = "did not fail"
	}
	return first, &fault{"is flaky: run again on the same code, it " + how, "make it fail the same way every time"}, nil
}

// prove makes the red proof of the visit's draft, or sends the draft back.
func (r rules) prove() Step {
	gate := r.visit.Draft
	if problem := invalidProbes(gate.Probes); problem != "" {
		return r.backToTester(&state.Feedback{Text: problem})
	}
	proof, result, fault, step := r.proofOf(gate.On(gate.Tree), gate.Probes)
	switch {
	case step != nil:
		return step
	case fault != nil && result.Outcome == state.Passed && result.Unavailable != "":
		return record(&state.Proved{Proof: state.ProofNone, Weak: "only its probes could be red, and they could not run"})
	case fault != nil:
		return r.backToTester(feedbackOf(result, "Without the change, the gate %s.", fault.text))
	case r.usersGate():
		return record(&state.Proved{Proof: proof, Red: census.Cases(failingCases(result), result.Digest)})
	}
	proved := &state.Proved{Proof: proof, Red: census.Cases(runnable(gate.Cases, gate.Probes, result), result.Digest)}
	proved.Weak = r.weakness(gate, proved, result)
	if problem := r.casesProblem(gate, proved, result); problem != "" {
		return r.backToTester(feedbackOf(result, "%s", problem))
	}
	if step := r.checkDraft(gate, proof, result); step != nil {
		return step
	}
	return record(proved)
}

// proofOf finds what stands for red in this kind of slice.
func (r rules) proofOf(request state.CheckRequest, probes []state.Probe) (state.Proof, *state.Checked, *fault, Step) {
	if kind := r.slice.Kind; kind == state.SliceRefactor || kind == state.SliceSetup {
		result, step := r.needGate(request, probes)
		switch {
		case step != nil:
			return "", nil, nil, step
		case kind == state.SliceRefactor && !r.greenButKnown(result, nil):
			return "", result, &fault{text: "is not green, as that of a refactoring must be"}, nil
		case kind == state.SliceRefactor:
			return state.ProofGreen, result, nil, nil
		case result.Outcome == state.Empty || result.Outcome == state.Broken:
			return state.ProofAbsent, result, nil, nil
		}
	}
	result, fault, step := r.seenRed(request, probes)
	if step == nil && result.Outcome == state.Broken {
		return state.ProofMissing, result, fault, nil
	}
	return state.ProofRed, result, fault, step
}

// failingCases names the cases of a gate that no tester described: the tests that it fails.
func failingCases(result *state.Checked) []state.Case {
	var cases []state.Case
	if result.Runner != "" {
		for _, name := range census.Leaves(census.FailedTests(result.Digest)) {
			cases = append(cases, state.Case{Criterion: 1, Name: name})
		}
	}
	return cases
}

func (r rules) weakness(gate *state.Gate, proved *state.Proved, result *state.Checked) string {
	ran := proved.Proof == state.ProofRed || proved.Proof == state.ProofGreen
	switch {
	case r.slice.Downgraded != "":
		return "you downgraded it: " + r.slice.Downgraded
	case gate.Tier == state.TierWeak:
		return cmp.Or(gate.Reason, "the tester gave no reason")
	case len(gate.Cases) == 0:
		return "it names no cases"
	case ran && result.Runner == "" && len(census.Named(proved.Red, state.Empty)) == len(proved.Red):
		return "its output shows none of its cases by name"
	case r.casesAreOnlyInCommand(gate):
		return "its cases are in its command, and in no test that is delivered"
	}
	return ""
}

// casesAreOnlyInCommand reports a gate that spells its cases out in a shell line, and so leaves no test behind.
func (r rules) casesAreOnlyInCommand(gate *state.Gate) bool {
	if len(gate.Files) > 0 || gate.Tree != r.lane.Base {
		return false
	}
	name := gate.Cases[0].Name
	return strings.Contains(gate.Command, name) && len(census.Select(name, r.baselineTests())) == 0
}

// casesProblem checks that the red is the named cases' own, and that all of them run.
func (r rules) casesProblem(gate *state.Gate, proved *state.Proved, result *state.Checked) string {
	absent := census.Named(proved.Red, state.Empty)
	noCaseFails := proved.Proof == state.ProofRed && len(census.Named(proved.Red, state.Failed)) == 0
	// Some runners name only their failures, so a case that is not named is absent only if passes are named too, or none of the cases is.
	namesAreReliable := result.Runner != "" && (len(result.Passed) > 0 || len(absent) == len(proved.Red))
	switch {
	case gate.Tier == state.TierWeak && gate.Reason == "" && r.slice.Downgraded == "":
		return "A weak gate needs a reason why named tests cannot assert this behaviour."
	case proved.Weak != "" || result.Outcome == state.Broken || result.Outcome == state.Empty:
		return ""
	case noCaseFails && len(census.FailedTests(result.Digest)) > 0:
		return "The gate fails, but not in any of the cases that it names. Name each case as the runner prints it."
	case len(absent) > 0 && !result.CutShort && namesAreReliable:
		return fmt.Sprintf("These cases did not run: %s. Name each as the runner prints it, and skip none.", words.List(absent))
	case noCaseFails:
		return "The gate's command fails, but none of its cases does."
	}
	return ""
}

// DescribeProof says in one line what was seen of a gate before the change.
func DescribeProof(gate *state.Gate) string {
	switch gate.Proof {
	case state.ProofRed:
		if gate.Check != nil && gate.Check.Agent != "" {
			return "Red before the change."
		}
		return "Red before the change, twice alike."
	case state.ProofMissing:
		return "Red before the change, because the code under test did not exist. A mutant completes the proof."
	case state.ProofGreen:
		return "Green before the change, as a refactoring needs. A mutant completes the proof."
	case state.ProofAbsent:
		return "No test could run before the change."
	}
	return "Never seen red."
}

// DescribeCase says in a few words how a case fared.
func DescribeCase(result state.CaseResult) string {
	switch {
	case result.Outcome == state.Empty:
		return "did not run"
	case result.Failure != nil && result.Failure.Text != "":
		return "failed: " + words.Truncate(result.Failure.Text, 120)
	}
	return string(result.Outcome)
}
