// Package python knows pytest and unittest.
package python

import (
	_ "embed" // for the plugin
	"errors"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

const pytestName = "pytest"

// Pytest is pytest at any verbosity.
var Pytest = runners.Runner{
	Name:      pytestName,
	NewParser: func(runners.Stream) runners.Parser { return &pytestParser{} },
	IsCall:    runners.Named("pytest"),
	Instrument: func(cmd *runners.Command) {
		cmd.AppendEnv("PYTEST_ADDOPTS", "--maxfail=0 -rfEp -o verbosity_test_cases=1")
	},
	Narrow:       narrowPytest,
	Wrapped:      []string{"pytest", "py.test", "python", "python3", "uv", "poetry"},
	PrepareRerun: preparePytestRerun,
}

//go:embed loopgate_rest.py
var pytestPlugin string

// preparePytestRerun writes the plugin that the wrapper loads, and its list of tests to leave out.
func preparePytestRerun(cmd *runners.Command, crashers []result.Crasher) error {
	return errors.Join(
		cmd.WriteScratch("python/loopgate_rest.py", pytestPlugin),
		cmd.WriteScratch("python/crashers", runners.CrashedTests(crashers)),
	)
}

// pytestParser finds where each session begins and ends.
type pytestParser struct {
	result.Tally
	session *session
}

var (
	pytestTotals  = scan.Lazy(`^(?:no tests ran|\d+ (?:subtests )?[a-z]+(?:, \d+ (?:subtests )?[a-z]+)*) in \d+\.\d\d(?:s| seconds)(?: \(.*\))?$`)
	pytestPercent = scan.Lazy(`^[.FEsxX]+ +\[ *\d+%\]$`)
)

func (p *pytestParser) Read(l scan.Line) runners.Use {
	if p.session == nil {
		if !beginsSession(l.Full) {
			return runners.Unread
		}
		p.Runner, p.session = pytestName, &session{}
	}
	s := p.session
	title, isBanner := cutBanner(l.Full, '=')
	switch {
	case isTotals(title) && !s.inNestedSession:
		p.endSession(title)
		return runners.Taken
	case isBanner:
		s.enterSection(title)
	case scan.StartsWith(l.Full, "!!!!"):
		s.recordInterruption(strings.Trim(l.Full, "! "))
	case scan.StartsWith(l.Full, "ImportError while loading conftest", "ERROR: file or directory not found", "ERROR: not found: ", "INTERNALERROR> Traceback"):
		s.section = reportsSection
		s.beginReport(s.AddBroken(strings.TrimSuffix(scan.Before(l.Full, "'"), " ")))
	case s.section == progressSection:
		s.readProgress(l.Full)
	case s.section == reportsSection:
		s.readReport(l)
	case s.section == summarySection:
		s.readSummary(l.Full)
	}
	return runners.Held
}

// beginsSession reports whether text is pytest's. With -q, a session has no heading.
func beginsSession(text string) bool {
	if title, isBanner := cutBanner(text, '='); isBanner {
		switch title {
		case "test session starts", "FAILURES", "ERRORS", "short test summary info":
			return true
		}
		return isTotals(title)
	}
	if strings.HasSuffix(text, "%]") && pytestPercent.Match(text) {
		return true
	}
	return startsWithTestID(text) || isTotals(text) || scan.StartsWith(text, "ImportError while loading conftest")
}

// isTotals reports whether text is a line such as "3 passed in 0.12s". The cheap tests come before the pattern.
func isTotals(text string) bool {
	if !scan.IsNumbered(text, " ") && !scan.StartsWith(text, "no tests ran") {
		return false
	}
	if len(text) >= 200 || !strings.Contains(text, " in ") {
		return false
	}
	return scan.Contains(text, "passed", "failed", "error", "skipped", "deselected", "no tests", "warning") && pytestTotals.Match(text)
}

// startsWithTestID reports whether text starts with an id such as "tests/a.py::test_b".
// An id in an echoed command or in another runner's result does not count.
func startsWithTestID(text string) bool {
	end := strings.Index(text, ".py::")
	if end <= 0 || scan.Contains(text[:end], ": ", "pytest ") {
		return false
	}
	if scan.StartsWith(text, " ", "\t", "python", "+ ", "$ ", "> ") {
		return false
	}
	return scan.StatusOf(scan.Before(text, " ")) == scan.NoStatus
}

// cutBanner reads "=== title ===". It returns other text as it is.
func cutBanner(text string, rule byte) (string, bool) {
	if len(text) < 5 || text[0] != rule || text[len(text)-1] != rule {
		return text, false
	}
	title := strings.Trim(text, string(rule))
	if len(title) < 3 || title[0] != ' ' || title[len(title)-1] != ' ' {
		return text, false
	}
	return title[1 : len(title)-1], true
}

// endSession ends a session at its line of totals, which is "" at the end of the output.
func (p *pytestParser) endSession(totals string) {
	s := p.session
	p.session = nil
	s.nameReports()
	count := func(word string) int { return scan.CountBefore(totals, word) }
	s.Passed.AtLeast(count("passed") + count("xpassed"))
	s.Skipped.AtLeast(count("skipped") + count("xfailed"))
	switch {
	case totals != "":
		s.EnsureFailure(count("failed")+count("error"), scan.Before(totals, " in "))
		s.NoTests = s.Passed.Count+s.Skipped.Count == 0
	case s.section == progressSection && s.pending != "":
		s.recordCrash()
	case !s.HasFailures() && s.hadHeading && !s.reachedEnd:
		s.Runner = p.Runner
		s.AddUnfinished()
	case s.section == progressSection && s.HasFailures():
		s.CutShort = true // the reports of its failures never came
	}
	s.UnnamedPassed = totals == "" && s.showedDots
	p.Merge(&s.Tally, "")
}

func (p *pytestParser) End() *result.Tally {
	if p.session != nil {
		p.endSession("")
	}
	return &p.Tally
}
