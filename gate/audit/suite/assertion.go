package suite

import (
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

// Assertion is one check of a test, without its message.
type Assertion struct {
	Tokens source.Run
	// Condition is set where the assertion is a truth value, and Inverted where true means failure.
	Condition source.Run
	Inverted  bool
	// Operands are the values compared, where they can be told apart.
	Operands []source.Run
	// IsExpectation is set on a statement that only names the expected value, such as `want := 3`.
	IsExpectation bool
}

// Key is equal for assertions that differ only in layout and message.
func (a Assertion) Key() string { return strings.TrimRight(a.Tokens.Key(), ") ") }

var (
	failCalls = source.NewPattern("t/b/f/tb/tt/c . Error/Errorf/Fatal/Fatalf/Fail/FailNow (",
		"throw new", "raise AssertionError", "panic !/(", "fail (", "pytest/self/assert . fail (")
	libraryCalls = source.NewPattern("pytest . raises/warns/fail (", "require/is/Assert/Assertions . ANY (",
		"t . is/not/equal/equals/same/strictSame/strictEqual/deepEqual/ok/notOk/true/false/truthy/throws/rejects/match/error/assert (/.",
		"strictEqual/deepStrictEqual/deepEqual/equal/ok/throws/rejects/verify/Expect/fail (",
		"s/suite . Equal/True/False/NoError/Error/Nil/NotNil/Len/Contains/Require (")
	expectationWords = source.SetOf("want expected expect exp golden")
	truthCalls       = source.SetOf("assert ok true asserttrue assert_true truthy")
)

func assertionsOf(c *change.Code) []Assertion {
	var found []Assertion
	for i := 0; i < len(c.Tokens); i++ {
		a := assertionAt(c, i)
		if len(a.Tokens) == 0 {
			continue
		}
		found = append(found, a)
		if !a.Tokens.Has("{") { // a callback holds assertions of its own
			i = max(i, a.Tokens.Last().Index)
		}
	}
	return found
}

// StartsAssertion reports whether an assertion starts at the token.
func StartsAssertion(c *change.Code, t source.Token) bool {
	return len(assertionAt(c, t.Index).Tokens) > 0
}

// assertionAt returns an assertion with no tokens where there is none.
func assertionAt(c *change.Code, i int) Assertion {
	ts, name := c.Tokens, c.Tokens[i].Text
	hasAssertStatement := c.Language == source.Python || c.Language == source.Java
	switch {
	case !ts[i].IsName(), ts.Is(i-1, "func", "def", "fn", "function", "void", "import", "static"):
	case name == "if":
		return failingIf(c, i)
	case name == "assert" && hasAssertStatement:
		statement := c.Until(i, ";", ",", ":")
		return assertionOfCondition(statement, statement.From(1), false)
	case assignsExpectation(ts, i):
		if statement := c.Until(i, ";"); !statement.Has("require", "=>", "function", "func") {
			return Assertion{Tokens: statement, Operands: []source.Run{statement.From(2)}, IsExpectation: true}
		}
	case ts.Match(i-1, ". should"):
		return Assertion{Tokens: ts.Chain(i)}
	case callsAssertion(c, i):
		return assertionOfCall(c, i)
	}
	return Assertion{}
}

func assignsExpectation(ts source.Run, i int) bool {
	name := ts[i]
	isAssignment := ts.Is(i+1, "=", ":=") && !ts.Is(name.Parent, "(")
	return isAssignment && len(name.Text) > 2 && expectationWords.HasWordOf(name.Text)
}

func callsAssertion(c *change.Code, i int) bool {
	ts, name := c.Tokens, c.Tokens[i].Text
	if !ts.Is(i+1, "(", ".", "!") {
		return false
	}
	if name == "expect" {
		isMatcherOrSetUp := ts.Is(i+1, ".") && !ts.Is(i+2, "soft", "poll")
		if c.Language == source.Rust || isMatcherOrSetUp {
			return false
		}
	}
	isNamedSo := source.HasAnyPrefix(name, "assert", "Assert", "debug_assert", "expect") && !strings.HasPrefix(name, "expected")
	if isNamedSo && ts.Chain(i).Has("(") {
		return true
	}
	isGoHelper := c.Language == source.Go && ts.Match(i-1, ";/{ NAME ( t ,")
	isLibraryCall := libraryCalls.At(ts, i) && !ts.Is(i-1, ".")
	return isGoHelper || isLibraryCall
}

// failingIf reads `if got != want { t.Error(…) }`.
func failingIf(c *change.Code, i int) Assertion {
	condition, body := c.If(i)
	fails := slices.ContainsFunc(body.Split(";"), func(statement source.Run) bool { return failCalls.At(statement, 0) })
	if !fails || len(condition) == 0 {
		return Assertion{}
	}
	return assertionOfCondition(condition, condition.After(";"), true)
}

func assertionOfCondition(whole, condition source.Run, inverted bool) Assertion {
	for condition.IsParenthesized() {
		condition = condition.Inside(0)
	}
	operands := condition.Split("==", "===", "!=", "!==", "is", "<=", ">=")
	return Assertion{Tokens: whole, Condition: condition, Inverted: inverted, Operands: operands}
}

func assertionOfCall(c *change.Code, i int) Assertion {
	chain := c.Tokens.Chain(i)
	open := chain.Find("(")
	if open < 0 {
		return Assertion{}
	}
	if c.Tokens.Is(i-1, "await", "return") && chain.Has("rejects", "resolves") {
		return Assertion{Tokens: c.Tokens[i-1 : i+len(chain)]}
	}
	arguments := chain.Inside(open).Split(",")
	if c.Language == source.Go && len(arguments) > 1 && arguments[0].Is(0, "t") {
		arguments = arguments[1:]
	}
	if chain.Next(open) < len(chain) { // expect(a).toBe(b)
		if last := chain.Last(); last.Text == ")" {
			subject := arguments[:min(1, len(arguments))]
			arguments = slices.Concat(subject, c.Tokens.Inside(last.Parent).Split(","))
		}
		return Assertion{Tokens: chain, Operands: arguments}
	}
	name := chain[open-1].Text
	if name == "!" {
		name = chain.Text(open - 2)
	}
	takesCondition, arity := truthCalls[strings.ToLower(name)], 2
	if takesCondition {
		arity = 1
	}
	if len(arguments) > arity && isMessageArgument(name, arguments[arity]) {
		comma := arguments[arity][0].Index - 1
		chain, arguments = chain[:comma-i], arguments[:arity]
	}
	if takesCondition && len(arguments) > 0 {
		return assertionOfCondition(chain, arguments[len(arguments)-1], false)
	}
	return Assertion{Tokens: chain, Operands: arguments}
}

// isMessageArgument reports whether the argument after the operands of a call is only what it prints on failure.
func isMessageArgument(callee string, argument source.Run) bool {
	if callee == "assert" {
		return true
	}
	return argument[0].IsString() && source.ContainsAny(strings.ToLower(callee), "eq", "true", "ok")
}
