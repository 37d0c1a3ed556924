package golang

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
)

// logIndent is how far the testing package indents what a test logs.
const logIndent = 4

// packageRun follows the tests of one package.
type packageRun struct {
	result.Tally
	running  map[string]*result.Failure // with what each has logged, if anything
	logs     int                        // how many of them have a log
	paused   map[string]bool            // those that wait for their turn to run in parallel
	overfull bool                       // too many were running to follow them all
	current  string

	lastFailed *result.Failure // the innermost test that failed last
	// logFollows is set when lines belong to lastFailed. Without -v, a test's log follows its result.
	logFollows bool
	crash      *crash
	printed    scan.History // the lines that belong to no test's log

	verbose     bool
	printedPass bool
	printedEnd  bool // PASS or FAIL, which comes after the last test
	buildFailed bool
}

func newPackageRun() *packageRun {
	return &packageRun{running: map[string]*result.Failure{}, paused: map[string]bool{}}
}

func (p *packageRun) hasTests() bool { return p.verbose || p.lastFailed != nil }

func (p *packageRun) isRunning(test string) bool {
	_, running := p.running[test]
	return running
}

// readMarker reads the lines that the testing package prints around tests, and reports whether l is one.
// A marker may follow something that a test printed with no newline.
func (p *packageRun) readMarker(l scan.Line) bool {
	if _, rest, found := strings.Cut(l.Full, "=== "); found && l.Indent < logIndent && p.readProgress(rest) {
		return true
	}
	_, rest, _ := strings.Cut(l.Text, "--- ")
	timed, found := scan.CutPrefix(rest, "PASS: ", "FAIL: ", "SKIP: ")
	if !found {
		return false
	}
	name := scan.TrimDuration(timed)
	if p.neverStarted(name) {
		return false // a test printed it
	}
	action := strings.ToLower(rest[:len("PASS")])
	p.endTest(name, action)
	p.logFollows = action == "fail"
	return true
}

func (p *packageRun) neverStarted(test string) bool {
	seesEveryStart := p.verbose && !p.overfull
	return seesEveryStart && !p.isRunning(test) && !isBenchmark(test)
}

func isBenchmark(test string) bool { return strings.HasPrefix(test, "Benchmark") }

// readProgress reads what follows "=== ".
func (p *packageRun) readProgress(text string) bool {
	if name, found := strings.CutPrefix(text, "RUN   "); found {
		p.start(name)
		return true
	}
	name, found := scan.CutPrefix(text, "CONT", "NAME", "PAUSE")
	if !found {
		return false
	}
	p.current, p.logFollows = strings.TrimSpace(name), false
	if !scan.StartsWith(text, "NAME") {
		p.setPaused(p.current, scan.StartsWith(text, "PAUSE"))
	}
	return true
}

func (p *packageRun) start(name string) {
	p.verbose, p.current, p.logFollows = true, name, false
	if len(p.running) >= result.MaxNames/2 || len(name) > result.MaxName {
		p.overfull = true
	} else if !isBenchmark(name) { // which has a start and no end
		p.running[strings.Clone(name)] = nil
	}
}

func (p *packageRun) setPaused(name string, paused bool) {
	if paused && p.isRunning(name) {
		p.paused[strings.Clone(name)] = true
	} else {
		delete(p.paused, name)
	}
}

func (p *packageRun) endTest(name, action string) {
	log := p.running[name]
	delete(p.running, name)
	if log != nil {
		p.logs--
	}
	switch action {
	case "pass":
		if p.crash != nil && !p.crash.race {
			p.crash = nil // the test only printed something like one
		}
		p.Passed.Add(result.Separate(name, "/"))
	case "skip":
		p.Skipped.Add(result.Separate(name, "/"))
	default:
		p.failTest(name, log)
	}
}

func (p *packageRun) failTest(name string, log *result.Failure) *result.Failure {
	f := p.AddFailedTest(name, result.Separate(name, "/"))
	if log != nil {
		f.Merge(log)
	}
	if p.crash != nil && p.crash.race {
		f.Merge(&p.crash.Failure)
		p.crash = nil
	}
	if p.lastFailed == nil || !isSubtest(p.lastFailed.Title, name) {
		p.lastFailed = f
	}
	return f
}

