package python

import (
	"cmp"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
)

// session is one run of pytest. Tests are named by the closing summary
// where it lists them, since nothing that a test prints can get in there.
type session struct {
	result.Tally
	section    section
	hadHeading bool
	reachedEnd bool // progress reached 100%
	showedDots bool
	pending    string // the test whose result has not come yet

	inProgress, inSummary outcomes

	places          []scan.Place // of failures, where --tb=line gives no more
	current         *result.Failure
	unmarked        *result.Failure // current's lines with no "E", which are used if it has no others
	inCaptured      bool            // inside a test's captured output
	inNestedSession bool            // which holds a pytest session of its own
}

type section int

const (
	progressSection section = iota
	reportsSection
	summarySection
	otherSection
)

// outcomes holds the tests that one section names.
type outcomes struct {
	passed result.Names
	failed []failedTest
}

type failedTest struct {
	id, message string
	broken      bool
}

func (o *outcomes) add(status, id, message string) {
	switch status {
	case "PASSED", "XPASS":
		o.passed.Add(nameOfID(id))
	case "FAILED", "ERROR":
		if len(o.failed) < result.MaxFailures {
			o.failed = append(o.failed, failedTest{scan.Clip(id, result.MaxName), scan.Clip(message, result.MaxDetail), status == "ERROR"})
		}
	}
}

func nameOfID(id string) string {
	name, parameters, found := strings.Cut(id, "[")
	if found {
		return result.Join(result.Separate(name, "::"), "["+parameters)
	}
	return result.Separate(name, "::")
}

func (s *session) enterSection(title string) {
	if s.inCaptured && title == "test session starts" {
		s.inNestedSession = true
	}
	if s.inNestedSession {
		s.inNestedSession = !isTotals(title)
		return
	}
	s.beginReport(nil)
	switch title {
	case "test session starts":
		s.section, s.hadHeading = progressSection, true
	case "FAILURES", "ERRORS":
		s.section = reportsSection
	case "short test summary info":
		s.section, s.inSummary = summarySection, outcomes{}
	default:
		// A running test may print a banner too.
		if s.pending == "" {
			s.section = otherSection
		}
	}
}

func (s *session) recordInterruption(why string) {
	s.CutShort = true
	if scan.Contains(why, "Exit: ", "KeyboardInterrupt") {
		s.beginReport(s.Add(&result.Failure{Name: result.Join(why)}))
	}
}

// recordCrash records that the process ended inside a test.
func (s *session) recordCrash() {
	s.CutShort = true
	s.AddFailedTest(s.pending, nameOfID(s.pending)).AddLine(result.NeverEnded)
	s.Crashers = append(s.Crashers, result.Crasher{Runner: pytestName, Test: s.pending})
}

var statuses = []string{"PASSED", "FAILED", "SKIPPED", "ERROR", "XFAIL", "XPASS"}

func (s *session) readProgress(text string) {
	if strings.HasSuffix(text, "%]") {
		s.reachedEnd = strings.HasSuffix(text, "[100%]")
		text = strings.TrimSpace(text[:max(0, strings.LastIndexByte(text, '['))])
		s.showedDots = s.showedDots || strings.HasSuffix(text, ".")
	}
	if scan.StartsWith(text, "[gw") { // pytest-xdist puts the result first
		_, rest, _ := strings.Cut(text, "%] ")
		status, id, _ := strings.Cut(rest, " ")
		s.recordProgress(status, id)
		return
	}
	if startsWithTestID(text) {
		id, rest := cutTestID(text)
		s.pending, text = scan.Clip(id, result.MaxName), rest
	}
	for _, status := range statuses {
		if s.pending != "" && showsStatus(text, status) {
			s.recordProgress(status, s.pending)
		}
	}
}

// showsStatus reports whether the status ends text, after what the test printed, or starts it, before a reason.
func showsStatus(text, status string) bool {
	if strings.HasSuffix(text, status) {
		return true
	}
	reason, found := strings.CutPrefix(text, status)
	return found && scan.StartsWith(reason, " (")
}

func (s *session) recordProgress(status, id string) {
	if status == "SKIPPED" || status == "XFAIL" {
		s.Skipped.Add(nameOfID(id))
	}
	s.inProgress.add(status, id, "")
	s.pending = ""
}

// cutTestID parts an id, whose file and parameters may hold spaces, from what follows it.
func cutTestID(text string) (id, rest string) {
	start := strings.Index(text, "::")
	if start < 0 {
		id, rest, _ = strings.Cut(text, " - ")
		return id, rest
	}
	end := start + len(scan.BeforeAny(text[start:], " ["))
	if scan.StartsWith(text[end:], "[") {
		end += closingBracket(text[end:]) + 1
	}
	return text[:end], strings.TrimPrefix(strings.TrimSpace(text[end:]), "- ")
}

