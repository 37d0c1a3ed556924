package digest

import "strings"

// goCrash reads a Go panic, fatal error, timeout or data race.
type goCrash struct {
	failure
	race      bool
	recovered bool   // the testing package caught it, and has named the test
	early     bool   // it came from init or TestMain
	test      string // the test that it names
	function  string // the frame whose file comes next
	tracing   bool
	listing   bool // inside a timeout's list of running tests
	over      bool
}

func beginGoCrash(l line) *goCrash {
	if !startsWith(l.full, "panic: ", "fatal error: ", "WARNING: DATA RACE") {
		return nil
	}
	return &goCrash{race: l.full[0] == 'W'}
}

// read reports whether the line is part of the crash.
func (c *goCrash) read(l line) bool {
	switch {
	case c.over, !c.tracing && !c.race && l.indent >= 4 && strings.Contains(l.text, "_test.go:"):
		return false
	case c.race && startsWith(l.full, "=========="):
		c.over = true
	case l.text == "running tests:":
		c.listing = true
	case startsWith(l.full, "goroutine ", "runtime stack:"), c.race && len(c.details) > 0 && !c.tracing:
		c.tracing = true
	case c.tracing:
		c.trace(l)
	case c.listing:
		if l.text != "" {
			c.test = clip(untimed(l.text), maxName)
		}
	case !startsWith(l.text, "[signal "):
		message, _, recovered := strings.Cut(l.text, " [recovered")
		c.recovered = c.recovered || recovered
		c.say(message)
	}
	return true
}

// trace reads a stack, in which each function's line is followed by its file's.
func (c *goCrash) trace(l line) {
	if l.indent == 0 || !strings.Contains(l.text, ".go:") {
		c.function = l.text
		return
	}
	slash := strings.LastIndexByte(c.function[:strings.IndexByte(c.function+"(", '(')], '/') + 1
	last, name, _ := strings.Cut(c.function[slash:], ".")
	if pkg := strings.TrimPrefix(c.function[:slash]+last, "created by "); isForeign(l.text) ||
		!strings.Contains(pkg, ".") && strings.Contains(l.text, "/src/"+pkg+"/") {
		return
	}
	c.frame(l.text)
	c.early = c.early || startsWith(name, "init.", "init(", "TestMain(")
	if c.test == "" && startsWith(name, "Test") && !startsWith(name, "TestMain(") && strings.Contains(l.text, "_test.go:") {
		c.test = clip(name[:strings.IndexAny(name+" ", ".( ")], maxName)
	}
}
