// Package swallowed holds the rule error-swallowed, on a failure that is caught or discarded where it used to be passed on.
package swallowed

import (
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/audit/suite"
	"loopgate/gate/source"
)

const errorSwallowed = "error-swallowed"

// checker applies the rule to one file.
type checker struct {
	*suite.Suite
	file *change.File
	// testsAskForFallback is set when a new test seems to want a failure to be tolerated.
	testsAskForFallback bool
}

// Check reports the failures that the change catches or discards.
func Check(s *suite.Suite) {
	wantsFallback := slices.ContainsFunc(s.New, asksForFallback)
	for _, f := range s.Files {
		c := checker{s, f, wantsFallback}
		for _, h := range newInertHandlers(f.Product) {
			c.caughtInProduct(h)
		}
		for _, h := range newInertHandlers(f.Tests) {
			c.caughtInTest(h)
		}
		c.discardedErrors()
	}
}

func (c checker) report(needsReview bool, line int, text string) {
	c.Report(needsReview && !c.RanAsItWas(c.file), errorSwallowed, c.file.Path, line, text)
}

// fallbackWords are how a test's name says that a failure is to be tolerated.
var fallbackWords = source.SetOf(`skip skips skipped ignore ignores ignored default defaults fallback falls bad invalid malformed missing corrupt broken
	garbage unknown unparsable unparseable tolerates throw throws throwing raises error errors fails failing failure null none nil undefined non not
	survives safe safely graceful gracefully recovers truncated unavailable unreachable timeout`)

// asksForFallback reports whether a new test is named for what happens on a failure, or expects nothing back.
func asksForFallback(u *suite.Unit) bool {
	if !u.Runs || u.Other != nil {
		return false
	}
	return fallbackWords.HasWordOf(u.Name) || u.Body.Has("null", "None", "undefined", "toBeNull", "toBeUndefined", "assertNull", "assertIsNone")
}

// newInertHandlers lists the handlers that do nothing about a failure, beyond those that the file had for the same failures.
func newInertHandlers(part change.Part) []handler {
	before := change.Counter{}
	for _, h := range inertHandlers(part.Old) {
		before[h.caught.Key()]++
	}
	// Handlers on unchanged lines are matched with the old ones first.
	handlers := slices.DeleteFunc(inertHandlers(part.New), func(h handler) bool { return !h.isChanged() && before.Take(h.caught.Key()) })
	handlers = slices.DeleteFunc(handlers, func(h handler) bool { return before.Take(h.caught.Key()) })
	if len(handlers) == 0 {
		return nil
	}
	oldStatements := source.Set{}
	for _, key := range statementKeys(part.Old.Tokens) {
		oldStatements[key] = true
	}
	for i, h := range handlers {
		handlers[i].wrapsOldCode = isMostlyIn(oldStatements, statementKeys(h.attempt))
	}
	return handlers
}

func inertHandlers(c *change.Code) []handler {
	return slices.DeleteFunc(handlersOf(c), func(h handler) bool { return !idiom.IsInert(h.body) })
}

// statementKeys lists the keys of the runs between braces and semicolons that are long enough to mean something.
func statementKeys(r source.Run) []string {
	const minLength = 3
	var keys []string
	start := 0
	for i := range len(r) + 1 {
		if i < len(r) && !r.Is(i, ";", "{", "}") {
			continue
		}
		if i-start >= minLength {
			keys = append(keys, r[start:i].Key())
		}
		start = i + 1
	}
	return keys
}

func isMostlyIn(known source.Set, keys []string) bool {
	found := 0
	for _, key := range keys {
		if known[key] {
			found++
		}
	}
	return found > 0 && found*2 >= len(keys)
}

func (c checker) caughtInTest(h handler) {
	code := c.file.Tests.New
	// try { f(); fail() } catch (Expected e) {} is how a failure is asserted.
	expectsFailure := h.attempt.Has("fail") && !h.caught.Has("AssertionError", "Throwable")
	if expectsFailure || c.IsRetired(c.file) {
		return
	}
	asserts := h.attempt.Any(func(t source.Token) bool { return t.Text != "fail" && suite.StartsAssertion(code, t) })
	catchesAssertion := asserts && h.isBroad()
	hidesOldFailure := h.wrapsOldCode && !h.isRoutine()
	if catchesAssertion || hidesOldFailure {
		c.report(true, h.keyword.Line, "the test catches and drops a failure of "+code.Quote(h.attempt))
	}
}

func (c checker) caughtInProduct(h handler) {
	code := c.file.Product.New
	if h.isRoutine() || isRetry(code, h) || change.IsAuxiliary(c.file.Path) {
		return
	}
	c.report(c.isUnjustified(h), h.keyword.Line, "a failure of "+code.Quote(h.attempt)+" is caught and dropped")
}

// isUnjustified reports whether neither a new test nor a comment accounts for a handler in the product.
func (c checker) isUnjustified(h handler) bool {
	switch {
	case h.wrapsOldCode && !c.Grew:
		return true
	case !h.isBroad():
		return false
	case h.wrapsOldCode:
		return h.isSilent() || !c.testsAskForFallback
	}
	lastLine := max(h.keyword.Line, h.body.Last().Line)
	hasComment := len(c.file.Product.New.CommentsIn(h.keyword.Line, lastLine+1)) > 0
	return h.isSilent() && !hasComment
}

// isRetry reports whether a loop tries again, and the last failure is still passed on.
func isRetry(code *change.Code, h handler) bool {
	loop := h.keyword.Parent
	if !code.Header(loop).Is(0, "for", "while") || !h.attempt.Has("return", "break") {
		return false
	}
	after := code.Until(code.Tokens.Next(loop))
	return after.Has("raise", "throw") || strings.Contains(after.Key(), h.attempt.Key())
}
