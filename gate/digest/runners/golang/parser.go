package golang

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

// parser divides go test's output among its packages.
type parser struct {
	result.Tally
	stream runners.Stream
	// fromText is the package whose text is being read. Its name comes only after its tests.
	fromText *packageRun
	// fromEvents holds the packages that are running, when the output is JSON.
	fromEvents map[string]*packageRun
	build      buildErrors
}

func (p *parser) Read(l scan.Line) runners.Use {
	if scan.StartsWith(l.Full, `{"Time":"`, `{"Action":"`, `{"ImportPath":"`) && p.readEvent(l.Full) {
		return runners.Taken
	}
	if p.readPackageResult(l.Full) {
		return runners.Taken
	}
	if p.fromText == nil {
		if !scan.StartsWith(l.Full, "=== RUN ", "--- FAIL: ", "panic: ", "fatal error: ", "WARNING: DATA RACE") {
			return p.build.read(l)
		}
		p.fromText = newPackageRun()
	}
	pkg := p.fromText
	if !pkg.readMarker(l) {
		pkg.readOutput(pkg.current, l)
	}
	if !pkg.hasTests() {
		// A crash with no test in sight may be any program's.
		return runners.Unread
	}
	return runners.Held
}

// readPackageResult reads the line that ends a package, and reports whether text is one.
func (p *parser) readPackageResult(text string) bool {
	rest, found := scan.CutPrefix(text, "ok  \t", "FAIL\t", "?   \t")
	if !found {
		// A bare FAIL after the last package sums up the run.
		return text == "FAIL" && p.Runner != "" && p.fromText == nil
	}
	pkg := p.fromText
	if pkg == nil {
		pkg = newPackageRun()
		for _, earlier := range p.stream.History.Last(4) {
			pkg.printed.Add(earlier)
		}
	}
	p.fromText = nil
	if strings.HasPrefix(text, "ok") && !pkg.verbose && !p.ranNoTests(rest) {
		p.UnnamedPassed = true
	}
	pkg.buildFailed = saysBuildFailed(rest)
	p.finish(scan.BeforeAny(rest, " \t"), pkg, !strings.HasPrefix(text, "FAIL"))
	return true
}

func (p *parser) ranNoTests(packageResult string) bool {
	return strings.Contains(packageResult, "[no tests to run]") ||
		slices.Contains(p.stream.History.Last(3), "testing: warning: no tests to run")
}

func saysBuildFailed(packageResult string) bool {
	return scan.Contains(packageResult, "[build failed]", "[setup failed]")
}

func (p *parser) finish(name string, pkg *packageRun, ok bool) {
	p.Runner = runnerName
	if pkg.buildFailed {
		p.build.failedPackage = strings.Clone(name)
		return
	}
	pkg.finish(name, ok)
	p.Merge(&pkg.Tally, name)
}

// readEvent reads a line of -json, and reports whether it is one.
func (p *parser) readEvent(event string) bool {
	action, name := jsonField(event, `"Action":"`), jsonField(event, `"Package":"`)
	if action == "build-output" {
		p.build.read(p.outputOf(event))
	}
	if name == "" {
		return scan.StartsWith(action, "build-")
	}
	pkg := p.runningPackage(name)
	test := jsonField(event, `"Test":"`)
	switch action {
	case "output":
		l := p.outputOf(event)
		if test == "" && scan.StartsWith(l.Full, "FAIL\t") && saysBuildFailed(l.Full) {
			pkg.buildFailed = true
		}
		if !scan.StartsWith(l.Text, "=== ", "--- PASS: ", "--- FAIL: ", "--- SKIP: ", "FAIL\t") {
			pkg.readOutput(test, l)
		}
	case "run":
		pkg.start(test)
	case "pause", "cont":
		pkg.setPaused(test, action == "pause")
	case "pass", "fail", "skip":
		if test != "" {
			pkg.endTest(test, action)
		} else {
			delete(p.fromEvents, name)
			p.finish(name, pkg, action != "fail")
		}
	}
	return true
}

// runningPackage returns the state of a package. Only so many are remembered at once.
func (p *parser) runningPackage(name string) *packageRun {
	const maxPackages = 256
	if p.fromEvents == nil {
		p.fromEvents = map[string]*packageRun{}
	}
	pkg := p.fromEvents[name]
	if pkg == nil {
		pkg = newPackageRun()
		pkg.verbose = true
		if len(p.fromEvents) < maxPackages {
			p.fromEvents[strings.Clone(name)] = pkg
		}
	}
	return pkg
}

func (p *parser) outputOf(event string) scan.Line {
	output := strings.TrimSuffix(jsonField(event, `"Output":"`), "\n")
	return scan.NewLine(scan.Clean(output, p.stream.Root))
}

// jsonField reads a string from a flat object, several times faster than
// decoding all of it. A key cannot occur inside a value, where quotes are escaped.
func jsonField(object, key string) string {
	start := strings.Index(object, key[1:]) // a search that starts with a quote would be slow
	if start < 1 || object[start-1] != '"' {
		return ""
	}
	rest := object[start+len(key)-2:]
	if end := strings.IndexByte(rest[1:], '"'); end >= 0 && strings.IndexByte(rest[:end+1], '\\') < 0 {
		return rest[1 : end+1]
	}
	quoted, _ := strconv.QuotedPrefix(rest)
	value, _ := strconv.Unquote(quoted)
	return value
}

func (p *parser) End() *result.Tally {
	for _, name := range slices.Sorted(maps.Keys(p.fromEvents)) {
		p.finish(name, p.fromEvents[name], false)
	}
	if pkg := p.fromText; pkg != nil && pkg.hasTests() {
		// A test binary that is run directly prints no package line.
		p.finish("", pkg, pkg.printedPass)
	}
	p.build.addTo(&p.Tally)
	return &p.Tally
}
