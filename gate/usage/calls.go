package usage

import (
	"slices"

	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// callsOnly reports whether the file calls some of the names, and each such call passes the test, which gets the index of the name.
func (f *sourceFile) callsOnly(names []string, test func(name int) bool) bool {
	called := false
	for i, token := range f.code.Tokens {
		if !f.code.Tokens.Is(i+1, "(") || !slices.Contains(names, token.Text) {
			continue
		}
		if !test(i) {
			return false
		}
		called = true
	}
	return called
}

// isCalledForEffect reports whether nothing uses what the call at i returns, as with an assertion.
func (f *sourceFile) isCalledForEffect(i int) bool {
	return f.startsStatement(i) && f.endsStatement(i+1) && !f.isExpectedToFail(i)
}

var expectsFailure = lazy.Regexp(`^(?:raises|assertRaises\w*|throws|rejects|toThrow\w*)$`)

// isExpectedToFail reports whether the call at i is on the line of an assertion that it fails, or begins the block of one.
// A call that a test wants to fail is the thing tested, and is no assertion itself.
func (f *sourceFile) isExpectedToFail(i int) bool {
	ts := f.code.Tokens
	isFailureWord := func(token source.Token) bool { return expectsFailure().MatchString(token.Text) }
	line := ts.OnLine(ts[i].Line)
	if line.Any(isFailureWord) {
		return true
	}
	previous := line[0].Index - 1
	return ts.Is(previous, ":", "{", "=>") && ts.OnLine(ts[previous].Line).Any(isFailureWord)
}

// startOfMember returns where the expression begins that the name at i is a member of.
func (f *sourceFile) startOfMember(i int) int {
	for f.code.Tokens.Is(i-1, ".") {
		i = f.code.GroupStart(i - 2)
		if f.code.Tokens.Is(i, "(") {
			i-- // the member is that of a call, such as require("…")
		}
	}
	return i
}

// startsStatement reports whether nothing but what it is a member of comes before the name at i.
func (f *sourceFile) startsStatement(i int) bool {
	ts := f.code.Tokens
	i = f.startOfMember(i)
	if i <= 0 || ts.Is(i-1, "{", "}", ";", ":", "=>", "await") {
		return true
	}
	before := ts[i-1]
	awaitsOperand := before.Kind == source.Operator && !before.Closes()
	return before.Line < ts[i].Line && !awaitsOperand
}

// endsStatement reports whether nothing is done with the call whose bracket opens at an index.
func (f *sourceFile) endsStatement(open int) bool {
	ts := f.code.Tokens
	next := ts.Next(open)
	if next >= len(ts) || ts.Is(next, ";", "}", ")") {
		return true
	}
	return f.code.StartsLine(next) && !ts.Is(next, ".")
}

// isComparison reports whether the call at i is a test's whole verdict on a result and an expected value,
// as in `assert near(fare(7), 300)`. Such a function decides the test, though it never fails.
func (f *sourceFile) isComparison(i int) bool {
	arguments := f.code.Tokens.Inside(i + 1).Split(",")
	hasBoth := slices.ContainsFunc(arguments, isExpectedValue) && slices.ContainsFunc(arguments, isResult)
	return len(arguments) >= 2 && hasBoth && f.isAssertedTrue(i)
}

var (
	expectedName    = lazy.Regexp(`(?i)^(?:want|expected)`)
	resultName      = lazy.Regexp(`(?i)^(?:got|actual|result)`)
	truthAssertions = source.SetOf("assert ok assertTrue isTrue True expect")
)

func isExpectedValue(argument source.Run) bool {
	isLiteral := !argument.Any(source.Token.IsName)
	return isLiteral || expectedName().MatchString(argument.Last().Text)
}

func isResult(argument source.Run) bool {
	isCall := argument[0].IsName() && argument.Last().Text == ")"
	return isCall || resultName().MatchString(argument[0].Text)
}

// isAssertedTrue reports whether the test demands that the call at i is true.
// One that a test wants to be false is itself being tested.
func (f *sourceFile) isAssertedTrue(i int) bool {
	ts := f.code.Tokens
	before, after := f.startOfMember(i)-1, ts.Next(i+1)
	if ts.Is(after, "==", "===", "!=", "!==", "is", ".", "<", ">") {
		return false
	}
	if f.code.Language == source.Go && ts.Is(before, "!") {
		return true
	}
	if ts.Is(before, "(") {
		before--
	}
	// As in `expect(call).not`, and `expect(call).toBe(false)`.
	wantsFalse := ts.Is(after+2, "not", "toBeFalsy") || ts.Is(after+4, "false")
	return truthAssertions[ts.Text(before)] && !wantsFalse
}
