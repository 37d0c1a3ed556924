package python

import (
	"slices"
	"strings"

	"loopgate/gate/chain"
	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

const unittestName = "unittest"

// Unittest is Python's unittest, and so Django's test command.
var Unittest = runners.Runner{
	Name:           unittestName,
	NewParser:      func(stream runners.Stream) runners.Parser { return &unittestParser{history: stream.History} },
	IsCall:         runners.Named("unittest"),
	Instrument:     instrumentUnittest,
	StopsAtFailure: unittestStops,
	Wrapped:        []string{"python", "python3", "uv", "poetry"},
}

func instrumentUnittest(cmd *runners.Command) {
	call := cmd.Call
	at := call.Index("unittest")
	if at <= 0 || call.Args[at-1] != "-m" {
		return
	}
	if call.Index("discover") == at+1 {
		at++
	}
	cmd.Rewrite(call.Edit(at, "-v", "-q", "--quiet"))
}

func unittestStops(s runners.Settings) bool {
	if s.Overridden {
		return false
	}
	return s.MentionFailFast("") || slices.ContainsFunc(s.Chain.Steps, hasShortFailFast)
}

var shortFailFast = scan.Lazy(`^-[bcqv]*f[bcqv]*$`)

// hasShortFailFast reports whether a step gives -f to unittest or to a Python script.
func hasShortFailFast(step chain.Step) bool {
	isPython := func(word string) bool { return word == "unittest" || strings.HasSuffix(word, ".py") }
	return slices.ContainsFunc(step.Words, isPython) && slices.ContainsFunc(step.Words, shortFailFast.Match)
}

type unittestParser struct {
	result.Tally
	history *scan.History
	running bool
	pending string // the test whose result has not come yet
	// unconfirmed holds results until their summary comes. What tests print may be flushed after it, and must not count.
	unconfirmed  result.Tally
	ran          int  // how many tests the summary counted
	awaitsTotals bool // "Ran 3 tests" has come, and "OK" or "FAILED" is next
	current      *result.Failure
	inSource     bool // the lines below a frame quote its source
}

var unittestRan = scan.Lazy(`^Ran (\d+) tests? in [\d.]+s$`)

func (u *unittestParser) Read(l scan.Line) runners.Use {
	switch {
	case u.readHeading(l.Full):
	case u.isSummary(l.Full):
		u.Runner = unittestName
		u.running, u.awaitsTotals = false, true
		u.current, u.pending = nil, ""
		u.ran = scan.Number(l.Full[len("Ran "):])
		u.Merge(&u.unconfirmed, "")
		u.unconfirmed = result.Tally{}
	case u.awaitsTotals && l.Text != "":
		u.readTotals(l.Text)
		return runners.Taken
	case u.current != nil:
		u.readTraceback(l)
	case !u.awaitsTotals && !u.readProgress(l.Full):
		return runners.Unread
	}
	return runners.Held
}

func (u *unittestParser) isSummary(text string) bool {
	return scan.StartsWith(text, "Ran ") && scan.StartsWith(u.history.Previous(), "----------") && unittestRan.Match(text)
}

// cutUnittestName reads "test_a (module.Class.test_a)", and the older "test_a (module.Class)".
func cutUnittestName(text string) (name, rest string, found bool) {
	space := strings.IndexByte(text, ' ')
	if space < 1 || !scan.StartsWith(text[space:], " (") {
		return "", "", false
	}
	test := text[:space]
	class, rest, closed := strings.Cut(text[space+len(" ("):], ")")
	if !closed || !isDottedName(class) {
		return "", "", false
	}
	class = strings.TrimSuffix(class, "."+test)
	dot := strings.LastIndexByte(class, '.')
	return result.Join(class[:max(dot, 0)], class[dot+1:], test), rest, true
}

func isDottedName(text string) bool {
	return text != "" && !scan.IsDigit(text[0]) && !strings.ContainsAny(text, " /:")
}

// readProgress reads "test_a (m.C.test_a) ... ok", which may be spread over lines. It reports whether text is unittest's.
func (u *unittestParser) readProgress(text string) bool {
	if u.pending == "" {
		name, rest, found := cutUnittestName(text)
		// A name is alone on its line when the test's docstring follows.
		isAlone := rest == "" && scan.StartsWith(text, "test")
		beginsTest := isAlone || scan.StartsWith(rest, " ...")
		if !found || !beginsTest {
			return u.running
		}
		u.pending, text = name, rest
	}
	if strings.Contains(text, " ...") {
		u.running = true
	}
	switch {
	case text == "":
		return true
	case !u.running:
	case strings.HasSuffix(text, "ok"):
		u.unconfirmed.Passed.Add(u.pending)
	case scan.Contains(text, "skipped '", `skipped "`), strings.HasSuffix(text, "expected failure"):
		u.unconfirmed.Skipped.Add(u.pending)
	case !scan.EndsWith(text, "FAIL", "ERROR", "unexpected success"):
		return true // the test printed it
	}
	u.pending = ""
	return u.running
}

// readHeading begins a failure's report, and reports whether text is the heading of one.
func (u *unittestParser) readHeading(text string) bool {
	title, found := scan.CutPrefix(text, "FAIL: ", "ERROR: ", "UNEXPECTED SUCCESS: ")
	if !found || !scan.StartsWith(u.history.Previous(), "==========") {
		return false
	}
	name, _, found := cutUnittestName(title)
	if !found {
		return false
	}
	u.Runner, u.running = unittestName, true
	u.current = u.AddFailedTest(title, name)
	if scan.StartsWith(title, "setUp", "tearDown") || strings.Contains(title, "unittest.loader.") {
		u.current.Test, u.current.Broken = false, true
	}
	return true
}

func (u *unittestParser) readTraceback(l scan.Line) {
	switch {
	case scan.StartsWith(l.Text, `File "`):
		u.current.AddInnerFrame(l.Text)
		if strings.HasSuffix(l.Text, ", in setUp") {
			u.current.Broken = true
		}
		u.inSource = true
	case u.inSource && l.Indent > 0:
	case scan.StartsWith(l.Text, "Traceback (", "ImportError: Failed to import test module"):
	default:
		u.inSource = false
		u.current.Read(l.Text)
	}
}

func (u *unittestParser) readTotals(text string) {
	u.awaitsTotals = false
	skipped := scan.CountAfter(text, "skipped=") + scan.CountAfter(text, "expected failures=")
	u.Skipped.AtLeast(skipped)
	if u.ran == 0 {
		u.NoTests = true
	}
	if scan.StartsWith(text, "OK") {
		u.Passed.AtLeast(u.ran - skipped)
	} else if scan.StartsWith(text, "FAILED") {
		u.EnsureFailure(1, text)
	}
}

func (u *unittestParser) End() *result.Tally {
	if u.running && u.pending != "" {
		u.Merge(&u.unconfirmed, "")
		u.Runner, u.CutShort = unittestName, true
		u.AddFailedTest("", u.pending).AddLine(result.NeverEnded)
	}
	return &u.Tally
}
