// Package node knows JavaScript's test runners, and TAP, which node --test prints.
package node

import (
	"slices"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
)

// builtInName is the name of Node's own runner, in either of its formats.
const builtInName = "node --test"

var testFile = scan.Lazy(`^(?:/.*|\S+|(?:.*/)?tests?/.*|.*[._-](?:test|spec))\.[cm]?[jt]sx?$`)

// isTestFile reports whether a test's name is that of a file. Node makes such an entry
// for a file that defined no test, did not load or ended early.
func isTestFile(name string) bool { return scan.EndsWith(name, "s", "sx") && testFile.Match(name) }

// addFailedFile records a test file that failed as a whole. It is broken,
// unless the file is a plain script whose assertion failed.
func addFailedFile(t *result.Tally, file string, report *result.Failure) {
	f := t.AddBroken(scan.PortablePath(file))
	f.Interrupted = true // a rerun may name the test that ended it
	f.Merge(report)
	f.Broken = !slices.ContainsFunc(f.Details, func(d result.Detail) bool { return scan.StartsWith(d.Text, "AssertionError") })
	if f.Broken {
		t.NoSummary = true // its process may have died between two tests
	}
}

// isCountLine reports whether text is a row of Node's summary, such as "pass 3".
func isCountLine(text string) bool {
	count, found := scan.CutPrefix(text, "tests ", "suites ", "pass ", "fail ", "cancelled ", "skipped ", "todo ")
	return found && scan.StartsWithDigit(strings.TrimSpace(count))
}

// retractEmptyFile takes back the failure last added, which proves to be a file with no tests.
// It reports whether it could.
func retractEmptyFile(t *result.Tally, last *result.Failure) bool {
	if !last.Broken || t.Dropped > 0 {
		return false
	}
	t.Failures = t.Failures[:len(t.Failures)-1]
	t.NoTests = true
	return true
}
