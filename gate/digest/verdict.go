package digest

import (
	"fmt"
	"slices"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
	"loopgate/state"
)

// combine adds up what the parsers, the printed reports and the generic reader found.
// It also says whether a test runner was recognised.
func (r *Reader) combine(exit int) (all *result.Tally, tested bool) {
	all = &result.Tally{}
	tested = slices.ContainsFunc(r.tallies, func(t *result.Tally) bool { return !t.Static })
	// Beside a runner's own text, a report may be something that a test printed.
	hasText := tested || r.generic.tests.Passed.Count > 0 || r.generic.tests.HasFailures()
	if r.printed.Runner != "" && !hasText {
		tested = true
		all.Merge(&r.printed.Tally, "")
	}
	// Beside passing tests, what looks like a finding is something that a test printed.
	hasTests := tested || r.generic.tests.Passed.Count > 0
	for _, t := range r.tallies {
		if t.Static && exit == 0 && hasTests {
			continue
		}
		if all.Runner == "" && t.Runner != result.Unlisted {
			all.Runner = t.Runner
		}
		all.Merge(t, "")
	}
	r.generic.fillGaps(all, exit, tested)
	return all, tested
}

func outcomeOf(all *result.Tally, exit int, tested bool) state.Outcome {
	switch {
	case couldNotStart(exit), all.Any(isBroken):
		return state.Broken
	case all.HasFailures():
		return state.Failed
	case ranNoTest(all, exit, tested):
		return state.Empty
	case exit != 0:
		return state.Failed
	}
	return state.Passed
}

func isBroken(f *result.Failure) bool { return f.Broken }

// ranNoTest reports whether a command that should run tests ran none.
func ranNoTest(all *result.Tally, exit int, tested bool) bool {
	switch {
	case all.Passed.Count > 0, all.UnnamedPassed:
		return false
	case all.NoTests:
		return true
	}
	isTestCommand := tested || all.Skipped.Count > 0
	return exit == 0 && isTestCommand
}

// couldNotStart reports whether the status is the shell's for a command that is missing or not executable.
func couldNotStart(exit int) bool { return exit == 126 || exit == 127 }

func digestOf(all *result.Tally, outcome state.Outcome, exit int) state.Digest {
	digest := state.Digest{
		Outcome:     outcome,
		Fingerprint: fingerprint(outcome, all),
		Text:        render(outcome, all, exit),
		Runner:      all.Runner,
		Passed:      makePrintable(all.Passed.List),
		Skipped:     makePrintable(all.Skipped.List),
		CutShort:    all.CutShort,
	}
	for _, f := range all.Failures {
		// All unexplained failures have one name, so a new one would pass for one that was known before.
		if f.Name != unexplainedName {
			digest.Failures = append(digest.Failures, exportFailure(f))
		}
	}
	if outcome == state.Broken && !couldNotStart(exit) {
		digest.Missing = missingNames(all.Failures)
	}
	return digest
}

// fingerprint sums the failures' hashes, so their order does not count.
func fingerprint(outcome state.Outcome, all *result.Tally) string {
	sum := scan.StableHash(string(outcome)) + all.DroppedHash()
	for _, f := range all.Failures {
		sum += f.Hash()
	}
	return fmt.Sprintf("%016x", scan.Mix(sum))
}

// makePrintable changes the names in place, since there may be very many.
func makePrintable(names []string) []string {
	for i, name := range names {
		names[i] = scan.Printable(name)
	}
	return names
}

func exportFailure(f *result.Failure) state.Failure {
	at := f.Place()
	return state.Failure{
		Name: scan.Printable(f.Name),
		Test: f.Test,
		File: scan.Printable(at.File),
		Line: at.Line,
		Text: scan.Printable(scan.Clip(f.Summary(), maxTextLine)),
	}
}
