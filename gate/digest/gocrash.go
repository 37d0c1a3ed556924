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

// findCrasher records the test to leave out of a rerun. It names one only when that is certain,
// since a test that is left out is never seen again.
func (p *goPackage) findCrasher(pkg string, recovered *failure) {
	suspects := p.active()
	if crash := p.crash; crash != nil && crash.tracing && !crash.race {
		_, stillRunning := p.running[crash.test]
		if crash.recovered && recovered != nil {
			suspects = []string{recovered.title}
		} else if crash.test != "" && !stillRunning {
			suspects = []string{crash.test} // it left a goroutine behind
		}
	}
	if len(suspects) == 0 {
		return
	}
	found := crasher{runner: goRunner, pkg: strings.Clone(pkg)}
	if len(suspects) == 1 {
		found.test = suspects[0]
	}
	p.crashers = append(p.crashers, found)
	for _, f := range p.failures {
		if f.title == found.test || strings.HasPrefix(found.test, f.title+"/") {
			f.interrupted = false
		}
	}
}

// active lists the innermost tests that were running, and not waiting for their turn.
func (p *goPackage) active() (tests []string) {
	parents := map[string]bool{}
	for test := range p.running {
		for i := range len(test) {
			if test[i] == '/' && !p.paused[test] {
				parents[test[:i]] = true
			}
		}
	}
	for test := range p.running {
		if !p.paused[test] && !parents[test] {
			tests = append(tests, test)
		}
	}
	return tests
}
