package digest

import (
	"slices"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
)

// fillGaps adds what the generic reader found to what the known tools said, where they leave something unexplained.
func (g *generic) fillGaps(all *result.Tally, exit int, tested bool) {
	if !tested {
		g.addTests(all)
	}
	failedDespiteStatus := !tested && g.saysItFailed()
	if exit == 0 && !all.HasFailures() && !failedDespiteStatus {
		return
	}
	reports := g.unnamedReports()
	switch {
	case couldNotStart(exit):
	case all.Any(func(f *result.Failure) bool { return !f.Vague }):
		addBesideKnownFailures(all, reports, tested)
		return
	case g.foundNoTests(all) && !slices.ContainsFunc(reports, isBroken):
		return
	}
	all.MergeFailures(g.tests.Failures, "")
	all.Dropped += g.tests.Dropped
	all.MergeDroppedHash(&g.tests)
	all.MergeFailures(reports, "")
	all.MergeDroppedHash(&g.unnamed)
	isConclusive := func(f *result.Failure) bool { return f.Broken || f.Signals().HasValues() }
	if !g.tests.HasFailures() && !slices.ContainsFunc(reports, isConclusive) {
		g.addLastResort(all, len(reports) > 0, tested)
	}
}

// addTests adds the tests of a runner that has no parser.
func (g *generic) addTests(all *result.Tally) {
	all.Passed.Merge(g.tests.Passed, "")
	all.Skipped.Merge(g.tests.Skipped, "")
	all.UnnamedPassed = g.totals.ran > g.totals.skipped
	countedNone := g.totals.seen && g.totals.failed == 0 && !all.UnnamedPassed
	if g.noTests || countedNone {
		all.NoTests = true
	}
}

// saysItFailed reports whether the output says that the run failed, whatever its exit status.
func (g *generic) saysItFailed() bool {
	if g.totals.seen {
		return g.totals.failed > 0
	}
	return g.tests.HasFailures() && !g.saidAllPassed
}

// foundNoTests reports whether the runner said that it had nothing to run, and nothing shows otherwise.
func (g *generic) foundNoTests(all *result.Tally) bool {
	anyPassed := all.Passed.Count > 0 || all.UnnamedPassed
	anyFailed := all.HasFailures() || g.tests.HasFailures()
	return all.NoTests && !anyPassed && !anyFailed
}

// addBesideKnownFailures adds the few reports that still matter when a parser has explained the failure.
func addBesideKnownFailures(all *result.Tally, reports []*result.Failure, tested bool) {
	// TAP's diagnostics may have gone to stderr, far from their results.
	lacksValues := tested && all.Runner == "" && !all.Any(func(f *result.Failure) bool { return f.Signals() != 0 })
	for _, f := range reports {
		suppliesValues := lacksValues && f.Signals().HasValues()
		if suppliesValues || isCommandNotFound(f) {
			all.Add(f)
		}
	}
}

func isCommandNotFound(f *result.Failure) bool {
	return f.Broken && slices.ContainsFunc(f.Details, func(d result.Detail) bool { return strings.HasSuffix(d.Text, "not found") })
}

// addLastResort explains a failure by warnings, by the lines that are unlike the others, or by the last lines.
func (g *generic) addLastResort(all *result.Tally, hasReports, tested bool) {
	unusual := g.outliers.lines(g.tests.Passed.Count)
	switch {
	case !tested && !hasReports && all.Warnings != nil:
		all.Merge(all.Warnings, "")
	case !tested && len(unusual) > 0:
		all.Add(unexplainedFailure(unusual))
	case !hasReports:
		all.Add(unexplainedFailure(g.history.Last(tailLines)))
	}
}

// unnamedReports returns the reports that name no test, those with values first.
// Beside a failed test that has a message, plain errors are left out.
func (g *generic) unnamedReports() []*result.Failure {
	explained := g.tests.Any((*result.Failure).HasMessage)
	var withValues, others []*result.Failure
	for _, f := range g.unnamed.Failures {
		if !f.HasMessage() {
			continue
		}
		lead := max(0, slices.IndexFunc(f.Details, func(d result.Detail) bool { return d.Signals != 0 }))
		f.Name, f.Untitled = scan.Clip(f.Details[lead].Text, result.MaxDetail), true
		if f.Signals().HasValues() {
			withValues = append(withValues, f)
		} else if f.Broken || !explained {
			others = append(others, f)
		}
	}
	if len(others) > maxTextLines/2 { // not all will be shown, and the latest is most likely the cause
		slices.Reverse(others)
	}
	return append(withValues, others...)
}

const unexplainedName = "the command failed"

// unexplainedFailure stands for a failure that no line reports as one. The lines are its message.
func unexplainedFailure(lines []string) *result.Failure {
	f := &result.Failure{Name: unexplainedName, Untitled: true}
	for _, text := range lines {
		status, _ := readResult(text)
		if status != scan.Passed && !isNoise(text) && !strings.HasSuffix(text, "...") {
			f.Read(text)
		}
	}
	return f
}
