package loop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loopgate/gate/census"
	"loopgate/gate/source"
	"loopgate/state"
	"loopgate/state/words"
)

// reviewReasons collects what stands between a green slice and PASS.
type reviewReasons []state.Reason

func (reasons *reviewReasons) add(code state.Code, format string, args ...any) {
	*reasons = append(*reasons, state.Reason{Code: code, Text: fmt.Sprintf(format, args...)})
}

// reasonsForReview lists what only a person can accept, now that all is green.
func (r rules) reasonsForReview(gates gateResult, checks []comparedCheck) []state.Reason {
	reasons := reviewReasons(UnjudgedTampering(r.Run))
	audit := r.slice.Audit
	for _, finding := range audit.Findings {
		if finding.Severity == state.SeverityReview {
			reasons = append(reasons, state.Reason{Code: state.CodeFinding, Text: finding.String(), Finding: finding.ID()})
		}
	}
	if audit.HighRisk != "" || r.slice.HighRisk {
		reasons.add(state.CodeHighRisk, "high risk: %s", cmp.Or(audit.HighRisk, "the planner marked this slice so"))
	}
	r.addGateReasons(&reasons, gates, checks)
	if dirty := r.Start.DirtySubmodules; len(dirty) > 0 && r.Mode == state.ModeCheck {
		reasons.add(state.CodeNoEvidence, "the uncommitted changes in the submodule %s were not judged; commit or stash them there", words.List(dirty))
	}
	r.addPlanReasons(&reasons)
	r.addOldTestReasons(&reasons)
	r.addRuntimeReasons(&reasons, gates, checks)
	r.addCheckReasons(&reasons, checks)
	if r.Config.Coverage != (state.Floors{}) && audit.Coverage == nil && slices.ContainsFunc(audit.Files, isProductCode) {
		reasons.add(state.CodeCoverage, "coverage has a floor, but no check left a profile of the changed code")
	}
	switch checker := r.Roles.Agent(state.Checker); {
	case checker == state.NoChecker && r.Mode != state.ModeCheck:
		reasons.add(state.CodeNoChecker, "no checker reviewed the change")
	case checker != state.NoChecker && r.visit.Reply().Verify == nil:
		reasons.add(state.CodeNoChecker, "the checker gave no readable verdict: %s", r.lastTurn().Ended.Unreadable)
	}
	return reasons
}

func isProductCode(file string) bool { return source.IsCode(file) && !source.IsTest(file) }

func (r rules) addGateReasons(reasons *reviewReasons, gates gateResult, checks []comparedCheck) {
	gate := r.slice.Gate
	switch {
	case gate == nil && r.Mode == state.ModeCheck:
		reasons.add(state.CodeUnproved, "no test fails without this change, so nothing shows that it works")
		return
	case gate == nil && r.slice.Kind != state.SliceRepair:
		reasons.add(state.CodeNoGate, "a quick change has no gate, so nothing proves it")
		return
	case gate == nil:
		return
	case needsMutant(gate) && (r.slice.Strength == nil || r.slice.Strength.Caught == 0):
		reasons.add(state.CodeUnproved, "the gate was never seen to fail: no mutant of the change made it")
	}
	r.addMakersTestReasons(reasons)
	if r.usersGate() {
		r.addUsersGateReasons(reasons, gates.results[0])
	}
	if r.usersGate() || r.Mode == state.ModeCheck {
		return
	}
	switch unseen := census.Named(gates.cases, state.Empty); {
	case gate.Weak != "":
		reasons.add(state.CodeWeakGate, "the gate is weak: %s", gate.Weak)
	case len(unseen) > 0:
		reasons.add(state.CodeWeakGate, "the gate is weak: its output does not show these cases passing: %s", words.List(unseen))
	default:
		r.addCriteriaReasons(reasons)
	}
	if lost := r.lostCases(gates, checks); len(lost) > 0 {
		reasons.add(state.CodeLostCase, "the gate lost cases after it was locked: %s", words.List(lost))
	}
}

// addUsersGateReasons is the census for a script that names its passes in no known format:
// its failures must have turned into passes, not into silence.
func (r rules) addUsersGateReasons(reasons *reviewReasons, now *state.Checked) {
	red := r.Checked(r.slice.Gate.On(r.slice.Gate.Tree))
	failed := census.FailedTests(red.Digest)
	namesItsOwn := red.Runner == "" && len(red.Passed) > 0 && len(failed) > 0
	if namesItsOwn && len(now.Passed) <= len(red.Passed) {
		reasons.add(state.CodeNoEvidence, "the gate passes, but does not show passing what it showed failing: %s", words.List(failed))
	}
}

// lostCases names the cases of the slice's earlier gates that are no longer seen to pass anywhere.
func (r rules) lostCases(gates gateResult, checks []comparedCheck) []string {
	passing := census.Named(gates.cases, state.Passed)
	for _, result := range gates.results {
		passing = append(passing, result.Passed...)
	}
	for _, check := range checks {
		passing = append(passing, check.result.Passed...)
	}
	var lost []string
	for _, earlier := range r.slice.Gates[r.slice.Voided : len(r.slice.Gates)-1] {
		cases := earlier.Cases
		if earlier.Joined {
			cases = slices.Concat(cases, r.hiddenCases(r.Checked(hiddenRequest(earlier, earlier.Tree))))
		}
		for _, old := range cases {
			if len(census.Select(old.Name, passing)) == 0 && !slices.Contains(lost, old.Name) {
				lost = append(lost, old.Name)
			}
		}
	}
	return lost
}

func (r rules) addCheckReasons(reasons *reviewReasons, checks []comparedCheck) {
	r.addUnseenReasons(reasons, checks)
	for _, compared := range checks {
		check := compared.result.Check
		check.Name = compared.Name
		isProjects := check.Run != smokeCheck().Run && check.Kind != state.KindSkill
		// A later slice may yet cure a known failure, so only the last one reports it.
		if known := r.unlisted(check, compared.Known); len(known) > 0 && r.isLastSlice() && isProjects {
			reasons.add(state.CodeKnownFailures, "the check %q fails as it did before the change: %s", compared.Name,
				strings.ReplaceAll(words.List(known), census.Unnamed, firstProblem(compared.result)))
		}
		if cured := r.curedByEditing(check); len(cured) > 0 {
			reasons.add(state.CodeLostCase, "tests that failed on the base were changed so that they pass on its code: %s", words.List(cured))
		}
		// Renaming a test loses its name too, but then another takes its place.
		lost := census.Without(census.Leaves(compared.vanished), namesOf(r.slice.Audit.OldTests)) // one that fails has its own reason
		if before := digestOf(r.before(check)); len(lost) > 0 && !replaced(compared.vanished, before, compared.result.Digest, r.slice.Gate) {
			reasons.add(state.CodeLostCase, "tests that passed on the base no longer run: %s", words.List(lost))
		}
	}
}

// replaced reports whether as many tests are new, beyond those that prove the change, as have vanished.
func replaced(vanished []string, before, now state.Digest, gate *state.Gate) bool {
	added := census.Without(now.Passed, before.Passed)
	if gate != nil {
		added = census.Without(added, census.Named(gate.Red, state.Failed))
	}
	return len(census.Common(vanished, now.Skipped)) == 0 && len(census.Leaves(added)) >= len(census.Leaves(vanished))
}
