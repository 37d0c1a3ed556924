package digest

import (
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
)

const (
	// contextLines is how far a failure's report is followed past its last line with a keyword.
	contextLines = 4
	// routineRun is how many lines must begin alike to be taken for routine logging.
	routineRun = 5
	// maxMatched is how many lines with keywords are matched against patterns, which is slow.
	maxMatched = 5000
)

// generic reads the lines of tools that have no parser. It finds tests by the
// usual shapes of their results, and other failures by keywords and the lines around them.
type generic struct {
	history  scan.History
	outliers outliers
	tests    result.Tally
	unnamed  result.Tally // reports that name no test

	current       *result.Failure // the report being read
	currentIsTest bool
	sinceKeyword  int // lines of current since the last with a keyword
	inTraceback   bool
	inOtherList   bool // the numbered list being read is not of failures
	nameFollows   bool // the last line was "1) Failure:"

	ordinaryLines int    // how many lines in a row belonged to no report
	opening       string // how the last of them began
	sameOpening   int    // how many in a row began so

	totals        totals
	noTests       bool
	saidAllPassed bool
	upToDate      bool // Gradle found that the tests need not run again
	matched       int
}

func (g *generic) read(l scan.Line) {
	if strings.HasSuffix(l.Text, ":test UP-TO-DATE") {
		g.upToDate = true
	}
	switch {
	case l.Text == "":
	case scan.StartsWith(l.Text, "Oops! Something went wrong"): // ESLint did not get to lint
		g.beginUnnamed().Broken = true
		g.sinceKeyword = 0
	case g.readTraceback(l), isNoise(l.Text):
		g.ordinaryLines = 0
	case saysNoTests(l.Text):
		g.noTests, g.current = true, nil
	case g.skipOtherList(l):
	case g.readTestResult(l.Text):
	case g.readNumberedHeading(l.Text):
	case g.readRepeatedName(l.Text):
	default:
		g.readOther(l)
	}
}

func (g *generic) beginUnnamed() *result.Failure {
	g.current, g.currentIsTest = g.unnamed.Add(&result.Failure{}), false
	return g.current
}

func (g *generic) beginTest(f *result.Failure) {
	g.current, g.currentIsTest = f, true
	g.sinceKeyword, g.ordinaryLines = 0, 0
}

func (g *generic) endReport() { g.current, g.ordinaryLines = nil, 0 }

// readTraceback reads Python's stack trace, whose first line without indentation is the error.
// It reports whether l is part of one.
func (g *generic) readTraceback(l scan.Line) bool {
	switch {
	case l.Full == "Traceback (most recent call last):":
		if g.current == nil {
			g.beginUnnamed()
		}
		g.inTraceback, g.sinceKeyword = true, 0
	case !g.inTraceback || g.current == nil:
		return false
	case l.Indent == 0:
		g.inTraceback = false
		g.readKeywordLine(l.Text, scan.SignalError)
	case scan.IsFrame(l.Text):
		g.current.AddInnerFrame(l.Text)
	}
	return true
}

var otherListHeading = scan.Lazy(`^(?:Pending:(?: \(.*)?|There (?:was|were) \d+ (?:skipped|incomplete|risky) tests?:|\d+\) Skipped:|Top \d+ slowest .*:)$`)

// skipOtherList reports whether l is part of a list of pending or slow tests, which is laid out like the list of failures.
func (g *generic) skipOtherList(l scan.Line) bool {
	mayBeHeading := scan.EndsWith(l.Text, ":") || scan.StartsWith(l.Text, "Pending: ")
	if mayBeHeading && otherListHeading.Match(l.Text) {
		g.inOtherList, g.current = true, nil
	} else if g.inOtherList {
		g.inOtherList = continuesOtherList(l)
	}
	return g.inOtherList
}

