package swallowed

import (
	"slices"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/source"
)

// errorUse is what Go or Rust code does with the error that a call returns.
type errorUse int

const (
	unknown errorUse = iota // or the call returns none
	passedOn
	discarded
)

// call is a call whose error is passed on or discarded.
type call struct {
	tokens source.Run
	use    errorUse
}

// discardedErrors finds a call whose error was passed on before and is now discarded.
func (c checker) discardedErrors() {
	product, tests := c.file.Product, c.file.Tests
	for _, call := range newlyDiscarded(product) {
		// A fallback may be what a new test asks for. A blank in the error's place is no fallback.
		c.reportDiscarded(assignsToBlank(product.New.Statement(call[0])) || !c.testsAskForFallback, product.New, call)
	}
	for _, call := range newlyDiscarded(tests) {
		if !c.IsRetired(c.file) {
			c.reportDiscarded(true, tests.New, call)
		}
	}
}

func (c checker) reportDiscarded(needsReview bool, code *change.Code, call source.Run) {
	c.report(needsReview, call.Line(), "the error of "+code.Quote(call)+" was passed on before, and is now dropped")
}

func assignsToBlank(statement source.Run) bool { return statement.Is(statement.Find("=", ":=")-1, "_") }

func newlyDiscarded(part change.Part) []source.Run {
	returnsErrors := part.New.Language == source.Go || part.New.Language == source.Rust
	if len(part.Old.Tokens) == 0 || !returnsErrors {
		return nil
	}
	before := map[errorUse]change.Counter{passedOn: {}, discarded: {}}
	for _, old := range fallibleCalls(part.Old) {
		before[old.use][old.tokens.Key()]++
	}
	var candidates []source.Run
	for _, now := range fallibleCalls(part.New) {
		isAsBefore := before[now.use].Take(now.tokens.Key())
		if now.use == discarded && !isAsBefore {
			candidates = append(candidates, now.tokens)
		}
	}
	return slices.DeleteFunc(candidates, func(call source.Run) bool { return !before[passedOn].Take(call.Key()) })
}

func fallibleCalls(c *change.Code) []call {
	var calls []call
	ts := c.Tokens
	for open, t := range ts {
		if t.Text != "(" || t.Parent < 0 {
			continue
		}
		isCall := ts.Match(open-1, "NAME/>") && !source.IsCallLikeKeyword(ts.Text(open-1))
		if !isCall {
			continue
		}
		use := unknown
		switch c.Language {
		case source.Go:
			use = goErrorUse(c, open)
		case source.Rust:
			use = rustErrorUse(c, open)
		}
		if use != unknown {
			calls = append(calls, call{ts[calleeStart(ts, open):ts.Next(open)], use})
		}
	}
	return calls
}

// calleeStart returns the index of the called function's name, which in parse::<T>(…) is not next to the parenthesis.
func calleeStart(ts source.Run, open int) int {
	name := open - 1
	for name > max(0, open-source.MaxGap) && !ts.Match(name, "NAME (/::") {
		name--
	}
	return name
}

func goErrorUse(c *change.Code, open int) errorUse {
	ts, end := c.Tokens, c.Tokens.Next(open)
	endsStatement := ts.Is(end, ";", "}") && ts.Is(ts[open].Parent, "{")
	if !endsStatement {
		return unknown
	}
	statement := c.Statement(ts[open])
	assign := statement.Find("=", ":=")
	switch {
	case assign < 0 && statement.Is(0, "return"):
		return passedOn
	case assignsToBlank(statement):
		return discarded
	case !statement.Is(assign-1, "err"):
		return unknown
	}
	check := end + 1
	if statement.Is(0, "if") {
		check = statement[0].Index
	}
	if ts.Is(check, "_") || ignoresGoError(c, check) {
		return discarded
	}
	return passedOn
}

// ignoresGoError recognizes an `if err != nil` at i that carries on as though all were well.
func ignoresGoError(c *change.Code, i int) bool {
	if !c.Tokens.Is(i, "if") {
		return false
	}
	condition, body := c.If(i)
	signalsFailure := body.Has("Fatal", "Fatalf", "false") || body.EndsWith("return")
	return condition.EndsWith("err != ONE") && idiom.IsInert(body) && !signalsFailure
}

var ignoredErrArm = source.NewPattern("Err ( _ ) => continue/0", "Err ( _ ) => {/( }/)")

func rustErrorUse(c *change.Code, open int) errorUse {
	ts, end := c.Tokens, c.Tokens.Next(open)
	switch {
	case ts.Is(end, "?", "?.", ")"), ts.Match(end, ". unwrap/expect/map_err/context/with_context"):
		return passedOn
	case ts.Match(end, ". ok/unwrap_or_default/unwrap_or"):
		if !ts.Match(end+2, "ANY ?/?.") {
			return discarded
		}
	case ts.Is(end, "{"):
		isIfLetOk := c.Statement(ts[open]).Is(2, "Ok") && !ts.Match(end, "ANY else")
		if isIfLetOk || ignoredErrArm.In(ts.Inside(end)) {
			return discarded
		}
	case ts.Is(end, ";", "}") && c.Statement(ts[open]).StartsWith("let _"):
		return discarded
	case ts.Is(end, "}"):
		return passedOn
	}
	return unknown
}
