package loop

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"loopgate/gate/census"
	"loopgate/gate/probe/saved"
	"loopgate/gate/source"
	"loopgate/state"
)

func probeRequest(probes []state.Probe, tree string) state.CheckRequest {
	return state.CheckRequest{Check: saved.AsCheck("gate-probes", probes), Tree: tree}
}

// needGate runs a request of a gate's command and, on the same tree, its probes. It gives
// them as one result, so that a probe is proved, counted and rolled back like any other case.
func (r rules) needGate(request state.CheckRequest, probes []state.Probe) (*state.Checked, Step) {
	command, step := r.need(request)
	if step != nil || len(probes) == 0 {
		return command, step
	}
	probing := probeRequest(probes, request.Tree)
	probing.Repeat = request.Repeat
	probed, step := r.need(probing)
	if step != nil {
		return nil, step
	}
	both := *command
	both.ProbeResults, both.Unavailable = probed.ProbeResults, probed.Unavailable
	both.Passed, both.Failures = slices.Concat(command.Passed, probed.Passed), slices.Concat(command.Failures, probed.Failures)
	both.Fingerprint += probed.Fingerprint
	switch {
	case !census.Red(probed.Digest):
	case census.Red(command.Digest):
		both.Text += "\n" + probed.Text
	default:
		both.Outcome, both.Text, both.Run, both.Exit = state.Failed, probed.Text, probed.Run, probed.Exit
	}
	return &both, nil
}

// withProbeCases adds each probe that the tester did not list among the cases.
func withProbeCases(cases []state.Case, probes []state.Probe) []state.Case {
	for _, each := range probes {
		if !slices.ContainsFunc(cases, func(named state.Case) bool { return named.Name == each.Title() }) {
			cases = append(cases, state.Case{Name: each.Title()})
		}
	}
	return cases
}

// runnable leaves out the cases that are probes, when those could not run.
func runnable(cases []state.Case, probes []state.Probe, result *state.Checked) []state.Case {
	if result.Unavailable == "" {
		return cases
	}
	return slices.DeleteFunc(slices.Clone(cases), func(named state.Case) bool {
		isProbe := slices.ContainsFunc(probes, func(each state.Probe) bool { return each.Title() == named.Name })
		return isProbe && len(census.Select(named.Name, slices.Concat(result.Passed, census.FailedTests(result.Digest)))) == 0
	})
}

// invalidProbes says what is wrong with a tester's probes, or "".
func invalidProbes(probes []state.Probe) string {
	for _, each := range probes {
		if err := each.Validate(); err != nil {
			return "A probe is not valid: " + strings.TrimSuffix(err.Error()+"; "+state.HintOf(err), "; ") + "."
		}
	}
	return ""
}

// proveProbes sends back probes that are unsound, or would have passed without the change.
func (r rules) proveProbes(draft *state.Gate, proof state.Proof) Step {
	if len(draft.Probes) == 0 {
		return nil
	}
	result := r.Checked(probeRequest(draft.Probes, draft.Tree))
	if result.Outcome == state.Broken {
		return r.backToTester(feedbackOf(result, "A probe cannot run."))
	}
	if proof == state.ProofGreen || result.Unavailable != "" || result.Outcome == state.Failed {
		return nil
	}
	return r.backToTester(feedbackOf(result, "Without the change, every probe passes. At least one must fail."))
}

// smokeCheck opens the application's first page. It stands in where no probe opens any.
var smokeCheck = sync.OnceValue(func() state.Check { return saved.AsCheck("app", []state.Probe{{Name: "home page", Path: "/"}}) })

func opensPage(probes []state.Probe) bool {
	return slices.ContainsFunc(probes, func(each state.Probe) bool { return each.Path != "" })
}