func continuesOtherList(l scan.Line) bool {
	switch {
	case scan.EndsWith(l.Text, "Failure:", "Error:"):
		return false
	case l.Indent > 0, scan.IsNumbered(l.Text, ") "):
		return true
	}
	status, _ := readResult(l.Text)
	return status == scan.NoStatus && !scan.KeywordSignals(l.Text).HasError() && !saysAllPassed(l.Text)
}

// readTestResult reports whether text is the result of one test.
func (g *generic) readTestResult(text string) bool {
	status, name := readResult(text)
	switch status {
	case scan.Passed:
		g.tests.Passed.Add(name)
		g.endReport()
	case scan.Skipped:
		g.tests.Skipped.Add(name)
		g.endReport()
	case scan.Failed:
		g.failTest(name, text)
	}
	return status != scan.NoStatus
}

// readNumberedHeading reports whether text is a heading in a list of failures, such as "1) adds tax".
func (g *generic) readNumberedHeading(text string) bool {
	if g.nameFollows {
		g.nameFollows = false
		g.failTest(strings.TrimSuffix(scan.Before(text, " ["), ":"), text)
		return true
	}
	title, found := scan.CutNumber(text, ") ")
	if !found {
		return false
	}
	// Any program may print a numbered list, so something else must speak of failure too.
	sawFailure := g.unnamed.HasFailures() || g.tests.HasFailures()
	switch {
	case title == "Failure:", title == "Error:":
		g.nameFollows = true
	case sawFailure, scan.StartsWith(title, "Failure:", "Error:", "test "):
		g.failTest(strings.TrimSuffix(title, ":"), title)
	default:
		return false
	}
	return true
}

// failTest begins a test's report, or goes on with it where a runner names the test again. Text is the line that names it.
func (g *generic) failTest(name, text string) {
	name = result.Join(name)
	f := g.failedTest(name)
	if f == nil {
		f = g.tests.AddFailedTest("", name)
	}
	// Some runners name the test after its report. Bun always does.
	endsReport := scan.StartsWith(text, "(fail) ")
	if g.currentMayBelongToTest(endsReport) {
		f.Merge(g.current)
		*g.current = result.Failure{}
	}
	g.beginTest(f)
	g.saidAllPassed = false
	if _, rest, _ := strings.Cut(scan.TrimDuration(text), name); isMessage(rest) {
		f.AddLine(strings.TrimLeft(rest, " :-"))
	}
	if endsReport {
		g.current = nil
	}
}

// currentMayBelongToTest reports whether the unnamed report being read is that of the test that is named next.
func (g *generic) currentMayBelongToTest(namedAfterwards bool) bool {
	if g.current == nil || g.currentIsTest || g.current.Broken {
		return false
	}
	return namedAfterwards || g.current.Signals().HasValues()
}

// isMessage reports whether what follows a failed test's name is more than its status and its time.
func isMessage(rest string) bool {
	if strings.Trim(rest, " .:[]()*FAILEDailed") == "" {
		return false
	}
	return !strings.HasSuffix(rest, " sec") && !scan.Contains(rest, " s = ", " FAIL  ")
}

