package digest

import (
	_ "embed" // for the preload script
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/state"
)

//go:embed preload.cjs
var preloadScript []byte

// maxReport is the most bytes of a report file that are read.
const maxReport = 64 << 20

// preload returns the option that has Node load the script, or "" if it could not be written.
func (a *Asked) preload() string {
	file := filepath.Join(a.scratch, "loopgate-preload.cjs")
	if !filepath.IsAbs(file) || os.WriteFile(file, preloadScript, 0o600) != nil {
		return ""
	}
	return `--require "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(file) + `"`
}

// isNodeTest reports node --test with its default reporter. A second reporter would be an error.
func isNodeTest(c call) bool {
	return c.is("node") && c.hasFlag("--test") && !strings.Contains(strings.Join(c.args, " ")+c.source+os.Getenv("NODE_OPTIONS"), "--test-reporter")
}

// askNode asks for TAP, in which what a test prints is marked as a comment.
func askNode(c call, options string) (command, nodeOptions string) {
	if c.is("node") {
		return c.edit(0, "--test-reporter=tap"), options
	}
	return c.source, options + " --test-reporter=tap"
}

// nodeReport is the JSON report of Jest, which Vitest shares.
type nodeReport struct {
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

// readNodeReports takes the tests' names from reports, and keeps what the text said of failures.
func (r *Reader) readNodeReports(scratch string) {
	entries, _ := os.ReadDir(scratch) // with no reports, the text stands
	for _, runner := range []string{"jest", "vitest", "mocha"} {
		reported := &tally{}
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), runner+"-") {
				r.readNodeReport(filepath.Join(scratch, entry.Name()), runner, reported)
			}
		}
		if reported.runner != "" {
			r.tallyOf(runner, false).rename(reported)
		}
	}
	r.readNodeTestMarks(entries)
}

// readNodeTestMarks reads the marks that node --test's processes left, as they ended before
// their last test. Its own output is silent on that, when the status is 0 or another test has failed.
func (r *Reader) readNodeTestMarks(entries []os.DirEntry) {
	at := slices.IndexFunc(r.tallies, func(t *tally) bool { return t.runner == nodeRunner })
	if at < 0 {
		return
	}
	left := func(prefix string) bool {
		return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), prefix) })
	}
	t := r.tallies[at]
	if left("exited-") {
		t.unfinished()
	}
	t.cutShort = t.cutShort || left("started-") && len(t.failures) > 0
}

func (r *Reader) readNodeReport(file, runner string, t *tally) {
	var report nodeReport
	if readReport(file, func(in io.Reader) error { return json.NewDecoder(in).Decode(&report) }) != nil {
		return
	}
	t.runner = runner
	r.recordNode(report, t)
}

func (r *Reader) recordNode(report nodeReport, t *tally) {
	for _, result := range report.TestResults {
		name := portable(r.below(result.Name))
		for _, test := range result.AssertionResults {
			switch name := join(slices.Concat([]string{name}, test.AncestorTitles, []string{test.Title})...); test.Status {
			case "passed":
				t.passed.add(name)
			case "failed":
				r.noteAll(t.fail("", name), strings.Join(test.FailureMessages, "\n"))
			default:
				t.skipped.add(name)
			}
		}
	}
	if report.Unfinished {
		t.unfinished()
	}
	t.cutShort = t.cutShort || report.Unreached
}

// below makes a report's path relative. Reports hold paths with their links resolved.
func (r *Reader) below(file string) string {
	if resolved, err := filepath.EvalSymlinks(r.root); err == nil && r.root != "" {
		file = strings.TrimPrefix(file, resolved+"/")
	}
	return relative(file, r.root)
}

func readReport(file string, decode func(io.Reader) error) error {
	in, err := os.Open(file)
	if err != nil {
		return err
	}
	defer in.Close()
	return decode(io.LimitReader(in, maxReport))
}

func (r *Reader) noteAll(f *failure, message string) {
	for text := range strings.Lines(message) {
		text = strings.TrimSpace(clean(strings.TrimSuffix(text, "\n"), r.root))
		// Node's runner wraps a test's error in one of its own.
		if cause, found := strings.CutPrefix(text, "cause: "); found && f.wrapsNodeError() {
			text, f.places, f.details = cause, nil, nil
		}
		if !isErrorProperty(text) {
			f.note(text)
		}
	}
}

// rename replaces the tests of t with those of a report. The text tells more
// of a failure, and may know its file by a shorter path.
func (t *tally) rename(report *tally) {
	withoutFile := func(f *failure) string {
		_, rest, _ := strings.Cut(f.name, state.NameSeparator)
		return rest
	}
	told := map[string][]*failure{}
	for _, f := range t.failures {
		if f.test {
			told[withoutFile(f)] = append(told[withoutFile(f)], f)
		}
	}
	for _, f := range report.failures {
		queue := told[withoutFile(f)]
		if len(queue) == 0 {
			t.add(f)
			continue
		}
		i := max(0, slices.IndexFunc(queue, func(text *failure) bool { return strings.HasSuffix(f.name, text.name) }))
		queue[i].name = f.name
		told[withoutFile(f)] = slices.Delete(queue, i, i+1)
	}
	t.passed, t.skipped, t.cutShort = report.passed, report.skipped, t.cutShort || report.cutShort
	t.unsummed = false
}
