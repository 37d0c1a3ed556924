package digest

import "strings"

const unittestRunner = "unittest"

// unittest reads Python's unittest, and so Django's test command.
type unittest struct {
	tally
	recent  *recent
	pending string // the test whose result has not come yet
	running bool
	ran     int // how many tests the run counted, until its last line
	closing bool
	run     tally // results count once their summary comes: what tests print may be flushed after it
	current *failure
	source  bool // the lines below a frame quote its source
}

var unittestRan = lazy(`^Ran (\d+) tests? in [\d.]+s$`)

func (u *unittest) read(l line) use {
	if title, found := cutAny(l.full, "FAIL: ", "ERROR: ", "UNEXPECTED SUCCESS: "); found && startsWith(u.recent.previous(), "==========") && u.heading(title) {
		return held
	}
	switch {
	case startsWith(l.full, "Ran ") && startsWith(u.recent.previous(), "----------") && unittestRan.has(l.full):
		u.runner, u.running, u.closing, u.current, u.pending = unittestRunner, false, true, nil, ""
		u.ran = number(l.full[len("Ran "):])
		u.take(&u.run, "")
		u.run = tally{}
	case u.closing && l.text != "":
		return u.totals(l.text)
	case u.current != nil:
		u.traceback(l)
	case !u.closing && !u.progress(l.full):
		return unread
	}
	return held
}

// cutUnittest reads "test_a (module.Class.test_a)", and the older "test_a (module.Class)".
func cutUnittest(text string) (name, rest string, found bool) {
	space := strings.IndexByte(text, ' ')
	if space < 1 || !startsWith(text[space:], " (") {
		return "", "", false
	}
	test := text[:space]
	owner, rest, closed := strings.Cut(text[space+2:], ")")
	if !closed || strings.ContainsAny(owner, " /:") || owner == "" || isDigit(owner[0]) {
		return "", "", false
	}
	owner = strings.TrimSuffix(owner, "."+test)
	dot := strings.LastIndexByte(owner, '.')
	return join(owner[:max(dot, 0)], owner[dot+1:], test), rest, true
}

func (u *unittest) progress(text string) bool {
	if u.pending == "" {
		name, rest, found := cutUnittest(text)
		if !found || !startsWith(rest, " ...") && (rest != "" || !startsWith(text, "test")) {
			return u.running
		}
		// Alone on its line, a name is followed by the test's docstring.
		u.pending, u.running, text = name, u.running || rest != "", rest
	}
	u.running = u.running || strings.Contains(text, " ...")
	switch {
	case text == "":
		return true
	case !u.running:
	case strings.HasSuffix(text, "ok"):
		u.run.passed.add(u.pending)
	case strings.Contains(text, "skipped '"), strings.Contains(text, `skipped "`), strings.HasSuffix(text, "expected failure"):
		u.run.skipped.add(u.pending)
	case !strings.HasSuffix(text, "FAIL") && !strings.HasSuffix(text, "ERROR") && !strings.HasSuffix(text, "unexpected success"):
		return true
	}
	u.pending = ""
	return u.running
}

func (u *unittest) heading(title string) bool {
	name, _, found := cutUnittest(title)
	if !found {
		return false
	}
	u.runner, u.running, u.current = unittestRunner, true, u.fail(title, name)
	if startsWith(title, "setUp", "tearDown") || strings.Contains(title, "unittest.loader.") {
		u.current.test, u.current.broken = false, true
	}
	return true
}

func (u *unittest) traceback(l line) {
	switch {
	case startsWith(l.text, `File "`):
		u.current.deeper(l.text)
		u.current.broken = u.current.broken || strings.HasSuffix(l.text, ", in setUp")
		u.source = true
	case u.source && l.indent > 0, startsWith(l.text, "Traceback (", "ImportError: Failed to import test module"):
	default:
		u.source = false
		u.current.note(l.text)
	}
}

func (u *unittest) totals(text string) use {
	u.closing = false
	skipped := countAfter(text, "skipped=") + countAfter(text, "expected failures=")
	u.skipped.atLeast(skipped)
	u.noTests = u.noTests || u.ran == 0
	if startsWith(text, "OK") {
		u.passed.atLeast(u.ran - skipped)
	} else if startsWith(text, "FAILED") {
		u.counted(1, text)
	}
	return taken
}

func (u *unittest) end() *tally {
	if u.running && u.pending != "" {
		u.take(&u.run, "")
		u.runner, u.cutShort = unittestRunner, true
		u.fail("", u.pending).say("the test started and never ended")
	}
	return &u.tally
}
