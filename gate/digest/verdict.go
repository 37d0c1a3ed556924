package digest

import (
	"slices"

	"loopgate/state"
)

// judge merges what the parsers found with the exit status.
func (r *Reader) judge(exit int) state.Digest {
	all, tested := r.gathered(exit)
	return digestOf(all, outcomeOf(all, exit, tested), exit)
}

// gathered is all that the output tells, and whether a test runner was recognised.
func (r *Reader) gathered(exit int) (all *tally, tested bool) {
	all, tested = r.merge(exit)
	r.generic.complete(all, exit, tested)
	return all, tested
}

func digestOf(all *tally, outcome state.Outcome, exit int) state.Digest {
	digest := state.Digest{
		Outcome:     outcome,
		Fingerprint: fingerprint(outcome, all),
		Text:        render(outcome, all, exit),
		Runner:      all.runner,
		Passed:      all.passed.shown(),
		Skipped:     all.skipped.shown(),
		CutShort:    all.cutShort,
	}
	for _, f := range all.failures {
		// Under one name, any two such failures would pass for the same known one.
		if f.name != nameless {
			digest.Failures = append(digest.Failures, f.export())
		}
	}
	if outcome == state.Broken && !couldNotStart(exit) {
		digest.Missing = missing(all.failures)
	}
	return digest
}

// merge adds up the tools that ran, and says whether a test runner was among them.
func (r *Reader) merge(exit int) (all *tally, tested bool) {
	all = &tally{}
	tested = slices.ContainsFunc(r.tallies, func(t *tally) bool { return !t.static })
	// Beside a runner's own text, a report may be something that a test printed.
	if !tested && r.printed.runner != "" && r.generic.tests.passed.count+len(r.generic.tests.failures) == 0 {
		tested = true
		all.take(&r.printed.tally, "")
	}
	for _, t := range r.tallies {
		// Beside passing tests, what looks like a finding is something that a test printed.
		if t.static && exit == 0 && (tested || r.generic.tests.passed.count > 0) {
			continue
		}
		if all.runner == "" && t.runner != unlisted {
			all.runner = t.runner
		}
		all.take(t, "")
	}
	return all, tested
}

// unlisted is the runner of a format that many tools share.
const unlisted = "unlisted"

func outcomeOf(all *tally, exit int, tested bool) state.Outcome {
	ran := all.passed.count > 0 || all.unnamed
	switch {
	case couldNotStart(exit), slices.ContainsFunc(all.failures, func(f *failure) bool { return f.broken }):
		return state.Broken
	case len(all.failures) > 0:
		return state.Failed
	case !ran && (all.noTests || exit == 0 && (tested || all.skipped.count > 0)):
		return state.Empty
	case exit != 0:
		return state.Failed
	}
	return state.Passed
}

// couldNotStart reports the shell's statuses for a command that is missing or not executable.
func couldNotStart(exit int) bool { return exit == 126 || exit == 127 }

func (n *names) shown() []string {
	for i, name := range n.list {
		n.list[i] = printable(name)
	}
	return n.list
}

func (f *failure) export() state.Failure {
	at := f.place()
	return state.Failure{
		Name: printable(f.name),
		Test: f.test,
		File: printable(at.file),
		Line: at.line,
		Text: printable(clip(f.summary(), maxTextLine)),
	}
}
