package node

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
	"loopgate/state"
)

// jsonReport is the JSON report of Jest. Vitest shares it, and the preload script writes it for Mocha.
type jsonReport struct {
	// Unfinished and Unreached are the preload script's: the process exited early, or the runner left tests out.
	Unfinished, Unreached bool

	TestResults []struct {
		Name, Message    string
		AssertionResults []struct {
			AncestorTitles  []string
			Title, Status   string
			FailureMessages []string
		}
	}
}

func (r jsonReport) addTo(t *result.Tally, root string) {
	for _, file := range r.TestResults {
		fileName := scan.PortablePath(runners.RelativePath(file.Name, root))
		for _, test := range file.AssertionResults {
			name := result.Join(slices.Concat([]string{fileName}, test.AncestorTitles, []string{test.Title})...)
			switch test.Status {
			case "passed":
				t.Passed.Add(name)
			case "failed":
				t.AddFailedTest("", name).ReadAll(strings.Join(test.FailureMessages, "\n"), root)
			default:
				t.Skipped.Add(name)
			}
		}
	}
	if r.Unfinished {
		t.AddUnfinished()
	}
	if r.Unreached {
		t.CutShort = true
	}
}

// readReports reads the files that the preload script had written. With none, what the text said stands.
func readReports(run runners.Run, scratch string) {
	entries, _ := os.ReadDir(scratch)
	named := func(prefix string) (files []string) {
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), prefix) {
				files = append(files, filepath.Join(scratch, entry.Name()))
			}
		}
		return files
	}
	for _, runner := range []string{jestName, vitestName, mochaName} {
		reported := &result.Tally{}
		for _, file := range named(runner + "-") {
			var report jsonReport
			if runners.ReadReport(file, func(in io.Reader) error { return json.NewDecoder(in).Decode(&report) }) == nil {
				reported.Runner = runner
				report.addTo(reported, run.Root)
			}
		}
		if reported.Runner != "" {
			takeNames(run.Tallies.Of(runner, false), reported)
		}
	}
	// A process of node --test that ends before its last test leaves a marker file.
	// The output does not show that end when its status is 0 or another test has failed.
	if builtIn := run.Tallies.Find(builtInName); builtIn != nil {
		if len(named("exited-")) > 0 {
			builtIn.AddUnfinished()
		}
		if len(named("started-")) > 0 && builtIn.HasFailures() {
			builtIn.CutShort = true
		}
	}
}

// takeNames replaces the tests that the text named with those of a report. Failures keep
// their messages from the text, which says more, though it may know a file by a shorter path.
func takeNames(text, report *result.Tally) {
	withoutFile := func(f *result.Failure) string {
		_, rest, _ := strings.Cut(f.Name, state.NameSeparator)
		return rest
	}
	inText := map[string][]*result.Failure{}
	for _, f := range text.Failures {
		if f.Test {
			inText[withoutFile(f)] = append(inText[withoutFile(f)], f)
		}
	}
	for _, reported := range report.Failures {
		test := withoutFile(reported)
		candidates := inText[test]
		if len(candidates) == 0 {
			text.Add(reported)
			continue
		}
		inSameFile := func(f *result.Failure) bool { return strings.HasSuffix(reported.Name, f.Name) }
		i := max(0, slices.IndexFunc(candidates, inSameFile))
		candidates[i].Name = reported.Name
		inText[test] = slices.Delete(candidates, i, i+1)
	}
	text.Passed, text.Skipped = report.Passed, report.Skipped
	text.CutShort = text.CutShort || report.CutShort
	text.NoSummary = false
}
