package digest

import (
	"cmp"
	"strings"
)

// pytestSession is one run of pytest. Tests are named by the closing summary
// where it lists them, since nothing that a test prints can get in there.
type pytestSession struct {
	tally
	part     pytestPart
	headed   bool
	complete bool // progress reached 100%
	dotted   bool
	pending  string // the test whose result has not come yet

	shown, listed pytestResults // by the progress lines, and by the summary

	places   []place // of failures, where --tb=line gives no more
	current  *failure
	unmarked *failure // lines with no "E", for reports that have none
	captured bool     // inside a test's captured output
	nested   bool     // which holds a pytest session of its own
}

type pytestResults struct {
	passed names
	failed []pytestFailure
}

type pytestFailure struct {
	id, message string
	broken      bool
}

func (r *pytestResults) add(result, id, message string) {
	switch result {
	case "PASSED", "XPASS":
		r.passed.add(pytestName(id))
	case "FAILED", "ERROR":
		if len(r.failed) < maxFailures {
			r.failed = append(r.failed, pytestFailure{clip(id, maxName), clip(message, maxDetail), result == "ERROR"})
		}
	}
}

func pytestName(id string) string {
	name, param, found := strings.Cut(id, "[")
	if found {
		return join(split(name, "::"), "["+param)
	}
	return split(name, "::")
}

func (s *pytestSession) enter(title string) {
	if s.captured && title == "test session starts" {
		s.nested = true
	}
	if s.nested {
		s.nested = !isPytestTotals(title)
		return
	}
	s.begin(nil)
	switch title {
	case "test session starts":
		s.part, s.headed = pytestProgress, true
	case "FAILURES", "ERRORS":
		s.part = pytestReports
	case "short test summary info":
		s.part, s.listed = pytestSummary, pytestResults{}
	default:
		// A test may print a banner too.
		if s.pending == "" {
			s.part = pytestOther
		}
	}
}

func (s *pytestSession) interrupted(why string) {
	s.cutShort = true
	if containsAny(why, "Exit: ", "KeyboardInterrupt") {
		s.begin(s.add(&failure{name: join(why)}))
	}
}

// crashed records that the process ended inside a test.
func (s *pytestSession) crashed() {
	s.cutShort = true
	s.fail(s.pending, pytestName(s.pending)).say("the test started and never ended")
	s.crashers = append(s.crashers, crasher{runner: "pytest", test: s.pending})
}

var pytestWords = []string{"PASSED", "FAILED", "SKIPPED", "ERROR", "XFAIL", "XPASS"}

func (s *pytestSession) progress(text string) {
	if strings.HasSuffix(text, "%]") {
		s.complete = strings.HasSuffix(text, "[100%]")
		text = strings.TrimSpace(text[:max(0, strings.LastIndexByte(text, '['))])
		s.dotted = s.dotted || strings.HasSuffix(text, ".")
	}
	if startsWith(text, "[gw") { // pytest-xdist puts the result first
		_, rest, _ := strings.Cut(text, "%] ")
		result, id, _ := strings.Cut(rest, " ")
		s.result(result, id)
		return
	}
	if isNodeID(text) {
		id, rest := cutNodeID(text)
		s.pending, text = clip(id, maxName), rest
	}
	for _, word := range pytestWords {
		if s.pending != "" && (strings.HasSuffix(text, word) || strings.HasPrefix(text, word) && startsWith(text[len(word):], " (")) {
			s.result(word, s.pending)
		}
	}
}

func (s *pytestSession) result(result, id string) {
	if result == "SKIPPED" || result == "XFAIL" {
		s.skipped.add(pytestName(id))
	}
	s.shown.add(result, id, "")
	s.pending = ""
}

