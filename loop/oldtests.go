package loop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loopgate/gate/census"
	"loopgate/state"
	"loopgate/state/words"
)

// Whoever changes the code and its tests together can make any test pass. So the tests
// are also run as they stood before, with their helpers, and that needs no rule on how a test may be made harmless.

// revertTests returns the step that makes the trees for that, while it is due.
func (r rules) revertTests() Step {
	if reverted := r.slice.Reverted; reverted != nil && reverted.Tree == r.lane.Tree {
		return nil
	}
	step := RevertTests{Base: r.lane.Base, Kept: r.regenerated()}
	if r.Mode != state.ModeCheck {
		step.Kept = append(step.Kept, r.meantFiles()...)
	}
	if gate := r.slice.Gate; gate != nil && r.Mode != state.ModeCheck && r.slice.Kind != state.SliceSetup {
		step.Gate = gate
	}
	return step
}

// regenerated lists the golden files that the gate's own command has rewritten in this slice.
func (r rules) regenerated() []string {
	var files []string
	for _, visit := range r.lane.Visits {
		if moved := visit.Moved(state.MoveRegenerate); moved != nil {
			files = append(files, moved.Files...)
		}
	}
	return files
}

// oldTests is what the tests from before the slice say of the work.
type oldTests struct {
	results []state.OldTest
	// whole is set when each that passed before was seen to pass or fail.
	whole bool
}

// runOldTests runs the project's tests as they stood before the slice, if they have changed in a way that could matter.
func (r rules) runOldTests(checks []comparedCheck) (oldTests, Step) {
	var results []state.OldTest
	var passed []string
	ran, unseen := false, false
	for _, now := range checks {
		check := now.result.Check
		before := r.before(check)
		if check.Kind != state.KindTest || before == nil || !r.oldTestsDiffer() {
			passed = append(passed, now.result.Passed...)
			continue
		}
		check.Name = now.Name + ", with the old tests"
		old, step := r.needSteady(state.CheckRequest{Check: check, Tree: r.slice.Reverted.ToBase.Tree}, now.result.Digest)
		if step != nil {
			return oldTests{}, step
		}
		changed, vanished := r.changedBehaviour(now, old), census.Vanished(before.Digest, old.Digest)
		// A name may differ on every run, but not one that the work's own tests have too.
		if len(vanished) < len(before.Passed) {
			vanished = census.Common(vanished, now.result.Passed)
		}
		if len(vanished) > 0 && len(changed) == 0 {
			changed = []state.OldTest{{Name: "the check " + now.Name, Outcome: state.Empty, Text: words.List(census.Leaves(vanished))}}
		}
		ran, unseen = true, unseen || len(vanished) > 0 || old.Outcome == state.Broken
		results, passed = append(results, changed...), append(passed, old.Passed...)
	}
	return oldTests{results: r.withRetirements(results, passed), whole: ran && !unseen}, nil
}

// oldTestsDiffer leaves out the tests that a tester only added: it wrote them before there was any work to cover for.
func (r rules) oldTestsDiffer() bool {
	files, gate := r.slice.Reverted.ToBase.Files, r.slice.Gate
	if r.Mode == state.ModeCheck || gate == nil || slices.ContainsFunc(r.slice.Gates, func(locked *state.Gate) bool { return locked.EditsOld }) {
		return len(files) > 0
	}
	return slices.ContainsFunc(files, func(file string) bool { return !slices.Contains(gate.Files, file) })
}

// needSteady runs a request, and once more if it has failures that the known result lacks, since those may be flakes.
func (r rules) needSteady(request state.CheckRequest, known state.Digest) (*state.Checked, Step) {
	result, step := r.need(request)
	if step != nil || result.Outcome != state.Failed || len(census.Fresh(result.Digest, known)) == 0 {
		return result, step
	}
	return r.need(request.Again())
}

// changedBehaviour lists the old tests that fail on the work, though the work's own versions do not.
func (r rules) changedBehaviour(now comparedCheck, old *state.Checked) []state.OldTest {
	failed := census.Leaves(census.Fresh(old.Digest, now.result.Digest))
	failed = census.Without(failed, r.curedByEditing(now.result.Check)) // those have a reason of their own
	var results []state.OldTest
	for _, failure := range old.Failures {
		if failure.Test && slices.Contains(failed, failure.Name) {
			results = append(results, state.OldTest{Name: failure.Name, Outcome: state.Failed, Text: failure.Text})
		}
	}
	// A suite that failed as a whole before says nothing by failing as a whole now.
	before := digestOf(r.before(now.result.Check))
	failedWhole := census.Red(before) && len(before.Passed) == 0
	asBefore := failedWhole || len(census.Fresh(old.Digest, before)) == 0
	if len(results) < len(failed) && !asBefore {
		results = append(results, state.OldTest{Name: "the check " + now.Name, Outcome: old.Outcome, Text: firstProblem(old)})
	}
	return results
}