// dueChecks returns the project's checks for this slice: without retired probes, and with the smoke check where it is due.
func (r rules) dueChecks() []state.Check {
	var probes []state.Probe
	if r.slice.Gate != nil {
		probes = r.slice.Gate.Probes
	}
	var due []state.Check
	for _, check := range r.Project.Checks {
		if check.Name == saved.CheckName {
			check = saved.AsCheck(check.Name, saved.Unretired(check.Probes, r.retiredSince(nil)))
		}
		if r.applies(check) && (check.Kind != state.KindRuntime || len(check.Probes) > 0) {
			due, probes = append(due, check), slices.Concat(probes, check.Probes)
		}
	}
	ships := func(file string) bool { return !source.IsTest(file) && !strings.HasSuffix(file, ".md") }
	if r.Project.App.Start != "" && !opensPage(probes) && r.touched(ships) {
		due = append(due, smokeCheck())
	}
	if check, touched := r.skillCheck(); touched {
		due = append(due, check)
	}
	return due
}

// compareProbes is compareCheck for a runtime check. A probe is a requirement that someone wrote down,
// so unlike a test it must pass by the last slice even if it failed at the start.
func (r rules) compareProbes(check state.Check) (comparedCheck, Step) {
	smoke, before := check.Run == smokeCheck().Run, r.before(check)
	if smoke && before == nil {
		return comparedCheck{}, RunCheck{state.CheckRequest{Check: check, Tree: r.lane.Base}}
	}
	var compared comparedCheck
	for request := (state.CheckRequest{Check: check, Tree: r.lane.Tree}); request.Repeat < 2 && !compared.Green; request = request.Again() {
		now, step := r.need(request)
		if step != nil {
			return compared, step
		}
		failed := census.Failures(now.Digest)
		fresh := r.unlisted(check, failed)
		if smoke || !r.isLastSlice() {
			fresh = census.Common(fresh, census.Fresh(now.Digest, digestOf(before)))
		}
		if len(failed) == 0 && census.Red(now.Digest) && now.Unavailable == "" {
			fresh = []string{census.Unnamed}
		}
		result := state.CheckResult{Name: check.Name, Outcome: now.Outcome, Green: len(fresh) == 0, Known: census.Without(failed, fresh)}
		if result.Green {
			result.Flaky = compared.fresh
		}
		compared = comparedCheck{CheckResult: result, result: now, fresh: fresh}
	}
	return compared, nil
}

// addRuntimeReasons adds a reason when the running application needed a look and did not get one.
func (r rules) addRuntimeReasons(reasons *reviewReasons, gates gateResult, checks []comparedCheck) {
	results := slices.Clone(gates.results)
	for _, compared := range checks {
		if compared.result.Run != smokeCheck().Run || len(compared.Known) == 0 {
			results = append(results, compared.result)
		}
	}
	var probed, smoked bool
	for _, result := range results {
		if result.Unavailable != "" {
			reasons.add(state.CodeRuntime, "the running app could not be probed: %s", result.Unavailable)
			return
		}
		switch {
		case result.Run == smokeCheck().Run:
			smoked = true
		case result.Kind == state.KindRuntime, len(result.Artifacts) > 0, result.Runner == "playwright":
			probed = true
		}
	}
	switch need := r.slice.Audit.Runtime; {
	case probed:
	case r.slice.Runtime && smoked:
		reasons.add(state.CodeRuntime, "the app's first page opens, but no probe tries this slice")
	case r.slice.Runtime, need != "" && !smoked:
		reasons.add(state.CodeRuntime, "the running app was not probed (%s); set [app] and [[probe]] in loopgate.toml",
			cmp.Or(need, "the planner marked this slice as needing it"))
	}
}

// FailingProbes describes the project's probes that fail before the change, since the maker must make them pass.
func FailingProbes(run *state.Run) []*state.Feedback {
	var failing []*state.Feedback
	r := rulesOf(run, run.Focus())
	for _, check := range run.Project.Checks {
		before := r.before(check)
		if check.Kind == state.KindRuntime && before != nil && len(r.unlisted(check, census.Failures(before.Digest))) > 0 {
			failing = append(failing, feedbackOf(before, "These probes of the running app fail too, and must pass when the goal is met."))
		}
	}
	return failing
}

func liveProbes(locked *state.Gate, retired []state.Retirement) []state.Probe {
	return saved.Unretired(locked.Probes, retired)
}
