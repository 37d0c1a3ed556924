package node

import (
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
	"loopgate/state"
)

const vitestName = "vitest"

// Vitest is Vitest's default, verbose and dot reporters.
var Vitest = runners.Runner{
	Name:      vitestName,
	NewParser: func(runners.Stream) runners.Parser { return &vitestParser{} },
	IsCall:    runners.Named("vitest"),
	Narrow:    selector(selectVitest).narrow,
}

type vitestParser struct {
	result.Tally
	running        bool
	inConsole      bool // inside a block of a test's console output
	inFailedSuites bool // the failures that follow are of files and suites
	file           string
	current        *result.Failure
	sharing        []*result.Failure // tests named above current, which failed with the same error
}

func (v *vitestParser) Read(l scan.Line) runners.Use {
	if scan.StartsWith(l.Text, "RUN  v", "DEV  v") {
		v.Runner, v.running = vitestName, true
		return runners.Held
	}
	if !v.running {
		return runners.Unread
	}
	switch {
	case scan.StartsWith(l.Full, "stdout | ", "stderr | "):
		v.inConsole = true
	case v.inConsole:
		v.inConsole = l.Text != ""
	case scan.StartsWith(l.Text, "⎯"):
		v.enterSection(strings.Trim(l.Text, "⎯ "))
	case scan.StartsWith(l.Full, " FAIL  "):
		v.readHeading(l.Text[len("FAIL  "):])
	case v.current != nil:
		v.readDetail(l.Text)
	case scan.StartsWith(l.Text, "No test files found"):
		v.NoTests, v.running = true, false
	case scan.StartsWith(l.Text, "Tests  "):
		v.Passed.AtLeast(scan.CountBefore(l.Text, "passed"))
		v.Skipped.AtLeast(scan.CountBefore(l.Text, "skipped") + scan.CountBefore(l.Text, "todo"))
		v.EnsureFailure(scan.CountBefore(l.Text, "failed"), l.Text)
		v.checkTotal(l.Text)
	case scan.StartsWith(l.Text, "Test Files  "):
		v.checkTotal(l.Text)
	case scan.StartsWith(l.Text, "Duration  "):
		v.running = false
		return runners.Taken
	default:
		v.readListed(l)
	}
	return runners.Held
}

// checkTotal sees an early end in counts that do not add up, such as "1 failed | 1 passed (5)".
func (v *vitestParser) checkTotal(counts string) {
	left := scan.Number(counts[strings.LastIndexByte(counts, '(')+1:])
	for _, status := range []string{"failed", "passed", "expected fail", "skipped", "todo"} {
		left -= scan.CountBefore(counts, status)
	}
	if left > 0 {
		v.CutShort = true
	}
}

func (v *vitestParser) readListed(l scan.Line) {
	sign, title, _ := strings.Cut(l.Text, " ")
	if sign != "✓" && sign != "↓" && sign != "❯" {
		return
	}
	title, _ = scan.CutDuration(title)
	file := ""
	if l.Indent > 1 {
		file = v.file
	} else if name, isFile := cutFileLine(title); isFile {
		v.file = result.Join(name)
		return
	}
	switch sign {
	case "✓":
		v.Passed.Add(file, title)
	case "↓":
		v.Skipped.Add(file, title)
	}
}

// cutFileLine reads "a.test.js (3 tests)".
func cutFileLine(title string) (file string, found bool) {
	file, counts, _ := strings.Cut(title, " (")
	return file, scan.StartsWithDigit(counts) && !strings.Contains(file, state.NameSeparator)
}

func (v *vitestParser) enterSection(title string) {
	v.shareError()
	switch {
	case scan.StartsWith(title, "Failed "):
		v.inFailedSuites = scan.StartsWith(title, "Failed Suites")
	case title == "Startup Error":
		v.current = v.AddBroken("vitest could not start")
	case scan.StartsWith(title, "Unhandled ", "Uncaught ") && title != "Unhandled Errors":
		v.current = v.Add(&result.Failure{Name: result.Join(title)})
	}
}

func (v *vitestParser) readHeading(title string) {
	if v.current != nil && v.current.HasMessage() {
		v.shareError()
	}
	if v.current != nil && len(v.sharing) < result.MaxFailures {
		v.sharing = append(v.sharing, v.current)
	}
	if v.inFailedSuites {
		v.current = v.AddBroken(scan.Before(title, " [ "))
	} else {
		v.current = v.AddFailedTest("", title)
	}
}

func (v *vitestParser) readDetail(text string) {
	saysEmpty := scan.StartsWith(text, "Error: No test suite found in file", "Error: No test found in suite")
	switch {
	case saysEmpty && retractEmptyFile(&v.Tally, v.current):
		v.current = &result.Failure{}
	case !scan.StartsWith(text, "This error originated in", "The latest test that might", "- The error was thrown", "- If the error occurred"):
		v.current.Read(text)
	}
}

// shareError gives the error that was just read to each test that was named above it.
func (v *vitestParser) shareError() {
	for _, f := range v.sharing {
		f.Merge(v.current)
	}
	v.sharing, v.current = nil, nil
}

func (v *vitestParser) End() *result.Tally {
	v.shareError()
	if v.running && !v.HasFailures() {
		v.AddUnfinished()
	}
	v.NoSummary = v.running
	return &v.Tally
}
