package tests

import (
	"slices"
	"strings"

	"loopgate/gate/audit/suite"
	"loopgate/gate/source"
)

// The rules of this file are for a test whose assertions stay as they were, while the code around them changes.

// changedInput finds a test in which only values changed, one of them in an assignment.
func (c checker) changedInput(u *suite.Unit) {
	if !u.Runs || len(u.Body) != len(u.Other.Body) || u.Body.Shape() != u.Other.Body.Shape() {
		return
	}
	for i, now := range u.Body {
		old := u.Other.Body[i]
		if now.Key() == old.Key() {
			continue
		}
		hasMoved := now.IsString() && c.IsAddedToTests(old)
		isMessageOrAddress := suite.IsFailureMessage(now.Text) || strings.Contains(now.Text, "://")
		isAssigned := u.Code.Statement(now).Find("=", ":=") > 0
		if isAssigned && !hasMoved && !isMessageOrAddress {
			was, is := u.Other.Code.Quote(source.Run{old}), u.Code.Quote(source.Run{now})
			c.reportWeakened(true, u, now.Line, "the input "+was+" became "+is+": check that it proves as much")
			return
		}
	}
}

// newlyConditional finds an unchanged assertion that now runs under more conditions.
func (c checker) newlyConditional(u *suite.Unit) {
	if len(u.Assertions) > len(u.Other.Assertions) {
		return
	}
	conditionsBefore := map[string]int{}
	for _, old := range u.Other.Assertions {
		key := old.Key()
		conditionsBefore[key] = max(conditionsBefore[key], u.Other.CountConditionsOver(old.Tokens[0]))
	}
	for _, now := range u.Assertions {
		before, existed := conditionsBefore[now.Key()]
		if existed && !now.IsExpectation && u.CountConditionsOver(now.Tokens[0]) > before {
			c.reportWeakened(true, u, now.Tokens.Line(), u.Code.Quote(now.Tokens)+" now runs only under a condition")
		}
	}
}

var mockers = source.SetOf("spyOn stub patch setattr method")

// mockedSubject finds an old test that now replaces the very function whose result it asserts.
func (c checker) mockedSubject(u *suite.Unit) {
	if !u.Whole.HasAny(mockers) || u.Other.Whole.HasAny(mockers) {
		return
	}
	called := source.Set{}
	for i, t := range u.Body {
		if u.Body.Is(i+1, "(") {
			called[t.Text] = true
		}
	}
	namesCalled := func(v source.Value) bool { return called[v.Text[strings.LastIndexByte(v.Text, '.')+1:]] }
	for i, t := range u.Whole {
		if mockers[t.Text] && slices.ContainsFunc(u.Whole.Inside(i+1).Literals(), namesCalled) {
			call := u.Whole[i:u.Whole.Next(i+1)]
			c.reportWeakened(true, u, t.Line, u.Code.Quote(call)+" replaces the code under test")
		}
	}
}
