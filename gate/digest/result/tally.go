// Package result holds what parsers find in a tool's output: the names of tests, and failures with their
// messages and places. Everything in it is bounded, so output of any size fits in memory.
package result

import (
	"cmp"
	"slices"

	"loopgate/gate/digest/scan"
)

// Limits that keep memory bounded. Past them, tests are still counted and failures still reach the fingerprint.
const (
	MaxNames        = 200_000
	MaxName         = 600 // bytes
	MaxFailures     = 10_000
	MaxFullFailures = 100 // later failures are brief
	MaxDepth        = 32  // of nested suites

	maxNameBytes = 16 << 20
)

// Unlisted is the runner's name for a format that many tools share, such as TAP.
const Unlisted = "unlisted"

// Tally is what one parser found.
type Tally struct {
	// Runner names the tool. A parser sets it once it is sure of its format, and a tally without it is discarded.
	Runner string
	Static bool // the tool is a compiler or a linter, which runs no tests

	Passed, Skipped Names
	Failures        []*Failure
	Dropped         int    // failures past MaxFailures
	Warnings        *Tally // findings that count only when nothing else explains a failure

	UnnamedPassed bool // tests passed, and the runner did not say how many
	NoTests       bool // the runner said that it found no test
	CutShort      bool // the runner stopped before its last test
	NoSummary     bool // it may have run every test, but printed nothing that shows it
	Filtered      int  // tests that a filter left out
	Crashers      []Crasher

	lastDropped *Failure // which its parser may still be filling
	droppedHash uint64   // of those before it
}

// Crasher is a test that ended its runner's process. A rerun leaves it out, to reach the other tests.
type Crasher struct {
	Runner string
	// Package is set for Go only.
	Package string
	// Test is "" if several ran at once. They must then run one at a time to tell which it was.
	Test string
}

// Add records a failure, which the caller may go on filling until it adds the next.
func (t *Tally) Add(f *Failure) *Failure {
	if len(t.Failures) >= MaxFullFailures {
		f.makeBrief()
	}
	if len(t.Failures) < MaxFailures {
		t.Failures = append(t.Failures, f)
		return f
	}
	t.droppedHash = t.DroppedHash()
	t.lastDropped = f
	t.Dropped++
	return f
}

// AddFailedTest records a failed test by the parts of its name. Title is the name as the runner printed it, or "".
func (t *Tally) AddFailedTest(title string, parts ...string) *Failure {
	return t.Add(&Failure{Name: Join(parts...), Title: scan.Clip(title, MaxName), Test: true})
}

// AddBroken records something that could not run.
func (t *Tally) AddBroken(name string) *Failure {
	return t.Add(&Failure{Name: Join(name), Broken: true})
}

// AddUnfinished records that the runner stopped before its summary.
func (t *Tally) AddUnfinished() {
	t.CutShort = true
	t.Add(&Failure{Name: t.Runner + " stopped before the end of its run", Vague: true, Interrupted: true})
}

// EnsureFailure records the summary itself as a failure, if it counts some and the output showed none.
func (t *Tally) EnsureFailure(failed int, summary string) {
	if failed > 0 && !t.HasFailures() {
		t.Add(&Failure{Name: Join(scan.TrimDuration(summary)), Vague: true})
	}
}

// HasFailures reports whether any failure is recorded.
func (t *Tally) HasFailures() bool { return len(t.Failures) > 0 }

// Any reports whether a failure matches.
func (t *Tally) Any(match func(*Failure) bool) bool { return slices.ContainsFunc(t.Failures, match) }

// ClearFailures forgets every failure.
func (t *Tally) ClearFailures() {
	t.Failures, t.Dropped = nil, 0
	t.lastDropped, t.droppedHash = nil, 0
}

// Merge adds what other found, naming its tests below prefix.
func (t *Tally) Merge(other *Tally, prefix string) {
	t.Passed.Merge(other.Passed, prefix)
	t.Skipped.Merge(other.Skipped, prefix)
	t.MergeFailures(other.Failures, prefix)
	t.Dropped += other.Dropped
	t.MergeDroppedHash(other)
	t.Warnings = cmp.Or(t.Warnings, other.Warnings)
	t.UnnamedPassed = t.UnnamedPassed || other.UnnamedPassed
	t.NoTests = t.NoTests || other.NoTests
	t.CutShort = t.CutShort || other.CutShort
	t.NoSummary = t.NoSummary || other.NoSummary
	t.Filtered += other.Filtered
	t.Crashers = append(t.Crashers, other.Crashers...)
}

// MergeFailures adds failures, naming those that are tests below prefix.
func (t *Tally) MergeFailures(failures []*Failure, prefix string) {
	for _, f := range failures {
		if f.Test {
			f.Name = Join(prefix, f.Name)
		}
		t.Add(f)
	}
}

// MergeDroppedHash lets the failures that other dropped reach this tally's fingerprint.
func (t *Tally) MergeDroppedHash(other *Tally) { t.droppedHash += other.DroppedHash() }

// DroppedHash is the sum of the hashes of the failures past MaxFailures.
func (t *Tally) DroppedHash() uint64 {
	if t.lastDropped == nil {
		return t.droppedHash
	}
	return t.droppedHash + t.lastDropped.Hash()
}

// Tallies holds one tally for each tool that was recognised, in the order in which they were first recorded.
type Tallies []*Tally

// Find returns a tool's tally, or nil.
func (all Tallies) Find(runner string) *Tally {
	if i := slices.IndexFunc(all, func(t *Tally) bool { return t.Runner == runner }); i >= 0 {
		return all[i]
	}
	return nil
}

// Of returns a tool's tally, and adds an empty one if there is none.
func (all *Tallies) Of(runner string, static bool) *Tally {
	for _, t := range *all {
		if t.Runner == runner && t.Static == static {
			return t
		}
	}
	added := &Tally{Runner: runner, Static: static}
	*all = append(*all, added)
	return added
}
