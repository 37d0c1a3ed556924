package digest

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

const goRunner = "go test"

// goTest reads go test: plain, with -v and with -json.
type goTest struct {
	tally
	root   string
	recent *recent
	plain  *goPackage // text names a package only after its tests
	events map[string]*goPackage
	builds goBuild
}

func (g *goTest) read(l line) use {
	if startsWith(l.full, `{"Time":"`, `{"Action":"`, `{"ImportPath":"`) && g.event(l.full) {
		return taken
	}
	if g.result(l) {
		return taken
	}
	if g.plain == nil {
		if !startsWith(l.full, "=== RUN ", "--- FAIL: ", "panic: ", "fatal error: ", "WARNING: DATA RACE") {
			return g.builds.read(l)
		}
		g.plain = newGoPackage()
	}
	if !g.plain.frame(l) {
		g.plain.output(g.plain.current, l)
	}
	if !g.plain.begun() {
		// A crash with no test in sight may be any program's.
		return unread
	}
	return held
}

// result reads the line that ends a package.
func (g *goTest) result(l line) bool {
	rest, found := cutAny(l.full, "ok  \t", "FAIL\t", "?   \t")
	if !found {
		return l.full == "FAIL" && g.runner != "" && g.plain == nil
	}
	name := rest[:strings.IndexAny(rest+" ", " \t")]
	pkg := g.plain
	if pkg == nil {
		pkg = newGoPackage()
		for _, text := range g.recent.last(4) {
			pkg.printed.add(text)
		}
	}
	g.plain = nil
	if l.full[0] == 'o' && !pkg.verbose && !strings.Contains(rest, "[no tests to run]") &&
		!slices.Contains(g.recent.last(3), "testing: warning: no tests to run") {
		g.unnamed = true
	}
	pkg.unbuilt = isUnbuilt(rest)
	g.finish(name, pkg, l.full[0] != 'F')
	return true
}

func isUnbuilt(result string) bool { return containsAny(result, "[build failed]", "[setup failed]") }

func (g *goTest) finish(name string, pkg *goPackage, ok bool) {
	g.runner = goRunner
	if pkg.unbuilt {
		g.builds.failed(name)
		return
	}
	pkg.finish(name, ok)
	g.take(&pkg.tally, name)
}

// event reads a line of -json.
func (g *goTest) event(text string) bool {
	action, name := jsonField(text, `"Action":"`), jsonField(text, `"Package":"`)
	if action == "build-output" {
		g.builds.read(g.outputOf(text))
	}
	if name == "" {
		return startsWith(action, "build-")
	}
	pkg := g.eventsOf(name)
	test := jsonField(text, `"Test":"`)
	switch {
	case action == "output":
		l := g.outputOf(text)
		pkg.unbuilt = pkg.unbuilt || test == "" && startsWith(l.full, "FAIL\t") && isUnbuilt(l.full)
		if !startsWith(l.text, "=== ", "--- PASS: ", "--- FAIL: ", "--- SKIP: ", "FAIL\t") {
			pkg.output(test, l)
		}
	case action == "run":
		pkg.start(test)
	case action == "pause", action == "cont":
		pkg.pause(test, action == "pause")
	case action != "pass" && action != "fail" && action != "skip":
	case test != "":
		pkg.ended(test, action)
	default:
		delete(g.events, name)
		g.finish(name, pkg, action != "fail")
	}
	return true
}

// eventsOf returns a package that is running. Only so many run at once.
func (g *goTest) eventsOf(name string) *goPackage {
	const maxPackages = 256
	if g.events == nil {
		g.events = map[string]*goPackage{}
	}
	pkg := g.events[name]
	if pkg == nil {
		pkg = newGoPackage()
		pkg.verbose = true
		if len(g.events) < maxPackages {
			g.events[strings.Clone(name)] = pkg
		}
	}
	return pkg
}

func (g *goTest) outputOf(event string) line {
	return newLine(clean(strings.TrimSuffix(jsonField(event, `"Output":"`), "\n"), g.root))
}

// jsonField reads a string from a flat object, several times faster than
// decoding all of it. A key cannot occur inside a value, where quotes are escaped.
func jsonField(object, key string) string {
	start := strings.Index(object, key[1:])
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

func (g *goTest) end() *tally {
	for _, name := range slices.Sorted(maps.Keys(g.events)) {
		g.finish(name, g.events[name], false)
	}
	if pkg := g.plain; pkg != nil && pkg.begun() {
		// A test binary that is run directly prints no package line.
		g.finish("", pkg, pkg.saidPass)
	}
	g.builds.report(&g.tally)
	return &g.tally
}
