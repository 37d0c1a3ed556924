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

func (d *reviewReasons) add(code state.Code, format string, args ...any) {
	*d = append(*d, state.Reason{Code: code, Text: fmt.Sprintf(format, args...)})
}

// reasons lists what only a person can accept, now that all is green.
func (m rules) reasons(gates gateResult, checks []comparedCheck) []state.Reason {
	d := reviewReasons(UnjudgedTampering(m.Run))
	audit := m.slice.Audit
	for _, finding := range audit.Findings {
		if finding.Severity == state.SeverityReview {
			d = append(d, state.Reason{Code: state.CodeFinding, Text: finding.String(), Finding: finding.ID()})
		}
	}
	if audit.HighRisk != "" || m.slice.HighRisk {
		d.add(state.CodeHighRisk, "high risk: %s", cmp.Or(audit.HighRisk, "the planner marked this slice so"))
	}
	m.addGateReasons(&d, gates, checks)
	if dirty := m.Start.DirtySubmodules; len(dirty) > 0 && m.Change != nil {
		d.add(state.CodeNoEvidence, "the uncommitted changes in the submodule %s were not judged; commit or stash them there", words.List(dirty))
	}
	m.addPlanReasons(&d)
	m.addOldTestReasons(&d)
	m.addRuntimeReasons(&d, gates, checks)
	m.addCheckReasons(&d, checks)
	if m.Config.Coverage != (state.Floors{}) && audit.Coverage == nil && slices.ContainsFunc(audit.Files, isProductCode) {
		d.add(state.CodeCoverage, "coverage has a floor, but no check left a profile of the changed code")
	}
	switch checker := m.Roles.Agent(state.Checker); {
	case checker == state.NoChecker && m.Change == nil:
		d.add(state.CodeNoChecker, "no checker reviewed the change")
	case checker != state.NoChecker && m.visit.Reply().Verify == nil:
		d.add(state.CodeNoChecker, "the checker gave no readable verdict: %s", m.lastTurn().Ended.Unreadable)
	}
	return d
}

func isProductCode(file string) bool { return source.IsCode(file) && !source.IsTest(file) }

func (m rules) addGateReasons(d *reviewReasons, gates gateResult, checks []comparedCheck) {
	gate := m.slice.Gate
	switch {
	case gate == nil && m.Change != nil:
		d.add(state.CodeUnproved, "no test fails without this change, so nothing shows that it works")
		return
	case gate == nil && m.slice.Kind != state.SliceRepair:
		d.add(state.CodeNoGate, "a quick change has no gate, so nothing proves it")
		return
	case gate == nil:
		return
	case needsMutant(gate) && (m.slice.Strength == nil || m.slice.Strength.Caught == 0):
		d.add(state.CodeUnproved, "the gate was never seen to fail: no mutant of the change made it")
	}
	m.addMakersTestReasons(d)
	if m.usersGate() {
		m.addUsersGateReasons(d, gates.results[0])
	}
	if m.usersGate() || m.Change != nil {
		return
	}
	switch unseen := census.Named(gates.cases, state.Empty); {
	case gate.Weak != "":
		d.add(state.CodeWeakGate, "the gate is weak: %s", gate.Weak)
	case len(unseen) > 0:
		d.add(state.CodeWeakGate, "the gate is weak: its output does not show these cases passing: %s", words.List(unseen))
	default:
		m.addCriteriaReasons(d)
	}
	if lost := m.lostCases(gates, checks); len(lost) > 0 {
		d.add(state.CodeLostCase, "the gate lost cases after it was locked: %s", words.List(lost))
	}
}

// addUsersGateReasons is the census for a script that names its passes in no known format:
// its failures must have turned into passes, not into silence.
func (m rules) addUsersGateReasons(d *reviewReasons, now *state.Checked) {
	red := m.Checked(m.slice.Gate.On(m.slice.Gate.Tree))
	failed := census.FailedTests(red.Digest)
	if red.Runner == "" && len(red.Passed) > 0 && len(failed) > 0 && len(now.Passed) <= len(red.Passed) {
		d.add(state.CodeNoEvidence, "the gate passes, but does not show passing what it showed failing: %s", words.List(failed))
	}
}

// lostCases names the cases of the slice's earlier gates that are no longer seen to pass anywhere.
func (m rules) lostCases(gates gateResult, checks []comparedCheck) []string {
	passing := census.Named(gates.cases, state.Passed)
	for _, result := range gates.results {
		passing = append(passing, result.Passed...)
	}
	for _, check := range checks {
		passing = append(passing, check.result.Passed...)
	}
	var lost []string
	for _, earlier := range m.slice.Gates[m.slice.Voided : len(m.slice.Gates)-1] {
		cases := earlier.Cases
		if earlier.Joined {
			cases = slices.Concat(cases, m.hiddenCases(m.Checked(hiddenRequest(earlier, earlier.Tree))))
		}
		for _, old := range cases {
			if len(census.Select(old.Name, passing)) == 0 && !slices.Contains(lost, old.Name) {
				lost = append(lost, old.Name)
			}
		}
	}
	return lost
}

func (m rules) addCheckReasons(d *reviewReasons, checks []comparedCheck) {
	m.addUnseenReasons(d, checks)
	for _, w := range checks {
		check := w.result.Check
		check.Name = w.Name
		// A later slice may yet cure a known failure, so only the last one reports it.
		if known := m.unlisted(check, w.Known); len(known) > 0 && m.Place == len(m.Slices) && check.Run != smokeCheck().Run && check.Kind != state.KindSkill {
			d.add(state.CodeKnownFailures, "the check %q fails as it did before the change: %s", w.Name,
				strings.ReplaceAll(words.List(known), census.Unnamed, firstProblem(w.result)))
		}
		if cured := m.curedByEditing(check); len(cured) > 0 {
			d.add(state.CodeLostCase, "tests that failed on the base were changed so that they pass on its code: %s", words.List(cured))
		}
		// Renaming a test loses its name too, but then another takes its place.
		lost := census.Without(census.Leaves(w.vanished), namesOf(m.slice.Audit.OldTests)) // one that fails has its own reason
		if before := digestOf(m.before(check)); len(lost) > 0 && !replaced(w.vanished, before, w.result.Digest, m.slice.Gate) {
			d.add(state.CodeLostCase, "tests that passed on the base no longer run: %s", words.List(lost))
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
