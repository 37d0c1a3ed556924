package audit

import (
	"slices"

	"loopgate/gate/source"
)

// call is a call whose error, in Go or Rust, is either passed on or dropped.
type call struct {
	tokens tokens
	drops  bool
}

var rustDefaults = setOf("ok unwrap_or_default unwrap_or")

// discardedResults finds a call whose error was passed on before and is now dropped.
func (a *audit) discardedResults(f *file, part versions, wanted bool) {
	if len(part.old.tokens) == 0 || part.new.lang != source.Go && part.new.lang != source.Rust {
		return
	}
	passedOn, droppedBefore := bag{}, bag{}
	for _, old := range part.old.fallibleCalls() {
		if old.drops {
			droppedBefore[old.tokens.key()]++
		} else {
			passedOn[old.tokens.key()]++
		}
	}
	calls := slices.DeleteFunc(part.new.fallibleCalls(), func(now call) bool {
		if !now.drops {
			passedOn.take(now.tokens.key())
		}
		return !now.drops || droppedBefore.take(now.tokens.key())
	})
	for _, now := range calls {
		if passedOn.take(now.tokens.key()) && (part != f.tests || !a.retired(f)) {
			// A fallback may be what a new test asks for. A blank in the error's place is none.
			statement := part.new.statement(now.tokens[0])
			blank := statement.is(statement.find("=", ":=")-1, "_")
			a.report(blank || !wanted || part == f.tests, errorSwallowed, f.Path, now.tokens.line(), "the error of "+part.new.show(now.tokens)+" was passed on before, and is now dropped")
		}
	}
}

func (c *code) fallibleCalls() []call {
	var calls []call
	for i, t := range c.tokens {
		if t.text != "(" || !c.tokens.at(i-1).isName() && !c.tokens.is(i-1, ">") || t.up < 0 || notFunctions[c.tokens[i-1].text] {
			continue
		}
		handled, drops := c.goOutcome(i)
		if c.lang == source.Rust {
			handled, drops = c.rustOutcome(i)
		}
		if handled || drops {
			name := i - 1
			for name > max(0, i-maxGap) && (!c.tokens[name].isName() || !c.tokens.is(name+1, "(", "::")) { // parse::<T>(…)
				name--
			}
			calls = append(calls, call{c.tokens[name:c.tokens.next(i)], drops})
		}
	}
	return calls
}

func (c *code) goOutcome(open int) (handled, drops bool) {
	ts, end := c.tokens, c.tokens.next(open)
	if c.lang != source.Go || !ts.is(end, ";", "}") || ts[ts[open].up].text != "{" {
		return false, false
	}
	statement := c.statement(ts[open])
	assign := statement.find("=", ":=")
	switch {
	case assign < 0:
		return statement.is(0, "return"), false
	case statement.is(assign-1, "_"):
		return false, true
	case !statement.is(assign-1, "err"):
		return false, false
	}
	test := end + 1
	if statement.is(0, "if") {
		test = int(statement[0].index)
	}
	if !ts.is(test, "if") {
		return !ts.is(test, "_"), ts.is(test, "_")
	}
	condition, body := c.branch(test)
	drops = condition.is(len(condition)-2, "!=") && condition.is(len(condition)-3, "err") &&
		(handler{body: body}).drops() && !body.has("Fatal", "Fatalf", "false") && !body.is(len(body)-1, "return")
	return !drops, drops
}

func (c *code) rustOutcome(open int) (handled, drops bool) {
	ts, end := c.tokens, c.tokens.next(open)
	switch {
	case ts.is(end, "?", "?."), ts.is(end, ".") && ts.is(end+1, "unwrap", "expect", "map_err", "context", "with_context"):
		return true, false
	case ts.is(end, ".") && rustDefaults[ts.text(end+1)]:
		return false, !ts.is(ts.next(end+2), "?", "?.")
	case ts.is(end, "{"):
		return false, c.statement(ts[open]).is(2, "Ok") && !ts.is(ts.next(end), "else") || ignoredArm.in(ts.inside(end))
	case !ts.is(end, ";", "}"):
		return ts.is(end, ")"), false
	}
	statement := c.statement(ts[open])
	drops = statement.is(0, "let") && statement.is(1, "_")
	return !drops && ts.is(end, "}"), drops
}

var ignoredArm = phrasesOf("Err ( _ ) => continue/0", "Err ( _ ) => {/( }/)")
