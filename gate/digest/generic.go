package digest

import (
	"strings"
)

const (
	// contextLines is how far a failure's report is followed past its last telling line.
	contextLines = 4
	// routineRun is how many lines must begin alike to be taken for routine.
	routineRun = 5
	// maxScrutiny is how many telling lines are matched against patterns.
	maxScrutiny = 5000
)

// generic reads the lines of tools that have no parser. It finds tests by the
// usual shapes, and the rest by telling words and the lines around them.
type generic struct {
	recent  recent
	odd     oddities
	tests   tally
	loose   tally // reports that name no test
	open    *failure
	named   bool // open is a test's
	quiet   int  // lines since the last telling one
	tracing bool
	aside   bool // the numbered list being read is not of failures
	label   bool // the last line was "1) Failure:", so this one names the test

	plain   int    // how many lines in a row have told nothing
	opening string // the first word of the last of them
	repeats int    // how many in a row began with it

	totals   totals
	noTests  bool
	allWell  bool
	upToDate bool // Gradle found that the tests need not run again
	examined int
}

func (g *generic) read(l line) {
	if l.text == "" {
		return
	}
	g.upToDate = g.upToDate || strings.HasSuffix(l.text, ":test UP-TO-DATE")
	if startsWith(l.text, "Oops! Something went wrong") { // ESLint did not get to lint
		g.open, g.named, g.quiet = g.loose.add(&failure{broken: true}), false, 0
		return
	}
	if g.traceback(l) || isChatter(l.text) {
		g.plain = 0
		return
	}
	if isNoTests(l.text) {
		g.noTests, g.open = true, nil
		return
	}
	if g.setAside(l) {
		return
	}
	switch m, name := shapeOf(l.text); m {
	case markPass:
		g.tests.passed.add(name)
		g.open, g.plain = nil, 0
	case markSkip:
		g.tests.skipped.add(name)
		g.open, g.plain = nil, 0
	case markFail:
		g.failed(name, l.text)
	default:
		if !g.numbered(l.text) && !g.resumes(l.text) {
			g.other(l)
		}
	}
}

var asideHeading = lazy(`^(?:Pending:(?: \(.*)?|There (?:was|were) \d+ (?:skipped|incomplete|risky) tests?:|\d+\) Skipped:|Top \d+ slowest .*:)$`)

// setAside passes over a list of pending or slow tests, which is laid out like the list of failures.
func (g *generic) setAside(l line) bool {
	if (endsWith(l.text, ":") || startsWith(l.text, "Pending: ")) && asideHeading.has(l.text) {
		g.aside, g.open = true, nil
		return true
	}
	if g.aside {
		_, listed := numbered(l.text, ") ")
		m, _ := shapeOf(l.text)
		plain := m == unmarked && wordsIn(l.text)&alarming == 0 && !isAllWell(l.text)
		g.aside = !endsWith(l.text, "Failure:", "Error:") && (listed || l.indent > 0 || plain)
	}
	return g.aside
}

// numbered reads the headings of a list of failures, such as "1) adds tax".
func (g *generic) numbered(text string) bool {
	title, found := numbered(text, ") ")
	switch {
	case g.label:
		g.label = false
		g.failed(strings.TrimSuffix(text[:strings.Index(text+" [", " [")], ":"), text)
	case !found || len(g.loose.failures)+len(g.tests.failures) == 0 && !startsWith(title, "Failure:", "Error:", "test "):
		return false
	case title == "Failure:", title == "Error:":
		g.label = true
	default:
		g.failed(strings.TrimSuffix(title, ":"), title)
	}
	return true
}

// failed begins a test's report, or goes on with it where a runner names the test again.
func (g *generic) failed(name, text string) {
	name, above := join(name), g.open
	if g.open = g.known(name); g.open == nil {
		g.open = g.tests.fail("", name)
	}
	// Some runners name the test after its report.
	closes := startsWith(text, "(fail) ")
	if above != nil && !g.named && !above.broken && (closes || above.tone() >= comparing) {
		g.open.absorb(above)
		*above = failure{}
	}
	g.named, g.quiet, g.plain, g.allWell = true, 0, 0, false
	_, message, _ := strings.Cut(untimed(text), name)
	if strings.Trim(message, " .:[]()*FAILEDailed") != "" && !strings.HasSuffix(message, " sec") && !containsAny(message, " s = ", " FAIL  ") {
		g.open.say(strings.TrimLeft(message, " :-"))
	}
	if closes {
		g.open = nil
	}
}