// closingBracket finds the end of a test's parameters, which may hold brackets themselves. It is -1 if there is none.
func closingBracket(text string) int {
	for _, ending := range []string{"] - ", "] PASSED", "] FAILED", "] SKIPPED", "] ERROR", "] XFAIL", "] XPASS"} {
		if at := strings.Index(text, ending); at >= 0 {
			return at
		}
	}
	return strings.LastIndexByte(text, ']')
}

func (s *session) readSummary(text string) {
	status, rest, _ := strings.Cut(text, " ")
	id, message := cutTestID(rest)
	s.inSummary.add(status, id, message)
}

// beginReport ends the current report and starts that of f, which may be nil.
func (s *session) beginReport(f *result.Failure) {
	if s.current != nil && !s.current.HasMessage() {
		s.current.Merge(s.unmarked)
	}
	s.current, s.unmarked, s.inCaptured = f, &result.Failure{}, false
}

func (s *session) readReport(l scan.Line) {
	title, isHeading := cutBanner(l.Full, '_')
	_, beginsCaptured := cutBanner(l.Full, '-')
	switch {
	case s.inNestedSession:
	case isHeading && !scan.IsDecoration(title):
		test, broken := scan.CutPrefix(title, "ERROR at setup of ", "ERROR at teardown of ", "ERROR collecting ")
		s.beginReport(s.AddFailedTest(test, test))
		s.current.Broken = broken
		s.current.Test = !scan.StartsWith(title, "ERROR collecting ")
	case beginsCaptured:
		s.inCaptured = true
	case s.current != nil && !s.inCaptured:
		s.readTraceback(l)
	case s.current == nil && len(s.places) < result.MaxFullFailures:
		if at, _, found := cutPlace(l.Full); found {
			s.places = append(s.places, at)
		}
	}
}

func (s *session) readTraceback(l scan.Line) {
	marked, isError := strings.CutPrefix(l.Full, "E ")
	marked = strings.TrimSpace(marked)
	switch {
	case isError && scan.IsFrame(marked):
		s.current.AddInnerFrame(marked)
	case isError:
		if !scan.IsDecoration(marked) {
			s.current.AddLine(marked)
		}
	case isPytestFrame(l.Full), scan.StartsWith(l.Text, `File "`):
		s.current.AddInnerFrame(l.Text)
	case !scan.StartsWith(l.Full, "> ", "Traceback"):
		s.unmarked.Read(l.Text)
	}
}

// isPytestFrame reports whether text is a line such as "a.py:3: in f" or "a.py:3: ValueError".
func isPytestFrame(text string) bool {
	_, after, found := cutPlace(text)
	if !found {
		return false
	}
	return !strings.Contains(after, " ") || scan.StartsWith(after, "in ")
}

func cutPlace(text string) (scan.Place, string, bool) {
	if scan.StartsWith(text, " ", ">") { // quoted source
		return scan.Place{}, "", false
	}
	if strings.HasSuffix(text, ":") {
		text += " "
	}
	return scan.CutFinding(text)
}

// nameReports gives each report the id of its test, which its heading only abbreviates.
func (s *session) nameReports() {
	s.beginReport(nil)
	s.Passed = s.inProgress.passed
	if s.inSummary.passed.Count > 0 {
		s.Passed = s.inSummary.passed
	}
	failed := s.inSummary.failed
	if len(failed) == 0 {
		failed = s.inProgress.failed
	}
	type heading struct {
		title  string
		broken bool
	}
	reports := map[heading][]*result.Failure{}
	for _, f := range s.Failures {
		key := heading{f.Title, f.Broken}
		reports[key] = append(reports[key], f)
	}
	for _, test := range failed {
		title, isTest := headingOf(test.id)
		key := heading{title, test.broken}
		var f *result.Failure
		if queue := reports[key]; len(queue) > 0 {
			f, reports[key] = queue[0], queue[1:]
		} else {
			f = s.addUnreported(test, isTest)
		}
		f.Name, f.Title = result.Join(nameOfID(test.id)), test.id
	}
}

// headingOf returns the heading of a report: "Cart.test_tax[1]" for "a.py::Cart::test_tax[1]", and a file's own name.
func headingOf(id string) (title string, isTest bool) {
	file, inFile, _ := strings.Cut(id, "::")
	test := scan.Before(inFile, "[")
	parameters := inFile[len(test):]
	return cmp.Or(strings.ReplaceAll(test, "::", ".")+parameters, file), test != ""
}

// addUnreported records a failure that has no report, as with --tb=no or --tb=line.
func (s *session) addUnreported(test failedTest, isTest bool) *result.Failure {
	f := s.Add(&result.Failure{Test: isTest, Broken: test.broken})
	f.AddLine(test.message)
	if !f.Broken && len(s.places) > 0 {
		f.AddPlace(s.places[0])
		s.places = s.places[1:]
	}
	return f
}
