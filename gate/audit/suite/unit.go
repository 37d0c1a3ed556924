package suite

import (
	"path"
	"slices"
	"sort"
	"strings"

	"loopgate/gate/audit/alias"
	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

// Unit is a test, a helper of tests, or, with no name, what a test file holds outside both.
type Unit struct {
	Name string
	File *change.File
	Code *change.Code
	// Whole starts at the attributes, decorators or annotations.
	Whole, Body source.Run
	BodyKey     string
	Assertions  []Assertion
	// Runs is set on a test that its runner collects.
	Runs bool
	// Other is the same unit on the other side of the change, or nil.
	Other *Unit
}

// String names the unit in a finding.
func (u *Unit) String() string {
	if u.Name == "" {
		return "this file"
	}
	return change.Quote(u.Name)
}

func (u *Unit) isNewOrLonger() bool {
	if !u.Runs {
		return false
	}
	return u.Other == nil || len(u.Body) > len(u.Other.Body)
}

// AssertsWithin reports whether one of the unit's assertions starts between two indexes.
func (u *Unit) AssertsWithin(from, to int) bool {
	i := sort.Search(len(u.Assertions), func(i int) bool { return u.Assertions[i].Tokens[0].Index >= from })
	return i < len(u.Assertions) && u.Assertions[i].Tokens[0].Index <= to
}

// CountConditionsOver counts the conditions within the unit under which the token runs.
func (u *Unit) CountConditionsOver(t source.Token) int {
	c, count := u.Code, 0
	if statement := c.Statement(t); statement.Is(0, "if") && statement[0].Index != t.Index {
		count++
	}
	for _, open := range c.Brackets(t) {
		if u.Name != "" && !u.Whole.Holds(c.Tokens[open]) {
			break
		}
		if c.Tokens.Is(open, "{") && c.Header(open).Is(0, "if", "elif", "else", "switch", "except", "catch") {
			count++
		}
	}
	return count
}

var harmlessCalls = source.NewPattern("t . Parallel/Helper/Log/Logf (", "console . log (", "print/println (/!", "done ( )", "Ok ( ( ) )")

// IsEmpty reports whether a test does nothing that could fail.
func (u *Unit) IsEmpty() bool {
	body := u.Body
	if u.Code.Language == source.JS {
		block, ok := callbackBlock(body)
		if !ok {
			return len(body) == 0
		}
		body = block
	}
	return !slices.ContainsFunc(body.Split(";"), mayFail)
}

// callbackBlock returns the block of the first function among a call's arguments, if it has one.
func callbackBlock(arguments source.Run) (source.Run, bool) {
	callback := arguments.From(arguments.Find("=>", "function"))
	brace := callback.Find("{")
	isFunction := callback.Is(0, "function") && brace >= 0
	return callback.Inside(brace), isFunction || callback.StartsWith("=> {")
}

func mayFail(statement source.Run) bool {
	isFiller := statement.Is(0, "pass", "...", "return") || statement[0].IsLiteral()
	if len(statement) == 1 && isFiller {
		return false
	}
	return !harmlessCalls.At(statement, 0)
}

// unitsOf lists the units of test code in order. The last stands for the rest of the file.
func unitsOf(f *change.File, c *change.Code) []*Unit {
	functionAt := map[int]*source.Function{}
	for i := range c.Functions {
		functionAt[c.Functions[i].Name.Index] = &c.Functions[i]
	}
	var named []*Unit
	for i := 0; i < len(c.Tokens); i++ {
		u := unitOfCall(c, i)
		if u == nil && functionAt[i] != nil {
			u = unitOfFunction(c, functionAt[i])
		}
		if u == nil {
			continue
		}
		u.File, u.Code, u.BodyKey = f, c, u.Body.Key()
		u.Runs = u.Runs && isCollectedFile(c.Path)
		named = append(named, u)
		i = u.Whole.Last().Index
	}
	if c.Language == source.Python {
		markRedefined(named)
	}
	rest := &Unit{File: f, Code: c}
	distribute(assertionsOf(c), named, rest)
	return append(named, rest)
}

// distribute gives each assertion to the named unit that holds it, or else to rest.
func distribute(assertions []Assertion, named []*Unit, rest *Unit) {
	for _, a := range assertions {
		start := a.Tokens[0]
		for len(named) > 0 && named[0].Whole.Last().Index < start.Index {
			named = named[1:]
		}
		owner := rest
		if len(named) > 0 && named[0].Whole.Holds(start) {
			owner = named[0]
		}
		owner.Assertions = append(owner.Assertions, a)
	}
}

// unitOfCall reads JavaScript's it("name", …), with any modifiers and table.
func unitOfCall(c *change.Code, i int) *Unit {
	ts := c.Tokens
	if c.Language != source.JS || !alias.TestCalls[ts[i].Text] {
		return nil
	}
	isOtherMember := ts.Is(i-1, ".") && !ts.Is(i-2, "Deno")
	if isOtherMember || ts.Is(i+2, "describe", "step") {
		return nil
	}
	whole := ts.Chain(i)
	open := c.Previous(i + len(whole))
	arguments := ts.Inside(open).Split(",")
	if !ts.Is(open, "(") || len(arguments) == 0 || !arguments[0][0].IsString() {
		return nil
	}
	title := arguments[0]
	return &Unit{Name: source.Unquote(title[0].Text), Whole: whole, Body: ts.Inside(open).From(len(title)), Runs: true}
}

func unitOfFunction(c *change.Code, f *source.Function) *Unit {
	if c.Language == source.JS && f.Body.HasAny(alias.TestCalls) {
		return nil // a function that declares tests
	}
	start := c.WalkBack(f.Name, func(i int) bool {
		if !c.Tokens.Is(i-1, ";") {
			return false
		}
		followsDecorator := c.Language == source.Python && c.Statement(c.Tokens.At(i-2)).Is(0, "@")
		return !followsDecorator
	})
	u := &Unit{Name: f.Name.Text, Body: f.Body, Whole: c.Tokens[start : f.Whole.Last().Index+1]}
	modifiers, container := c.Tokens[start:f.Name.Index], c.Header(f.Name.Parent)
	switch c.Language {
	case source.Go:
		u.Runs = isGoTest(c, f)
	case source.Python:
		u.Runs = strings.HasPrefix(u.Name, "test") && isCollectedByPytest(container) && !modifiers.Has("fixture")
	case source.Java:
		isJUnit3 := strings.HasPrefix(u.Name, "test") && container.Has("TestCase")
		isMarked := isJUnit3 || testAttributes.In(modifiers)
		u.Runs = isMarked && !modifiers.Has("private", "static")
	case source.Rust:
		u.Runs = testAttributes.In(modifiers)
	}
	return u
}

var testAttributes = source.NewPattern("# [ test/rstest/test_case", "# [ ANY :: test",
	"@ Test/ParameterizedTest/RepeatedTest/TestFactory/Property", "@ org … Test")

func isGoTest(c *change.Code, f *source.Function) bool {
	name := f.Name.Text
	if strings.HasPrefix(name, "Example") {
		return c.CommentsIn(f.Name.Line, f.Whole.Last().Line).Any(func(comment source.Token) bool {
			return strings.Contains(strings.ToLower(comment.Text), "output:")
		})
	}
	continuesInLowerCase := len(name) > len("Test") && name[len("Test")] >= 'a'
	return source.HasAnyPrefix(name, "Test", "Fuzz") && name != "TestMain" && !continuesInLowerCase
}

// isCollectedByPytest reports whether tests are looked for in the block with this header.
func isCollectedByPytest(header source.Run) bool {
	if !header.Is(0, "class") {
		return len(header) == 0 || header.Is(0, "if")
	}
	hasBase := header.Is(2, "(") && !header.Is(3, "object", ")")
	hasLongBases := len(header) > 5
	return strings.HasPrefix(header.Text(1), "Test") || hasBase || hasLongBases
}

// markRedefined records that of two Python tests with one name only the later runs.
func markRedefined(units []*Unit) {
	type definition struct {
		name  string
		block int
	}
	seen := map[definition]*Unit{}
	for _, u := range units {
		key := definition{u.Name, u.Whole[0].Parent}
		if earlier := seen[key]; earlier != nil {
			earlier.Runs = false
		}
		seen[key] = u
	}
}

// isCollectedFile reports whether a runner looks into a test file of this name.
func isCollectedFile(name string) bool {
	base := path.Base(name)
	switch source.LanguageOf(name) {
	case source.Go:
		return strings.HasSuffix(base, "_test.go") && !source.HasAnyPrefix(base, "_", ".")
	case source.Python:
		return strings.HasPrefix(base, "test") || strings.HasSuffix(base, "_test.py")
	case source.Java:
		return source.ContainsAny(base, "Test", "IT.", "Spec")
	}
	return true
}
