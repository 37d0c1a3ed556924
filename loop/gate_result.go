package loop

import (
	"slices"
	"strings"

	"loopgate/gate/census"
	"loopgate/state"
	"loopgate/state/words"
)

const gateIsRed = "The gate is red."

// gateResult is how a slice's gates fare on a tree.
type gateResult struct {
	// problem is nil when all are green.
	problem *state.Feedback
	failing int
	// cases and results are those of the slice's own gate, its hidden cases among the results.
	cases   []state.CaseResult
	results []*state.Checked
	// whole is the result of its command and its probes together.
	whole *state.Checked
}

func (s *gateResult) add(other gateResult) {
	s.failing += other.failing
	if s.problem == nil {
		s.problem = other.problem
	}
}

// judgeGates runs the slice's own gate and those that return with it.
func (r rules) judgeGates(slice *state.Slice, tree string) (gateResult, Step) {
	all, step := r.judgeGate(slice, tree)
	for _, id := range slice.AlsoMustPass {
		if step != nil {
			break
		}
		var returned gateResult
		returned, step = r.judgeGate(r.SlicesByID[id], tree)
		all.add(returned)
	}
	return all, step
}

// judgeGate runs one slice's gate, and its hidden cases once they have joined the work.
func (r rules) judgeGate(owner *state.Slice, tree string) (gateResult, Step) {
	gate := owner.Gate
	if gate == nil {
		return gateResult{}, nil
	}
	retired := r.retiredSince(owner)
	cases := liveCases(gate, retired)
	if len(cases) == 0 && len(gate.Red) > 0 {
		return gateResult{}, nil // a later tester has retired every case
	}
	request, splitParent := gate.On(tree), !slices.Contains(r.Slices, owner)
	if splitParent && len(cases) == len(gate.Red) {
		// The children's testers may have reused its file names.
		request.Overlay = state.Overlay{Tree: gate.Tree, Paths: gate.Files}
	}
	probes := liveProbes(gate, retired)
	result, step := r.needGate(request, probes)
	if step != nil {
		return gateResult{}, step
	}
	own := r.judgeOwn(owner, result, retired)
	own.results = []*state.Checked{r.Checked(request)}
	if len(probes) > 0 {
		own.results = append(own.results, r.Checked(probeRequest(probes, tree)))
	}
	if own.problem != nil && owner != r.slice {
		own.problem.Text = "The gate of “" + owner.Title + "” must pass too. " + own.problem.Text
	}
	if !gate.Joined || splitParent || len(retired) > 0 {
		return own, nil
	}
	result, step = r.need(hiddenRequest(gate, tree))
	if step != nil || result == own.results[0] {
		return own, step
	}
	red := r.Checked(hiddenRequest(gate, gate.Tree))
	hidden := r.judge(owner, result, red, r.hiddenCases(red), nil)
	if hidden.problem != nil {
		hidden.problem.Text = "The tester's hidden cases, which try other inputs, fail. They are now part of the gate."
	}
	own.add(hidden)
	own.results = append(own.results, result)
	return own, nil
}

// judgeOwn judges a run of the gate's own command against its red proof.
func (r rules) judgeOwn(owner *state.Slice, now *state.Checked, retired []state.Retirement) gateResult {
	gate := owner.Gate
	cases := runnable(liveCases(gate, retired), gate.Probes, now)
	s := r.judge(owner, now, r.Checked(gate.On(gate.Tree)), cases, retired)
	s.whole = now
	return s
}

func (r rules) hiddenCases(red *state.Checked) []state.Case {
	if red == nil {
		return nil
	}
	known := r.baselineFailures()
	return slices.DeleteFunc(failingCases(red), func(c state.Case) bool { return slices.Contains(known, c.Name) })
}