// failedTest returns the failure of a test that is among the first to fail, or nil.
func (g *generic) failedTest(name string) *result.Failure {
	for _, f := range g.tests.Failures[:min(len(g.tests.Failures), result.MaxFullFailures)] {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// readRepeatedName reports whether text is a heading with only the name of a test that failed above, and perhaps its place.
func (g *generic) readRepeatedName(text string) bool {
	if !g.tests.HasFailures() {
		return false
	}
	f := g.failedTest(scan.Before(text, " => "))
	if f != nil {
		g.beginTest(f)
	}
	return f != nil
}

// readOther reads a line that names no test.
func (g *generic) readOther(l scan.Line) {
	signals := scan.KeywordSignals(l.Text)
	if signals != 0 && g.current == nil && isRoutineLog(l.Text) {
		signals = 0
	}
	switch {
	case g.current != nil && l.Indent > 0 && isSourceListing(l.Text):
	case g.readSummary(l.Text, signals):
		g.endReport()
	case signals != 0, scan.StartsWith(l.Text, "@@ "):
		g.readKeywordLine(l.Text, signals)
	case g.current != nil && g.continuesReport(l):
		g.current.ReadCrash(l.Text)
	default:
		g.current = nil
		g.readOrdinary(l.Text)
	}
}

func (g *generic) readKeywordLine(text string, signals scan.Signals) {
	// Once a test's own report has ended, the errors that follow are not the test's.
	testReportEnded := g.currentIsTest && g.sinceKeyword > 1
	if g.current == nil || testReportEnded {
		g.beginUnnamed()
		if !scan.StartsWith(text, "node:") { // a crash has no heading
			g.addPrecedingContext()
		}
	}
	g.sinceKeyword, g.ordinaryLines = 0, 0
	g.matched++
	if g.matched > maxMatched {
		g.current.AddDetail(text, signals)
		return
	}
	g.current.ReadCrash(text)
	if !g.currentIsTest && !g.current.Broken {
		g.current.Broken = saysCouldNotRun(text)
	}
}

// addPrecedingContext gives a new report the place and the heading that came just before it.
// They stay out of the fingerprint, as they may be anything.
func (g *generic) addPrecedingContext() {
	before := g.history.Last(min(g.ordinaryLines, 3))
	if len(before) == 0 {
		return
	}
	previous := before[len(before)-1]
	for _, text := range before {
		if scan.IsPlace(text) {
			g.current.AddFrame("at " + text)
		}
		if scan.StartsWith(text, "TEST CASE:") && text != previous {
			g.current.AddContext(text)
		}
	}
	if g.sameOpening < routineRun && !scan.IsDecoration(previous) && !scan.IsQuotedSource(previous) {
		g.current.AddContext(previous)
	}
}

// continuesReport reports whether a line with no keyword still belongs to the current report, and counts it.
func (g *generic) continuesReport(l scan.Line) bool {
	if g.currentIsTest && l.Indent == 0 && scan.EndsWith(l.Text, " ...") { // the next test begins
		return false
	}
	if l.Indent > 0 || scan.StartsWith(l.Text, "+", "-", "<", ">", "#") {
		return true
	}
	g.sinceKeyword++
	resumesRoutine := g.sameOpening >= routineRun && openingOf(l.Text) == g.opening
	return g.sinceKeyword <= contextLines && !resumesRoutine && !isRoutineLog(l.Text)
}

func (g *generic) readOrdinary(text string) {
	g.ordinaryLines++
	g.outliers.add(text)
	if opening := openingOf(text); opening == g.opening {
		g.sameOpening++
	} else {
		g.opening, g.sameOpening = opening, 1
	}
}

// isSourceListing reports whether text is a numbered line of source, such as "=> 4: assert_equal 1, n".
func isSourceListing(text string) bool {
	code, found := scan.CutNumber(strings.TrimPrefix(text, "=> "), ":")
	if !found {
		return false
	}
	return code == "" || code[0] == ' '
}

// openingOf is the start of a line, up to the first space or digit.
func openingOf(text string) string {
	end := 0
	for end < len(text) && text[end] != ' ' && !scan.IsDigit(text[end]) {
		end++
	}
	return text[:end]
}

// readSummary reports whether text is a line in which a runner sums up.
func (g *generic) readSummary(text string, signals scan.Signals) bool {
	if saysAllPassed(text) {
		g.saidAllPassed = true
		return true
	}
	if isTotalsRow(text) || scan.StartsWith(text, "[  PASSED  ]") {
		return true
	}
	if len(text) > 160 || g.matched >= maxMatched {
		return false
	}
	if !signals.HasError() && !strings.Contains(text, "kipped") {
		return false
	}
	found := readTotals(text)
	if found.seen {
		g.totals = found
	}
	if found.seen || !signals.HasError() { // else readKeywordLine counts it
		g.matched++
	}
	return found.seen
}