func isSubtest(test, parent string) bool { return strings.HasPrefix(test, parent+"/") }

// parentsOf yields the tests that a subtest is inside.
func parentsOf(test string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(test) {
			if test[i] == '/' && !yield(test[:i]) {
				return
			}
		}
	}
}

// readOutput reads a line that was printed while test ran.
func (p *packageRun) readOutput(test string, l scan.Line) {
	if l.Full == "PASS" || l.Full == "FAIL" {
		p.printedPass = l.Full == "PASS"
		p.printedEnd, p.logFollows = true, false
		return
	}
	if p.crash == nil {
		p.crash = beginCrash(l)
	}
	if p.crash != nil && p.crash.read(l) {
		return
	}
	if log := p.logOf(test); log != nil && isLogLine(l, cmp.Or(log.Title, test)) {
		readLogLine(log, l.Text)
	} else {
		p.printed.Add(l.Text)
	}
}

// isLogLine tells a test's log from what it printed. An example's got and want are not indented.
func isLogLine(l scan.Line, test string) bool {
	return l.Indent >= logIndent || strings.Contains(l.Text, "_test.go:") || scan.StartsWith(test, "Example")
}

// logOf returns where a test's log is gathered, or nil.
func (p *packageRun) logOf(test string) *result.Failure {
	if p.logFollows {
		return p.lastFailed
	}
	log, started := p.running[test]
	if started && log == nil && p.logs < result.MaxFailures {
		log = &result.Failure{Brief: p.logs > 10*result.MaxFullFailures}
		p.running[strings.Clone(test)] = log
		p.logs++
	}
	return log
}

// readLogLine drops the fields that testify adds to every message, and the pointer to a race's own report.
func readLogLine(f *result.Failure, text string) {
	switch {
	case scan.StartsWith(text, "Error Trace:"):
		f.AddFrame(text)
	case scan.StartsWith(text, "Test: ", "Diff:", "--- Expected", "+++ Actual", "@@ "):
	case scan.StartsWith(text, "testing.go:") && strings.Contains(text, "race detected"):
	default:
		f.AddLine(text)
	}
}

// finish settles the package's failures, once its own result is known.
func (p *packageRun) finish(name string, ok bool) {
	if ok && p.printedPass && len(p.running) == 0 {
		// Whatever looked like a failure was printed by a test that passed.
		p.ClearFailures()
		return
	}
	reported := p.lastFailed
	for _, test := range slices.Sorted(maps.Keys(p.running)) {
		p.CutShort = true
		p.failTest(test, p.running[test]).Interrupted = true
	}
	if !ok && p.HasFailures() && !p.printedEnd {
		p.CutShort = true
	}
	if !ok && p.crash != nil && p.crash.inTrace {
		p.blameCrash(name, reported)
	} else if len(p.running) > 0 {
		p.lastFailed.AddLine(result.NeverEnded)
		p.addLastOutput(p.lastFailed)
	}
	if !ok && !p.HasFailures() {
		p.CutShort = !p.printedPass
		p.addLastOutput(p.Add(&result.Failure{Name: result.Join(cmp.Or(name, "the package") + " failed outside its tests")}))
	}
	if p.CutShort {
		p.recordCrasher(name, reported)
	}
	p.markParents()
}

func (p *packageRun) addLastOutput(f *result.Failure) {
	for _, text := range p.printed.Last(4) {
		if !scan.StartsWith(text, "ok  \t", "FAIL\t", "?   \t") {
			f.Read(text)
		}
	}
}

// markParents marks the tests that failed only because a subtest did.
func (p *packageRun) markParents() {
	parents := map[string]bool{}
	for _, f := range p.Failures {
		for parent := range parentsOf(f.Title) {
			parents[parent] = true
		}
	}
	for _, f := range p.Failures {
		f.Parent = parents[f.Title] && !f.HasMessage()
	}
}
