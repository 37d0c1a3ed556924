package node

import (
	"encoding/json"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

const jestName = "jest"

// Jest is Jest's default reporter, with and without --verbose, and its --json, which Vitest shares.
var Jest = runners.Runner{
	Name:      jestName,
	NewParser: func(runners.Stream) runners.Parser { return &jestParser{} },
	Printed:   []runners.PrintedReport{{Opens: `{"num`, Closes: `{"num`, Decode: decodeJest}},
	IsCall:    runners.Named("jest"),
	Narrow:    selector(selectJest).narrow,
}

func decodeJest(text, root string, found *result.Tally) error {
	var report jsonReport
	if err := json.Unmarshal([]byte(text), &report); err != nil {
		return err
	}
	report.addTo(found, root)
	for _, file := range report.TestResults {
		if file.Message != "" && len(file.AssertionResults) == 0 {
			found.AddBroken(scan.PortablePath(runners.RelativePath(file.Name, root))).ReadAll(file.Message, root)
		}
	}
	return nil
}

// jestParser leaves the list of tests unread, since other tools print such lines too.
// They count only if a failure's heading or the summary shows that they were Jest's.
type jestParser struct {
	result.Tally
	file     string
	suites   result.Outline
	inList   bool // directly below a file's heading, where tests are listed
	inAdvice bool // inside the advice that comes before a syntax error
	inRecap  bool // failures are being listed a second time
	current  *result.Failure
	counted  struct{ passed, skipped int } // by the summaries of all runs so far
}

func (j *jestParser) Read(l scan.Line) runners.Use {
	if l.Indent <= 1 && j.readFileHeading(l.Text) {
		return runners.Unread
	}
	if l.Indent == 2 && j.readFailureHeading(l.Text) {
		return runners.Held
	}
	if l.AtMargin() {
		j.current, j.inList = nil, false
		return j.readSummary(l.Text)
	}
	if j.current != nil {
		j.readDetail(l.Text)
		return runners.Held
	}
	if j.inList {
		j.readListed(l)
	}
	return runners.Unread
}

// readFileHeading reads "PASS a.test.js", and reports whether text is such a line.
func (j *jestParser) readFileHeading(text string) bool {
	rest, found := scan.CutPrefix(text, "PASS ", "FAIL ")
	if !found {
		return false
	}
	file := scan.Before(strings.TrimSpace(rest), " (")
	if !scan.IsSourceFile(file) {
		return false
	}
	j.file = result.Join(scan.PortablePath(file))
	j.suites, j.inList, j.current = result.Outline{}, true, nil
	return true
}

func (j *jestParser) readListed(l scan.Line) {
	sign, title, _ := strings.Cut(l.Text, " ")
	switch sign {
	case "✓", "√":
		j.Passed.Add(j.file, j.suites.SuiteAt(l.Indent), scan.TrimDuration(title))
	case "○", "✎":
		title, _ = scan.CutPrefix(title, "skipped ", "todo ")
		j.Skipped.Add(j.file, j.suites.SuiteAt(l.Indent), title)
	case "✕", "×": // its report follows
	case "console.log", "console.error", "console.warn", "console.info", "console.debug":
		j.inList = false
	default:
		j.suites.Enter(l.Indent, l.Text)
	}
}

// readFailureHeading reads "● cart › adds", and reports whether text is such a line.
func (j *jestParser) readFailureHeading(text string) bool {
	title, found := strings.CutPrefix(text, "● ")
	switch {
	case !found:
		return false
	case scan.StartsWith(title, " process.exit called"):
		j.Runner, j.CutShort = jestName, true
		j.current = j.Add(&result.Failure{Name: result.Join(strings.TrimSpace(title))})
	case j.file == "":
		return false
	case title == "Console", j.inRecap, scan.StartsWith(title, " "):
		j.current = &result.Failure{} // read and discarded
	case title == "Test suite failed to run":
		j.Runner, j.current = jestName, j.AddBroken(j.file)
	case j.current != nil && j.current.Title == title: // a second error of the same test
	default:
		j.Runner, j.current = jestName, j.AddFailedTest(title, j.file, result.Separate(title, " › "))
	}
	j.inList, j.inAdvice = false, false
	return true
}

func (j *jestParser) readDetail(text string) {
	if scan.Contains(text, "Jest worker encountered", "A jest worker process") {
		j.CutShort = true
	}
	switch {
	case text == "Jest encountered an unexpected token":
		j.inAdvice = true
	case j.inAdvice:
		j.inAdvice = text != "Details:"
	case text == "Your test suite must contain at least one test." && retractEmptyFile(&j.Tally, j.current):
		j.current = &result.Failure{}
	default:
		j.current.Read(text)
	}
}

// someOfTotal is how the count of files reads in a run that bailed out or skipped some.
var someOfTotal = scan.Lazy(`\d+ of \d+ total`)

func (j *jestParser) readSummary(text string) runners.Use {
	switch {
	case text == "Summary of all failing tests":
		j.inRecap = true
	case scan.StartsWith(text, "No tests found, exiting with code"):
		j.Runner, j.NoTests = jestName, true
	case scan.StartsWith(text, "Test Suites: "):
		j.Runner, j.inRecap, j.file = jestName, false, ""
		if someOfTotal.Match(text) && !strings.Contains(text, "skipped") {
			j.CutShort = true
		}
	case j.Runner == "":
		return runners.Unread
	case scan.StartsWith(text, "Tests: "):
		j.counted.passed += scan.CountBefore(text, "passed")
		j.counted.skipped += scan.CountBefore(text, "skipped") + scan.CountBefore(text, "todo")
		j.Passed.AtLeast(j.counted.passed)
		j.Skipped.AtLeast(j.counted.skipped)
		j.EnsureFailure(scan.CountBefore(text, "failed"), text)
	case !scan.StartsWith(text, "Snapshots: ", "Time: ", "Ran all test suites", "Test results written"):
		return runners.Unread
	}
	return runners.Taken
}

func (j *jestParser) End() *result.Tally {
	if j.file != "" && j.HasFailures() {
		j.CutShort = true // the summary never came
	}
	return &j.Tally
}
