package golang

import (
	"slices"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
)

// crash reads a panic, a fatal error, a timeout or a data race.
type crash struct {
	result.Failure
	race       bool
	recovered  bool   // the testing package caught it, and has named the test
	inSetup    bool   // it came from init or TestMain
	test       string // the test that it names
	function   string // the frame whose file comes next
	inTrace    bool
	inTestList bool // inside a timeout's list of running tests
	ended      bool
}

// beginCrash returns nil unless a crash's report starts with l.
func beginCrash(l scan.Line) *crash {
	switch {
	case scan.StartsWith(l.Full, "panic: ", "fatal error: "):
		return &crash{}
	case scan.StartsWith(l.Full, "WARNING: DATA RACE"):
		return &crash{race: true}
	}
	return nil
}

// read reports whether the line is part of the crash.
func (c *crash) read(l scan.Line) bool {
	switch {
	case c.ended, c.isInterleavedLog(l):
		return false
	case c.race && scan.StartsWith(l.Full, "=========="):
		c.ended = true
	case l.Text == "running tests:":
		c.inTestList = true
	case c.beginsTrace(l):
		c.inTrace = true
	case c.inTrace:
		c.readTrace(l)
	case c.inTestList:
		if l.Text != "" {
			c.test = scan.Clip(scan.TrimDuration(l.Text), result.MaxName)
		}
	case !scan.StartsWith(l.Text, "[signal "):
		message, _, recovered := strings.Cut(l.Text, " [recovered")
		c.recovered = c.recovered || recovered
		c.AddLine(message)
	}
	return true
}

// isInterleavedLog reports whether a test logged the line between a panic's message and its trace.
func (c *crash) isInterleavedLog(l scan.Line) bool {
	if c.inTrace || c.race {
		return false
	}
	return l.Indent >= logIndent && strings.Contains(l.Text, "_test.go:")
}

// beginsTrace reports whether a stack starts at l. A race's starts right after its first line.
func (c *crash) beginsTrace(l scan.Line) bool {
	if scan.StartsWith(l.Full, "goroutine ", "runtime stack:") {
		return true
	}
	return c.race && c.HasMessage() && !c.inTrace
}

// readTrace reads a stack, in which each function's line is followed by its file's.
func (c *crash) readTrace(l scan.Line) {
	if l.Indent == 0 || !strings.Contains(l.Text, ".go:") {
		c.function = l.Text
		return
	}
	pkg, function := splitFunction(c.function)
	isStandard := !strings.Contains(pkg, ".") && strings.Contains(l.Text, "/src/"+pkg+"/")
	if isStandard || scan.IsLibraryFrame(l.Text) {
		return
	}
	c.AddFrame(l.Text)
	if scan.StartsWith(function, "init.", "init(", "TestMain(") {
		c.inSetup = true
		return
	}
	if c.test == "" && scan.StartsWith(function, "Test") && strings.Contains(l.Text, "_test.go:") {
		c.test = scan.Clip(scan.BeforeAny(function, ".( "), result.MaxName)
	}
}

// splitFunction parts a frame such as "example.com/shop.TestCart(0xc0)" into its package and the rest.
func splitFunction(frame string) (pkg, function string) {
	lastElement := strings.LastIndexByte(scan.Before(frame, "("), '/') + 1
	base, function, _ := strings.Cut(frame[lastElement:], ".")
	return strings.TrimPrefix(frame[:lastElement]+base, "created by "), function
}

// blameCrash gives a panic or a timeout to the test that it happened in.
// Reported is the last test that the testing package itself said had failed, or nil.
func (p *packageRun) blameCrash(pkg string, reported *result.Failure) {
	if !p.crash.race {
		p.CutShort = true
	}
	var blamed *result.Failure
	switch {
	case p.crash.recovered && reported != nil:
		blamed = reported
	case p.crash.test != "":
		blamed = p.failureOf(p.crash.test)
	case len(p.running) > 0:
		blamed = p.lastFailed
	default:
		blamed = p.Add(&result.Failure{Name: result.Join(pkg + " crashed outside its tests"), Broken: p.crash.inSetup})
	}
	blamed.Merge(&p.crash.Failure)
}

// failureOf returns a test's failure, and records one if there is none.
func (p *packageRun) failureOf(test string) *result.Failure {
	if i := slices.IndexFunc(p.Failures, func(f *result.Failure) bool { return f.Title == test }); i >= 0 {
		return p.Failures[i]
	}
	return p.failTest(test, nil)
}

// recordCrasher records the test to leave out of a rerun. It names one only when that is certain,
// since a test that is left out is never seen again.
func (p *packageRun) recordCrasher(pkg string, reported *result.Failure) {
	suspects := p.suspects(reported)
	if len(suspects) == 0 {
		return
	}
	crasher := result.Crasher{Runner: runnerName, Package: strings.Clone(pkg)}
	if len(suspects) == 1 {
		crasher.Test = suspects[0]
	}
	p.Crashers = append(p.Crashers, crasher)
	for _, f := range p.Failures {
		if f.Title == crasher.Test || isSubtest(crasher.Test, f.Title) {
			f.Interrupted = false
		}
	}
}

// suspects lists the tests that may have ended the process.
func (p *packageRun) suspects(reported *result.Failure) []string {
	switch c := p.crash; {
	case c == nil || !c.inTrace || c.race:
	case c.recovered && reported != nil:
		return []string{reported.Title}
	case c.test != "" && !p.isRunning(c.test):
		return []string{c.test} // it left a goroutine behind
	}
	return p.activeTests()
}

// activeTests lists the innermost tests that were running, and not waiting for their turn.
func (p *packageRun) activeTests() []string {
	var active []string
	parents := map[string]bool{}
	for test := range p.running {
		if p.paused[test] {
			continue
		}
		active = append(active, test)
		for parent := range parentsOf(test) {
			parents[parent] = true
		}
	}
	return slices.DeleteFunc(active, func(test string) bool { return parents[test] })
}
