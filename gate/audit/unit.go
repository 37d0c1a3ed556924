package audit

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
)

// unit is a test, a helper of tests, or what a test file holds outside both.
type unit struct {
	name string
	file *file
	code *code
	// whole starts at the attributes, decorators or annotations.
	whole, body tokens
	assertions  []assertion
	// runs is set on a test that its runner collects.
	runs bool
	// other is the same unit on the other side of the change.
	other *unit
	key   string
}

func (u *unit) String() string {
	if u.name == "" {
		return "this file"
	}
	return quote(u.name)
}

var idleCalls = phrasesOf("t . Parallel/Helper/Log/Logf (", "console . log (", "print/println (/!", "done ( )", "Ok ( ( ) )")

// isEmpty reports whether a test does nothing that could fail.
func (u *unit) isEmpty() bool {
	body := u.body
	if u.code.lang == source.JS {
		callback := body.from(max(0, body.find("=>", "function")))
		brace := callback.find("{")
		if brace < 0 || callback.is(0, "=>") && brace != 1 || !callback.is(0, "=>", "function") {
			return len(body) == 0
		}
		body = callback.inside(brace)
	}
	return !slices.ContainsFunc(body.split(";"), func(statement tokens) bool {
		filler := len(statement) == 1 && (statement.is(0, "pass", "...", "return") || statement[0].isLiteral())
		return !filler && !idleCalls.at(statement, 0)
	})
}

// unitsOf lists the units of test code in order. The last stands for the rest of the file.
func unitsOf(f *file, c *code) []*unit {
	var units []*unit
	functions := c.functions
	for i := 0; i < len(c.tokens); i++ {
		for len(functions) > 0 && int(functions[0].name.index) < i {
			functions = functions[1:]
		}
		u := c.testCall(i)
		if u == nil && len(functions) > 0 && int(functions[0].name.index) == i {
			u = c.testFunction(&functions[0])
		}
		if u != nil {
			u.file, u.code, u.key = f, c, u.body.key()
			u.runs = u.runs && isCollected(c.path)
			units, i = append(units, u), int(u.whole.last().index)
		}
	}
	c.dropShadowed(units)
	rest, pending := &unit{file: f, code: c}, units
	for _, found := range c.assertions() {
		for len(pending) > 0 && pending[0].whole.last().index < found.tokens[0].index {
			pending = pending[1:]
		}
		owner := rest
		if len(pending) > 0 && pending[0].whole.holds(found.tokens[0]) {
			owner = pending[0]
		}
		owner.assertions = append(owner.assertions, found)
	}
	return append(units, rest)
}

var testCalls = setOf("it test specify xit xtest fit")

// testCall reads JavaScript's it("name", …), with any modifiers and table.
func (c *code) testCall(i int) *unit {
	ts := c.tokens
	if c.lang != source.JS || !testCalls[ts[i].text] || ts.is(i-1, ".") && !ts.is(i-2, "Deno") {
		return nil
	}
	end := ts.chainEnd(i)
	open := c.previous(end)
	arguments := ts.inside(open).split(",")
	if !ts.is(open, "(") || len(arguments) == 0 || arguments[0][0].kind != source.String || ts.is(i+2, "describe", "step") {
		return nil
	}
	return &unit{name: unquote(arguments[0][0].text), whole: ts[i:end], body: ts.inside(open).from(len(arguments[0])), runs: true}
}

// chainEnd returns the index after a chain of members and calls, such as a.b(c).d().
func (ts tokens) chainEnd(i int) int {
	for i++; ; {
		switch {
		case ts.is(i, "("), ts.is(i, "!") && ts.is(i+1, "("), strings.HasPrefix(ts.text(i), "`"):
			i = ts.next(i)
		case ts.is(i, ".", "?.", "::") && ts.at(i+1).isName():
			i += 2
		default:
			return min(i, len(ts))
		}
	}
}

var testAttributes = phrasesOf("# [ test/rstest/test_case", "# [ ANY :: test",
	"@ Test/ParameterizedTest/RepeatedTest/TestFactory/Property", "@ org … Test")

func (c *code) testFunction(f *function) *unit {
	start := int(f.name.index)
	for steps := 0; start > int(f.name.up)+1 && steps < maxStatement; steps++ {
		if c.tokens.is(start-1, ";") && (c.lang != source.Python || !c.statement(c.tokens.at(start-2)).is(0, "@")) {
			break
		}
		start = c.previous(start)
	}
	u := &unit{name: f.name.text, body: f.body, whole: c.tokens[start : f.whole.last().index+1]}
	head, container := c.tokens[start:f.name.index], tokens(nil)
	if f.name.up >= 0 {
		container = c.header(f.name.up)
	}
	switch c.lang {
	case source.Go:
		u.runs = startsWith(u.name, "Test", "Fuzz") && u.name != "TestMain" && (len(u.name) == 4 || u.name[4] < 'a') ||
			startsWith(u.name, "Example") && slices.ContainsFunc(c.commentsIn(f.name.line, f.whole.last().line), func(comment token) bool {
				return strings.Contains(strings.ToLower(comment.text), "output:")
			})
	case source.Python:
		collected := len(container) == 0 || container.is(0, "class") && (startsWith(container.text(1), "Test") || len(container) > 5 ||
			container.is(2, "(") && !container.is(3, "object", ")")) || container.is(0, "if")
		u.runs = startsWith(u.name, "test") && collected && !head.has("fixture")
	case source.JS:
		if f.body.hasAny(testCalls) {
			return nil // a function that declares tests
		}
	default:
		junit3 := c.lang == source.Java && startsWith(u.name, "test") && container.has("TestCase")
		u.runs = (testAttributes.in(head) || junit3) && (c.lang != source.Java || !head.has("private", "static"))
	}
	return u
}

// dropShadowed notes that of two Python tests with one name only the later runs.
func (c *code) dropShadowed(units []*unit) {
	type place struct {
		name string
		up   int32
	}
	seen := map[place]*unit{}
	for _, u := range units {
		at := place{u.name, u.whole[0].up}
		if earlier := seen[at]; earlier != nil && c.lang == source.Python {
			earlier.runs = false
		}
		seen[at] = u
	}
}

// isCollected reports whether a runner looks into a test file of this name.
func isCollected(name string) bool {
	base := path.Base(name)
	switch source.LanguageOf(name) {
	case source.Go:
		return strings.HasSuffix(base, "_test.go") && !startsWith(base, "_", ".")
	case source.Python:
		return startsWith(base, "test") || strings.HasSuffix(base, "_test.py")
	case source.Java:
		return containsAny(base, "Test", "IT.", "Spec")
	}
	return true
}