// judge decides whether a gate's result is green: it passed, and everything that should have run did.
func (r rules) judge(owner *state.Slice, now, red *state.Checked, cases []state.Case, retired []state.Retirement) gateResult {
	s := gateResult{cases: census.Cases(cases, now.Digest), results: []*state.Checked{now}}
	var before state.Digest
	if red != nil {
		before = red.Digest
		if again := r.Checked(red.Again()); again != nil {
			before.Passed = census.Common(before.Passed, again.Passed) // a name that differs on every run binds nobody
		}
	}
	absent := census.Unretired(census.Vanished(before, now.Digest), retired)
	if r.rebased() {
		absent = nil // the new base may never have had those tests; the checks are weighed against it
	}
	if census.Binding(before, now.Digest) && owner.Gate.Weak == "" {
		absent = append(census.Named(s.cases, state.Empty), absent...)
	}
	mustPass := owner.Kind == state.SliceGiven && owner.Downgraded == ""
	switch {
	case now.Outcome == state.Empty:
		s.problem = feedbackOf(now, "The gate ran no test.")
	case now.Outcome == state.Broken:
		s.problem = feedbackOf(now, "The gate cannot run.")
	case now.Outcome == state.Failed && (mustPass || !r.greenButKnown(now, s.cases)):
		s.problem = feedbackOf(now, gateIsRed)
	case len(absent) > 0:
		s.problem = feedbackOf(now, "The gate's command passed, but these cases were not seen to run: %s.", words.List(absent))
		s.problem.Fingerprint = strings.Join(absent, "\n")
	default:
		return s
	}
	s.failing = max(1, len(census.Leaves(census.Failures(now.Digest))), len(cases)-len(census.Named(s.cases, state.Passed)))
	return s
}

// greenButKnown reports whether a gate passed, or failed only in tests that failed at the start and are not its cases.
func (r rules) greenButKnown(result *state.Checked, cases []state.CaseResult) bool {
	if result.Outcome != state.Failed {
		return result.Outcome == state.Passed
	}
	failed := census.FailedTests(result.Digest)
	onlyTestsFailed := len(failed) > 0 && len(failed) == len(result.Failures)
	ranToEnd := len(result.Passed) > 0 && !result.CutShort
	if !onlyTestsFailed || !ranToEnd {
		return false
	}
	casesPass := len(census.Named(cases, state.Passed)) == len(cases)
	return casesPass && len(census.Without(failed, r.baselineFailures())) == 0
}

// baselineNames collects names from the checks' results at the start.
func (r rules) baselineNames(of func(state.Digest) []string) []string {
	var names []string
	for _, check := range r.Start.Project.Checks {
		names = append(names, of(digestOf(r.Checked(state.CheckRequest{Check: check, Tree: r.Start.Tree})))...)
	}
	return names
}

func (r rules) baselineFailures() []string { return r.baselineNames(census.FailedTests) }

// KnownFailures names the tests that failed at the start.
func KnownFailures(run *state.Run) []string { return census.Leaves(rules{Run: run}.baselineFailures()) }

func (r rules) baselineTests() []string {
	return r.baselineNames(func(d state.Digest) []string { return slices.Concat(d.Passed, census.FailedTests(d)) })
}

// retiredSince lists what testers have retired after the owner's gate was locked, or with no owner in the whole run.
func (r rules) retiredSince(owner *state.Slice) []state.Retirement {
	var retired []state.Retirement
	for _, slice := range r.Slices[slices.Index(r.Slices, owner)+1:] {
		if slice.Gate != nil {
			retired = append(retired, slice.Gate.Retires...)
		}
	}
	return retired
}

func liveCases(gate *state.Gate, retired []state.Retirement) []state.Case {
	var cases []state.Case
	for _, result := range gate.Red {
		if len(census.Unretired([]string{result.Name}, retired)) > 0 {
			cases = append(cases, result.Case)
		}
	}
	return cases
}

// GateFiles lists the files of every gate that stands.
func GateFiles(run *state.Run) []string {
	var files []string
	for _, slice := range activeSlices(run, specsOf(run.Slices)) {
		if slice.Gate != nil {
			files = append(files, slice.Gate.Files...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// GateOutcome returns how a slice's gate fares on a tree, and each of its cases.
// A command that passed without running its cases has failed. With no result yet, the outcome is "".
func GateOutcome(run *state.Run, slice *state.Slice, tree string) (state.Outcome, []state.CaseResult) {
	own, step := rulesOf(run, run.Focus()).judgeGate(slice, tree)
	switch {
	case step != nil || len(own.results) == 0:
		return "", nil
	case own.problem == nil:
		return state.Passed, own.cases
	case own.whole.Outcome == state.Passed:
		return state.Failed, own.cases
	}
	return own.whole.Outcome, own.cases
}

// JudgeGates says how a slice's gate, and those that must pass with it, fare on a tree. judged is false until all have run there.
// The cases are those of the slice's own gate, and problem is nil when all are green.
func JudgeGates(run *state.Run, slice *state.Slice, tree string) (cases []state.CaseResult, problem *state.Feedback, judged bool) {
	all, step := rulesOf(run, slice.Lane).judgeGates(slice, tree)
	if step != nil || len(all.results) == 0 {
		return nil, nil, false
	}
	return all.cases, all.problem, true
}
