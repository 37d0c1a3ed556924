package tests

import (
	"loopgate/gate/audit/change"
	"loopgate/gate/audit/suite"
	"loopgate/gate/source"
)

// newEarlyExit finds a new way out of an old test before its assertions.
func (c checker) newEarlyExit(u *suite.Unit) {
	exits := earlyExits(u)
	if len(exits) <= len(earlyExits(u.Other)) {
		return
	}
	for _, t := range exits {
		if t.Changed {
			c.Review(testDisabled, u.File.Path, t.Line, "a new "+change.Quote(t.Text)+" lets "+u.String()+" pass without reaching its assertions")
		}
	}
}

func earlyExits(u *suite.Unit) []source.Token {
	var exits []source.Token
	for i, t := range u.Body {
		if u.Body.Is(i, "return", "continue") && t.Parent >= 0 && skipsAssertion(u, t) {
			exits = append(exits, t)
		}
	}
	return exits
}

// skipsAssertion reports whether a return or a continue passes over an assertion, and not because one has just failed.
func skipsAssertion(u *suite.Unit, exit source.Token) bool {
	code := u.Code
	if !returnsNothing(code.Until(exit.Index, ";")) {
		return false
	}
	// The exit skips what follows it in the block around its conditions.
	block := exit.Parent
	for code.Tokens[block].Parent >= 0 && code.Header(block).Is(0, "if", "else", "elif") {
		block = code.Tokens[block].Parent
	}
	conditionStart := exit.Parent - len(code.Header(exit.Parent))
	followsFailure := block != exit.Parent && u.AssertsWithin(conditionStart, exit.Index)
	return !followsFailure && u.AssertsWithin(exit.Index, code.Tokens.Inside(block).Last().Index)
}

func returnsNothing(statement source.Run) bool {
	callsDone := len(statement) <= 4 && statement.Is(1, "done")
	return len(statement) == 1 || statement.Is(1, "None", "Ok", "undefined") || callsDone
}
