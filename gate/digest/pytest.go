package digest

import "strings"

// pytest reads pytest at any verbosity.
type pytest struct {
	tally
	session *pytestSession
}

type pytestPart int

const (
	pytestProgress pytestPart = iota
	pytestReports
	pytestSummary
	pytestOther
)

var (
	pytestTotals  = lazy(`^(?:no tests ran|\d+ (?:subtests )?[a-z]+(?:, \d+ (?:subtests )?[a-z]+)*) in \d+\.\d\d(?:s| seconds)(?: \(.*\))?$`)
	pytestPercent = lazy(`^[.FEsxX]+ +\[ *\d+%\]$`)
)

func (p *pytest) read(l line) use {
	if p.session == nil {
		if !beginsPytest(l.full) {
			return unread
		}
		p.runner, p.session = "pytest", &pytestSession{}
	}
	s := p.session
	title, isBanner := banner(l.full, '=')
	switch {
	case isPytestTotals(title) && !s.nested:
		p.close(title)
		return taken
	case isBanner:
		s.enter(title)
	case startsWith(l.full, "!!!!"):
		s.interrupted(strings.Trim(l.full, "! "))
	case startsWith(l.full, "ImportError while loading conftest", "ERROR: file or directory not found", "ERROR: not found: ", "INTERNALERROR> Traceback"):
		s.part = pytestReports
		s.begin(s.breakage(strings.TrimSuffix(l.full[:strings.IndexByte(l.full+"'", '\'')], " ")))
	case s.part == pytestProgress:
		s.progress(l.full)
	case s.part == pytestReports:
		s.report(l)
	case s.part == pytestSummary:
		s.summary(l.full)
	}
	return held
}

func beginsPytest(text string) bool {
	switch title, isBanner := banner(text, '='); {
	case isBanner:
		return title == "test session starts" || title == "FAILURES" || title == "ERRORS" ||
			title == "short test summary info" || isPytestTotals(title)
	case strings.HasSuffix(text, "%]") && pytestPercent.has(text):
		return true
	}
	return isNodeID(text) || isPytestTotals(text) || startsWith(text, "ImportError while loading conftest")
}

func isPytestTotals(text string) bool {
	_, counts := numbered(text, " ")
	return (counts || startsWith(text, "no tests ran")) && len(text) < 200 && strings.Contains(text, " in ") &&
		containsAny(text, "passed", "failed", "error", "skipped", "deselected", "no tests", "warning") && pytestTotals.has(text)
}

// isNodeID reports a line that starts with a test's id, such as "tests/a.py::test_b".
func isNodeID(text string) bool {
	end := strings.Index(text, ".py::")
	return end > 0 && !strings.Contains(text[:end], ": ") && !startsWith(text, " ", "\t", "pytest ", "python", "+ ", "$ ", "> ") &&
		markOf(text[:strings.IndexByte(text+" ", ' ')]) == unmarked && !strings.Contains(text[:end], "pytest ")
}

// banner reads "=== title ===". It returns other text as it is.
func banner(text string, rule byte) (string, bool) {
	if len(text) < 5 || text[0] != rule || text[len(text)-1] != rule {
		return text, false
	}
	title := strings.Trim(text, string(rule))
	if len(title) < 3 || title[0] != ' ' || title[len(title)-1] != ' ' {
		return text, false
	}
	return title[1 : len(title)-1], true
}

// close ends a session at its line of totals, or at the end of the output.
func (p *pytest) close(totals string) {
	s := p.session
	p.session = nil
	s.settle()
	s.passed.atLeast(countOf(totals, "passed") + countOf(totals, "xpassed"))
	s.skipped.atLeast(countOf(totals, "skipped") + countOf(totals, "xfailed"))
	switch {
	case totals != "":
		counts, _, _ := strings.Cut(totals, " in ")
		s.counted(countOf(totals, "failed")+countOf(totals, "error"), counts)
		s.noTests = s.passed.count+s.skipped.count == 0
	case s.pending != "" && s.part == pytestProgress:
		s.crashed()
	case len(s.failures) == 0 && s.headed && !s.complete:
		s.runner = p.runner
		s.unfinished()
	case s.part == pytestProgress && len(s.failures) > 0:
		s.cutShort = true // the reports of its failures never came
	}
	s.unnamed = totals == "" && s.dotted
	p.take(&s.tally, "")
}

func (p *pytest) end() *tally {
	if p.session != nil {
		p.close("")
	}
	return &p.tally
}
