package digest

import (
	"path"
	"strings"
)

const cargoRunner = "cargo test"

// cargo reads Rust's test harness.
type cargo struct {
	tally
	target    string
	running   bool
	reporting bool // past the results, where captured output is shown
	pending   string
	reports   map[string]*failure
	current   *failure
	panicked  bool // what came before the panic was only printed
	backtrace bool
	aborted   bool // a test binary ended before its totals
}

func (c *cargo) read(l line) use {
	result := c.follow(l)
	if c.target == "" && result == held {
		return unread // any script may say "running 3 tests"
	}
	return result
}

func (c *cargo) follow(l line) use {
	if !c.running {
		return c.between(l.text)
	}
	switch name, isReport := strings.CutPrefix(l.full, "---- "); {
	case startsWith(l.full, "test result: "):
		c.totals(l.full)
		return taken
	case l.full == "failures:", l.full == "successes:":
		c.reporting, c.current = true, nil
	case isReport && c.reporting:
		c.open(strings.TrimSuffix(name, " stdout ----"))
	case !c.reporting && c.progress(l.full):
		if strings.Contains(l.full, " ... error: test failed") { // the test never ended its line
			c.stopped()
			return taken
		}
	case startsWith(l.full, "thread '"):
		c.panic(l.full)
	case startsWith(l.full, "error: test failed", "error: doctest failed"):
		c.stopped()
		return taken
	case c.current != nil:
		c.detail(l.text)
	}
	return held
}

// between reads cargo's own lines, before and after each test binary.
func (c *cargo) between(text string) use {
	if rest, found := strings.CutPrefix(text, "running "); found && digits(rest) > 0 && startsWith(rest[digits(rest):], " test") && len(rest) < 16 {
		if c.running, c.reporting = true, false; c.target != "" {
			c.runner = cargoRunner
		}
		c.reports, c.current = map[string]*failure{}, nil
		return held
	}
	switch {
	case startsWith(text, "Running ") && strings.Contains(text, "/deps/"):
		binary := path.Base(strings.TrimSuffix(text, ")"))
		c.target = join(binary[:max(0, strings.LastIndexByte(binary, '-'))])
	case startsWith(text, "Doc-tests "):
		c.target = join(text[len("Doc-tests "):])
	case c.runner != "" && startsWith(text, "error: test failed, to rerun"):
		c.cutShort = true
	case c.runner != "" && startsWith(text, "error: ") && strings.HasSuffix(text, " failed:"):
		c.cutShort = c.aborted // --no-fail-fast ran every target
	default:
		return unread
	}
	return taken
}

// name turns a path of modules, or a doctest's "src/lib.rs - item (line 3)", into a name.
func (c *cargo) name(test string) string {
	if before, _, isDoc := strings.Cut(test, "(line "); isDoc {
		file, item, _ := strings.Cut(before, " - ")
		return join(c.target, file, split(strings.TrimSpace(item), "::"))
	}
	return join(c.target, split(test, "::"))
}

func (c *cargo) progress(text string) bool {
	result := text
	if rest, found := strings.CutPrefix(text, "test "); found && strings.Contains(rest, " ...") {
		var test string
		test, result, _ = strings.Cut(rest, " ...")
		for _, mode := range []string{" - should panic", " - compile fail", " - compile"} {
			test = strings.TrimSuffix(test, mode)
		}
		c.pending, result = clip(test, maxName), strings.TrimSpace(result)
	} else if test, found := strings.CutSuffix(text, " --- FAILED"); found {
		c.pending, result = clip(test, maxName), "FAILED"
	}
	switch {
	case c.pending == "":
		return false
	case result == "ok":
		c.passed.add(c.name(c.pending))
		delete(c.reports, c.pending)
	case startsWith(result, "ignored"):
		c.skipped.add(c.name(c.pending))
	case result == "FAILED":
		c.add(c.reportOf(c.pending))
	default:
		return result != text
	}
	c.pending, c.current = "", nil
	return true
}

// reportOf returns a test's report, which with --nocapture begins before its result.
func (c *cargo) reportOf(test string) *failure {
	f := c.reports[test]
	if f == nil {
		f = &failure{name: c.name(test), title: clip(test, maxName), test: true}
		if len(c.reports) < maxFailures {
			c.reports[f.title] = f
		}
	}
	return f
}

func (c *cargo) open(test string) {
	c.current, c.panicked, c.backtrace = c.reportOf(test), false, false
}

func (c *cargo) panic(text string) {
	thread, rest, whole := strings.Cut(text[len("thread '"):], "'")
	if !whole {
		return // another thread printed into the middle of the line
	}
	if !c.reporting {
		c.open(thread)
	}
	if c.current == nil {
		return
	}
	if !c.panicked {
		c.current.details, c.current.sum = nil, 0
	}
	c.panicked, c.backtrace = true, false
	if _, where, found := strings.Cut(rest, "panicked at "); found && strings.HasSuffix(where, ":") {
		c.current.frame("at " + where)
	} else {
		c.current.say(rest[strings.IndexByte(rest, ')')+1:])
	}
}

func (c *cargo) detail(text string) {
	switch {
	case text == "stack backtrace:", text == "Stack backtrace:":
		c.backtrace = true
	case c.backtrace:
		c.current.frame(text)
	case !startsWith(text, "note: run with `RUST_BACKTRACE", "Test executable failed", "stderr:"):
		c.current.note(text)
	}
}

func (c *cargo) totals(text string) {
	c.runner, c.running, c.pending = cargoRunner, false, ""
	c.unnamed = c.unnamed || countOf(text, "passed")+countOf(text, "measured") > 0
	c.skipped.atLeast(countOf(text, "ignored"))
	c.passed.atLeast(countOf(text, "passed"))
	c.filtered += countOf(text, "filtered out")
	counts, _, _ := strings.Cut(text, "; finished")
	c.counted(countOf(text, "failed"), counts)
}

// stopped records a test binary that ended before its totals.
func (c *cargo) stopped() {
	c.running, c.cutShort, c.aborted = false, true, true
	// A test's name comes before its result only when they run one at a time.
	c.crashers = append(c.crashers, crasher{runner: cargoRunner, test: c.pending})
	switch {
	case c.pending != "":
		c.add(c.reportOf(c.pending)).say("the test started and never ended")
	case c.current != nil && !c.reporting:
		c.add(c.current)
	default:
		c.unfinished()
	}
	c.pending = ""
}

func (c *cargo) end() *tally {
	if c.running {
		c.stopped()
	}
	return &c.tally
}