// cutNodeID parts an id, whose file and parameters may hold spaces, from what follows it.
func cutNodeID(text string) (id, rest string) {
	start := strings.Index(text, "::")
	if start < 0 {
		id, rest, _ = strings.Cut(text, " - ")
		return id, rest
	}
	end := start + strings.IndexAny(text[start:]+" ", " [")
	if startsWith(text[end:], "[") {
		length := -1
		for _, after := range []string{"] - ", "] PASSED", "] FAILED", "] SKIPPED", "] ERROR", "] XFAIL", "] XPASS"} {
			if length < 0 {
				length = strings.Index(text[end:], after)
			}
		}
		if length < 0 {
			length = strings.LastIndexByte(text[end:], ']')
		}
		end += length + 1
	}
	return text[:end], strings.TrimPrefix(strings.TrimSpace(text[end:]), "- ")
}

func (s *pytestSession) summary(text string) {
	if result, rest, _ := strings.Cut(text, " "); result == "PASSED" || result == "FAILED" || result == "ERROR" || result == "XPASS" {
		id, message := cutNodeID(rest)
		s.listed.add(result, id, message)
	}
}

func (s *pytestSession) begin(f *failure) {
	if s.current != nil && len(s.current.details) == 0 {
		s.current.absorb(s.unmarked)
	}
	s.current, s.unmarked, s.captured = f, &failure{}, false
}

func (s *pytestSession) report(l line) {
	title, isHeading := banner(l.full, '_')
	_, isCaptured := banner(l.full, '-')
	switch {
	case s.nested:
	case isHeading && !isDecoration(title):
		test, broken := cutAny(title, "ERROR at setup of ", "ERROR at teardown of ", "ERROR collecting ")
		s.begin(s.fail(test, test))
		s.current.broken, s.current.test = broken, !startsWith(title, "ERROR collecting ")
	case isCaptured:
		s.captured = true
	case s.current != nil && !s.captured:
		s.traceback(l)
	case s.current == nil && len(s.places) < maxFullFailures:
		if at, _, found := cutPytestPlace(l.full); found {
			s.places = append(s.places, at)
		}
	}
}

func (s *pytestSession) traceback(l line) {
	marked, isError := strings.CutPrefix(l.full, "E ")
	marked = strings.TrimSpace(marked)
	switch _, after, isPlace := cutPytestPlace(l.full); {
	case isError && isFrame(marked):
		s.current.deeper(marked)
	case isError:
		if !isDecoration(marked) {
			s.current.say(marked)
		}
	case isPlace && (!strings.Contains(after, " ") || startsWith(after, "in ")), startsWith(l.text, `File "`):
		s.current.deeper(l.text)
	case !startsWith(l.full, "> ", "Traceback"):
		s.unmarked.note(l.text)
	}
}

func cutPytestPlace(text string) (place, string, bool) {
	if strings.HasSuffix(text, ":") {
		text += " "
	}
	if startsWith(text, " ", ">") {
		return place{}, "", false
	}
	return cutFinding(text)
}

// settle gives each report the id of its test, which its heading only abbreviates.
func (s *pytestSession) settle() {
	s.begin(nil)
	s.passed = s.shown.passed
	if s.listed.passed.count > 0 {
		s.passed = s.listed.passed
	}
	failed := s.listed.failed
	if len(failed) == 0 {
		failed = s.shown.failed
	}
	reports := map[pytestFailure][]*failure{}
	for _, f := range s.failures {
		key := pytestFailure{id: f.title, broken: f.broken}
		reports[key] = append(reports[key], f)
	}
	for _, result := range failed {
		file, test, _ := strings.Cut(result.id, "::")
		test, param, _ := strings.Cut(strings.Replace(test, "[", "\n[", 1), "\n")
		key := pytestFailure{id: cmp.Or(strings.ReplaceAll(test, "::", ".")+param, file), broken: result.broken}
		var f *failure
		if queue := reports[key]; len(queue) > 0 {
			f, reports[key] = queue[0], queue[1:]
		} else {
			f = s.add(&failure{test: test != "", broken: result.broken})
			f.say(result.message)
			if !f.broken && len(s.places) > 0 {
				f.at(s.places[0])
				s.places = s.places[1:]
			}
		}
		f.name, f.title = join(pytestName(result.id)), result.id
	}
}
