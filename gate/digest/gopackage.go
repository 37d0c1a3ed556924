package digest

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// goPackage follows the tests of one Go package.
type goPackage struct {
	tally
	running  map[string]*failure // with what each has logged, if anything
	logging  int                 // how many of them have a log
	paused   map[string]bool     // those that wait for their turn to run in parallel
	current  string
	latest   *failure // the innermost test that failed last
	open     bool     // lines belong to latest, as they follow its result without -v
	crash    *goCrash
	printed  recent
	verbose  bool
	saidPass bool
	saidEnd  bool // it printed PASS or FAIL, as it does after its last test
	unbuilt  bool
	crowded  bool // too many tests were running to follow them all
}

func newGoPackage() *goPackage {
	return &goPackage{running: map[string]*failure{}, paused: map[string]bool{}}
}

func (p *goPackage) begun() bool { return p.verbose || p.latest != nil }

// frame reads the lines that the testing package prints around tests.
func (p *goPackage) frame(l line) bool {
	// Each may follow something that a test printed with no newline, but not a log's indentation.
	if _, rest, found := strings.Cut(l.full, "=== "); found && l.indent < 4 {
		if name, found := strings.CutPrefix(rest, "RUN   "); found {
			p.start(name)
			return true
		}
		if name, found := cutAny(rest, "CONT", "NAME", "PAUSE"); found {
			p.current, p.open = strings.TrimSpace(name), false
			if !startsWith(rest, "NAME") {
				p.pause(p.current, startsWith(rest, "PAUSE"))
			}
			return true
		}
	}
	_, rest, found := strings.Cut(l.text, "--- ")
	if !found || !startsWith(rest, "PASS: ", "FAIL: ", "SKIP: ") {
		return false
	}
	name := untimed(rest[len("PASS: "):])
	if _, started := p.running[name]; p.verbose && !started && !p.crowded && !startsWith(name, "Benchmark") {
		return false
	}
	p.ended(name, strings.ToLower(rest[:len("PASS")]))
	p.open = rest[0] == 'F'
	return true
}

func (p *goPackage) start(name string) {
	p.verbose, p.current, p.open = true, name, false
	if len(p.running) >= maxNames/2 || len(name) > maxName {
		p.crowded = true
	} else if !startsWith(name, "Benchmark") { // which has a start and no end
		p.running[strings.Clone(name)] = nil
	}
}

func (p *goPackage) pause(name string, paused bool) {
	if _, started := p.running[name]; started && paused {
		p.paused[strings.Clone(name)] = true
	} else {
		delete(p.paused, name)
	}
}

func (p *goPackage) ended(name, action string) {
	log := p.running[name]
	delete(p.running, name)
	if log != nil {
		p.logging--
	}
	switch action {
	case "pass":
		if p.crash != nil && !p.crash.race {
			p.crash = nil
		}
		p.passed.add(split(name, "/"))
	case "skip":
		p.skipped.add(split(name, "/"))
	default:
		p.failed(name, log)
	}
}

func (p *goPackage) failed(name string, log *failure) *failure {
	f := p.fail(name, split(name, "/"))
	if log != nil {
		f.absorb(log)
	}
	if p.crash != nil && p.crash.race {
		f.absorb(&p.crash.failure)
		p.crash = nil
	}
	if p.latest == nil || !strings.HasPrefix(p.latest.title, name+"/") {
		p.latest = f
	}
	return f
}

// output reads a line that was printed while test ran.
func (p *goPackage) output(test string, l line) {
	if l.full == "PASS" || l.full == "FAIL" {
		p.saidPass, p.saidEnd, p.open = l.full == "PASS", true, false
		return
	}
	if p.crash == nil {
		p.crash = beginGoCrash(l)
	}
	if p.crash != nil && p.crash.read(l) {
		return
	}
	// Logs are indented. An example's got and want are not.
	if f := p.logOf(test); f != nil && (l.indent >= 4 || strings.Contains(l.text, "_test.go:") || startsWith(cmp.Or(f.title, test), "Example")) {
		noteGoLog(f, l.text)
	} else {
		p.printed.add(l.text)
	}
}

func (p *goPackage) logOf(test string) *failure {
	if p.open {
		return p.latest
	}
	log, started := p.running[test]
	if started && log == nil && p.logging < maxFailures {
		log = &failure{brief: p.logging > 10*maxFullFailures}
		p.running[strings.Clone(test)] = log
		p.logging++
	}
	return log
}

func noteGoLog(f *failure, text string) {
	switch {
	case startsWith(text, "Error Trace:"):
		f.frame(text)
	case startsWith(text, "Test: ", "Diff:", "--- Expected", "+++ Actual", "@@ "):
	case startsWith(text, "testing.go:") && strings.Contains(text, "race detected"):
	default:
		f.say(text)
	}
}

// finish settles the package's failures, once its own result is known.
func (p *goPackage) finish(name string, ok bool) {
	if ok && p.saidPass && len(p.running) == 0 {
		// Whatever looked like a failure was printed by a test that passed.
		p.failures, p.last, p.dropped, p.droppedSum = nil, nil, 0, 0
		return
	}
	recovered := p.latest
	for _, test := range slices.Sorted(maps.Keys(p.running)) {
		p.cutShort = true
		p.failed(test, p.running[test]).interrupted = true
	}
	if !ok && len(p.failures) > 0 && !p.saidEnd {
		p.cutShort = true
	}
	if !ok && p.crash != nil && p.crash.tracing {
		p.blame(name, recovered)
	} else if len(p.running) > 0 {
		p.latest.say("the test started and never ended")
		p.lastWords(p.latest)
	}
	if !ok && len(p.failures) == 0 {
		p.cutShort = !p.saidPass
		p.lastWords(p.add(&failure{name: join(cmp.Or(name, "the package") + " failed outside its tests")}))
	}
	if p.cutShort {
		p.findCrasher(name, recovered)
	}
	p.markParents()
}

func (p *goPackage) lastWords(f *failure) {
	for _, text := range p.printed.last(4) {
		if !startsWith(text, "ok  \t", "FAIL\t", "?   \t") {
			f.note(text)
		}
	}
}

// blame gives a panic or a timeout to the test that it happened in.
func (p *goPackage) blame(pkg string, recovered *failure) {
	p.cutShort = p.cutShort || !p.crash.race
	var f *failure
	switch test := p.crash.test; {
	case p.crash.recovered && recovered != nil:
		f = recovered
	case test != "":
		if i := slices.IndexFunc(p.failures, func(f *failure) bool { return f.title == test }); i >= 0 {
			f = p.failures[i]
		} else {
			f = p.failed(test, nil)
		}
	case len(p.running) > 0:
		f = p.latest
	default:
		f = p.add(&failure{name: join(pkg + " crashed outside its tests"), broken: p.crash.early})
	}
	f.absorb(&p.crash.failure)
}

func (p *goPackage) markParents() {
	parents := map[string]bool{}
	for _, f := range p.failures {
		for i := range len(f.title) {
			if f.title[i] == '/' {
				parents[f.title[:i]] = true
			}
		}
	}
	for _, f := range p.failures {
		f.parent = parents[f.title] && len(f.details) == 0
	}
}