func (g *generic) known(name string) *failure {
	for _, f := range g.tests.failures[:min(len(g.tests.failures), maxFullFailures)] {
		if f.name == name {
			return f
		}
	}
	return nil
}

// resumes reads a heading that is only the name of a test which failed above, perhaps with its place.
func (g *generic) resumes(text string) bool {
	if len(g.tests.failures) == 0 {
		return false
	}
	name, _, _ := strings.Cut(text, " => ")
	f := g.known(name)
	if f != nil {
		g.open, g.named, g.quiet, g.plain = f, true, 0, 0
	}
	return f != nil
}

// traceback reads Python's stack trace, whose first line without indentation is the error.
func (g *generic) traceback(l line) bool {
	switch {
	case l.full == "Traceback (most recent call last):":
		if g.open == nil {
			g.open, g.named = g.loose.add(&failure{}), false
		}
		g.tracing, g.quiet = true, 0
	case !g.tracing || g.open == nil:
		return false
	case l.indent == 0:
		g.tracing = false
		g.telling(l.text, alarming)
	case isFrame(l.text):
		g.open.deeper(l.text)
	}
	return true
}

func (g *generic) other(l line) {
	words := wordsIn(l.text)
	if words != 0 && g.open == nil && isRoutineLog(l.text) {
		words = 0
	}
	switch {
	case g.open != nil && l.indent > 0 && isListing(l.text):
	case g.closing(l.text, words):
		g.open, g.plain = nil, 0
	case words != 0 || startsWith(l.text, "@@ "):
		g.telling(l.text, words)
	case g.open == nil || !g.follows(l):
		g.open = nil
		g.routine(l.text)
	default:
		noteCrash(g.open, l.text)
	}
}

func (g *generic) telling(text string, words tone) {
	// After its own report, a test does not own the errors that follow.
	if g.open == nil || g.named && g.quiet > 1 {
		g.open, g.named = g.loose.add(&failure{}), false
		if !startsWith(text, "node:") { // a crash has no heading
			g.introduce()
		}
	}
	g.quiet, g.plain = 0, 0
	if g.examined++; g.examined > maxScrutiny {
		g.open.tell(text, words)
		return
	}
	noteCrash(g.open, text)
	g.open.broken = g.open.broken || !g.named && isBreakage(text)
}

// introduce gives a report the place and the heading that came just before it.
// They stay out of the fingerprint, as they may be anything.
func (g *generic) introduce() {
	before := g.recent.last(min(g.plain, 3))
	for _, text := range before {
		if isPlace(text) {
			g.open.frame("at " + text)
		}
		if startsWith(text, "TEST CASE:") && text != before[len(before)-1] {
			g.open.keep(text, 0)
		}
	}
	if n := len(before); n > 0 && g.repeats < routineRun && !isDecoration(before[n-1]) && !isQuotedSource(before[n-1]) {
		g.open.keep(before[n-1], 0)
	}
}

// follows reports whether a line with no telling word still belongs to the open report.
func (g *generic) follows(l line) bool {
	if endsWith(l.text, " ...") && l.indent == 0 && g.named { // the next test begins
		return false
	}
	if l.indent > 0 || startsWith(l.text, "+", "-", "<", ">", "#") {
		return true
	}
	g.quiet++
	return g.quiet <= contextLines && (g.repeats < routineRun || openingOf(l.text) != g.opening) && !isRoutineLog(l.text)
}

func (g *generic) routine(text string) {
	g.plain++
	g.odd.add(text)
	if opening := openingOf(text); opening == g.opening {
		g.repeats++
	} else {
		g.opening, g.repeats = opening, 1
	}
}

// isListing reports a numbered line of source, such as "=> 4: assert_equal 1, n".
func isListing(text string) bool {
	rest, found := numbered(strings.TrimPrefix(text, "=> "), ":")
	return found && (rest == "" || rest[0] == ' ')
}

// openingOf is the start of a line, up to the first space or digit.
func openingOf(text string) string {
	end := 0
	for end < len(text) && text[end] != ' ' && !isDigit(text[end]) {
		end++
	}
	return text[:end]
}

// closing reads the lines in which a runner sums up.
func (g *generic) closing(text string, words tone) bool {
	if isAllWell(text) {
		g.allWell = true
		return true
	}
	if isLoneCount(text) || startsWith(text, "[  PASSED  ]") {
		return true
	}
	if len(text) > 160 || words&alarming == 0 && !strings.Contains(text, "kipped") || g.examined >= maxScrutiny {
		return false
	}
	t := totalsOf(text)
	if t.seen {
		g.totals = t
	}
	if t.seen || words&alarming == 0 {
		g.examined++
	}
	return t.seen
}