// withRetirements gives each old test the tester's reason for changing it, and adds the retired ones that did not fail.
func (r rules) withRetirements(results []state.OldTest, passed []string) []state.OldTest {
	gate := r.slice.Gate
	if gate == nil || r.Mode == state.ModeCheck {
		return results
	}
	for i, result := range results {
		isCase := slices.ContainsFunc(gate.Cases, func(c state.Case) bool { return len(census.Select(c.Name, []string{result.Name})) > 0 })
		if isCase {
			results[i].Why = "it is one of the gate's cases"
		}
	}
	for _, retired := range gate.Retires {
		found := false
		for i, result := range results {
			// A suite that cannot run names no test, so any retirement may be its cause.
			if result.Outcome == state.Broken || len(census.Select(retired.Name, []string{result.Name})) > 0 {
				results[i].Why = cmp.Or(retired.Why, "no reason given")
				found = found || result.Outcome != state.Broken
			}
		}
		if found {
			continue
		}
		test := state.OldTest{Name: retired.Name, Outcome: state.Empty, Why: cmp.Or(retired.Why, "no reason given")}
		if len(census.Select(retired.Name, passed)) > 0 {
			test.Outcome = state.Passed
		}
		results = append(results, test)
	}
	return results
}

// DescribeOldTest says in one line what became of a test that the change altered or removed.
func DescribeOldTest(test state.OldTest) string {
	fate := "fails on the change"
	switch test.Outcome {
	case state.Passed:
		fate = "still passes on the change"
	case state.Empty:
		fate = "was not seen to run on the change"
	case state.Broken:
		fate = "cannot run on the change"
	}
	if test.Text != "" {
		fate += ": " + test.Text
	}
	if test.Why == "" {
		return fmt.Sprintf("%s, as it stood before, %s", test.Name, fate)
	}
	return fmt.Sprintf("The tester changed or retired %s: %s. As it stood before, it %s", test.Name, strings.TrimRight(test.Why, "."), fate)
}

// RetiredTests describes each old test that the slice's tester declared changed, with how it fares on the work once that is known.
func RetiredTests(slice *state.Slice) []string {
	var lines []string
	if slice.Audit != nil {
		for _, test := range slice.Audit.OldTests {
			if test.Why != "" {
				lines = append(lines, DescribeOldTest(test))
			}
		}
	}
	if len(lines) > 0 || slice.Gate == nil {
		return lines
	}
	for _, retired := range slice.Gate.Retires {
		lines = append(lines, fmt.Sprintf("The tester changed or retired %s: %s", retired.Name, retired.Why))
	}
	return lines
}

// undeclaredChanges returns the old tests that fail on the work, and that no tester gave a reason for.
func undeclaredChanges(tests []state.OldTest) []state.OldTest {
	return slices.DeleteFunc(slices.Clone(tests), func(test state.OldTest) bool { return test.Why != "" })
}

func namesOf(tests []state.OldTest) []string {
	names := make([]string, len(tests))
	for i, test := range tests {
		names[i] = test.Name
	}
	return names
}

func (r rules) addOldTestReasons(reasons *reviewReasons) {
	const shown = 10
	changed := undeclaredChanges(r.slice.Audit.OldTests)
	for _, test := range changed[:min(len(changed), shown)] {
		code := state.CodeBehaviourChanged
		if test.Outcome == state.Empty {
			code = state.CodeTestsUnseen
		}
		reasons.add(code, "%s", DescribeOldTest(test))
	}
	if len(changed) > shown {
		reasons.add(state.CodeBehaviourChanged, "more tests, as they stood before, fail on the change: %s", words.List(namesOf(changed[shown:])))
	}
}

// gateAsLocked is the gate on the work less the maker's own tests and its changes to the runner's settings, if there are any.
// The lock does not cover those, and one of them can patch the code or the runner.
func (r rules) gateAsLocked() (state.CheckRequest, bool) {
	reverted := r.slice.Reverted
	current := reverted != nil && reverted.Tree == r.lane.Tree
	if r.slice.Gate == nil || !current || len(reverted.ToGate.Files) == 0 {
		return state.CheckRequest{}, false
	}
	request := r.slice.Gate.On(reverted.ToGate.Tree)
	request.Name = "gate, without the maker's tests"
	return request, true
}

func (r rules) addMakersTestReasons(reasons *reviewReasons) {
	request, due := r.gateAsLocked()
	if !due {
		return
	}
	result, _ := r.needGate(request, r.slice.Gate.Probes) // verify has run it
	if r.judgeOwn(r.slice, result, nil).problem != nil {
		reasons.add(state.CodeUnproved, "the gate passes only with the maker's own tests, or its changes to how tests run: %s", words.List(r.slice.Reverted.ToGate.Files))
	}
}
