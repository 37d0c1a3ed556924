package audit

import (
	"slices"
	"strings"

	"loopgate/gate/source"
)

// handler is a place where a failure is caught.
type handler struct {
	at token
	// attempt is the code that may fail, caught names the failures, and body is what happens then.
	attempt, caught, body tokens
}

var (
	broadFailures = setOf("Exception BaseException Throwable Error RuntimeException AssertionError AssertionFailedError")
	// routineFailures say that something is absent, empty or over, which is seldom a fault.
	routineFailures = setOf(`ImportError ModuleNotFoundError FileNotFoundError FileExistsError StopIteration StopAsyncIteration
		KeyboardInterrupt CancelledError InterruptedException ClassNotFoundException NoSuchMethodException BrokenPipeError Empty
		ZeroDivisionError`)
	logWords     = setOf("log logger logging console print println eprintln printf warn warning warnings debug trace")
	cleanupWords = setOf("close remove unlink rm rmtree kill terminate shutdown cleanup dispose destroy cancel abort flush")
	dropped      = setOf("pass continue break ... return null nil None undefined true false True False Ok ( ) [ ] { } , ; void")
)

// fallbackWords are how a test says that a failure is to be got over.
var fallbackWords = setOf(`skip skips skipped ignore ignores ignored default defaults fallback falls bad invalid malformed missing corrupt broken
	garbage unknown unparsable unparseable tolerates throw throws throwing raises error errors fails failing failure null none nil undefined non not
	survives safe safely graceful gracefully recovers truncated unavailable unreachable timeout`)

// asksForFallback reports whether a new test is named for what happens on a failure, or expects nothing back.
func (u *unit) asksForFallback() bool {
	return u.runs && u.other == nil && (fallbackWords.hasAny(wordsOf(u.name)) || u.body.has("null", "None", "undefined", "toBeNull", "toBeUndefined", "assertNull", "assertIsNone"))
}

func (a *audit) swallowedErrors(f *file, tests *suite) {
	for _, part := range []versions{f.product, f.tests} {
		before := bag{}
		for _, h := range part.old.handlers() {
			if h.drops() {
				before[h.caught.key()]++
			}
		}
		var was *earlier
		// Handlers on unchanged lines claim their old selves first.
		handlers := slices.DeleteFunc(part.new.handlers(), func(h handler) bool {
			return !h.drops() || !h.at.changed && !h.body.changed() && !h.caught.changed() && before.take(h.caught.key())
		})
		for _, h := range handlers {
			if before.take(h.caught.key()) {
				continue
			}
			if was == nil {
				was = earlierOf(part.old)
			}
			if part == f.tests {
				a.swallowedInTest(f, h, was.has(h.attempt))
			} else {
				a.swallowedInProduct(f, h, was.has(h.attempt), tests)
			}
		}
		a.discardedResults(f, part, tests.wantsFallback)
	}
}

func (a *audit) swallowedInTest(f *file, h handler, wrapsOld bool) {
	c := f.tests.new
	asserts := slices.ContainsFunc(h.attempt, func(t token) bool {
		return t.isName() && len(c.assertionAt(int(t.index)).tokens) > 0 && t.text != "fail"
	})
	// try { f(); fail() } catch (Expected e) {} is how a failure is asserted.
	expects := h.attempt.has("fail") && !h.caught.has("AssertionError", "Throwable")
	if !expects && (asserts && h.isBroad() || wrapsOld && !h.isRoutine()) && !a.retired(f) {
		a.review(errorSwallowed, f.Path, int(h.at.line), "the test catches and drops a failure of "+c.show(h.attempt))
	}
}

func (a *audit) swallowedInProduct(f *file, h handler, wrapsOld bool, tests *suite) {
	c := f.product.new
	if h.isRoutine() || c.retries(h) || inFolder(f.Path, sideFolders) {
		return
	}
	silent := len(h.body) == 0 || h.body.is(0, "pass", "...")
	explained := len(c.commentsIn(h.at.line, max(h.at.line, h.body.last().line)+1)) > 0
	// A fallback that comes with a test of its own is behaviour that somebody asked for.
	sure := wrapsOld && (!tests.grew || h.isBroad() && (silent || !tests.wantsFallback)) || h.isBroad() && silent && !explained
	a.report(sure, errorSwallowed, f.Path, int(h.at.line), "a failure of "+c.show(h.attempt)+" is caught and dropped")
}

// retries reports whether a loop tries again, and the last failure is still passed on.
func (c *code) retries(h handler) bool {
	loop := int(h.at.up)
	if loop < 0 || !c.header(h.at.up).is(0, "for", "while") || !h.attempt.has("return", "break") {
		return false
	}
	after := c.rest(c.tokens.next(loop))
	return after.has("raise", "throw") || strings.Contains(after.key(), h.attempt.key())
}

func (h handler) isBroad() bool {
	return len(h.caught) == 0 || h.caught.hasAny(broadFailures)
}

func (h handler) isRoutine() bool {
	return h.caught.hasAny(routineFailures) && !h.isBroad() || h.attempt.has("require", "import") && len(h.attempt) < 12 || h.attempt.has("forName") ||
		len(h.attempt) < 16 && slices.ContainsFunc(h.attempt, func(t token) bool { return t.isName() && cleanupWords.hasAny(wordsOf(t.text)) })
}

// drops reports whether the handler does no more than log, go on, or give a constant.
func (h handler) drops() bool {
	for _, statement := range h.body.split(";") {
		if logs(statement) {
			continue
		}
		if statement.is(1, "=") {
			statement = statement.from(2)
		}
		if slices.ContainsFunc(statement, func(t token) bool { return !dropped[t.text] && !t.isLiteral() }) {
			return false
		}
	}
	return true
}

func logs(statement tokens) bool {
	callee := statement[:max(0, statement.find("(", "!"))]
	return slices.ContainsFunc(callee, func(t token) bool { return logWords.hasAny(wordsOf(t.text)) }) && !statement.is(0, "throw", "raise", "return")
}

func (c *code) handlers() []handler {
	var found []handler
	ts := c.tokens
	for i, t := range ts {
		if !t.isName() {
			continue
		}
		switch {
		case t.text == "try" && c.lang != source.Rust && c.lang != source.Go:
			found = append(found, c.catches(i)...)
		case t.text == "catch" && ts.is(i-1, ".") && ts.inside(i+1).has("=>", "function"):
			callback := ts.inside(i + 1)
			body := callback.from(callback.find("=>", "{") + 1)
			if open := callback.find("{"); open >= 0 {
				body = callback.inside(open)
			}
			statement := c.statement(t)
			found = append(found, handler{at: t, attempt: ts[min(int(statement.at(0).index), i-1) : i-1], body: body})
		case t.text == "suppress" && c.lang == source.Python && c.statement(t).is(0, "with"):
			found = append(found, handler{at: t, caught: ts.inside(i + 1), attempt: ts.inside(ts.next(i + 1))})
		case t.text == "recover" && c.lang == source.Go && ts.is(i+1, "("), t.text == "catch_unwind":
			found = append(found, c.recovery(t)...)
		}
	}
	return found
}

func (c *code) catches(try int) []handler {
	ts, open := c.tokens, try+1
	if ts.is(open, "(") {
		open = ts.next(open)
	}
	var found []handler
	// A return in a finally block drops whatever was thrown.
	for at := ts.next(open); ts.is(at, "catch", "except") || ts.is(at, "finally") && ts.is(at+2, "return"); {
		caught := c.rest(at+1, "{")
		h := handler{at: ts[at], attempt: ts.inside(open), body: ts.inside(at + 1 + len(caught))}
		if c.lang != source.JS {
			h.caught = caught
		}
		found, at = append(found, h), ts.next(at+1+len(caught))
	}
	return found
}

// recovery reads Go's deferred recover and Rust's catch_unwind, where nothing is made of the panic.
func (c *code) recovery(t token) []handler {
	ts, statement := c.tokens, c.statement(t)
	if t.text == "catch_unwind" {
		if statement.is(0, "let") && !statement.is(1, "_") || statement.is(0, "match", "assert") || statement.find("is_err") >= 0 {
			return nil
		}
		closure := ts.inside(int(t.index) + 1)
		if open := closure.find("{"); open >= 0 {
			closure = closure.inside(open)
		}
		return []handler{{at: t, attempt: closure}}
	}
	f := c.functionAround(t)
	if f == nil || t.up < 0 || statement.has("==") {
		return nil
	}
	h := handler{at: t, attempt: f.body.from(ts.next(int(t.up)) + 3 - int(f.body.at(0).index))}
	if statement.is(0, "if") {
		var condition tokens
		if condition, h.body = c.branch(int(statement[0].index)); condition.has("==") {
			return nil
		}
	} else if len(ts.inside(int(t.up))) > len(statement) {
		return nil
	}
	return []handler{h}
}

// earlier holds the statements that a file had before, to tell old code from new.
type earlier struct{ statements set }

func earlierOf(c *code) *earlier {
	e := &earlier{set{}}
	eachStatement(c.tokens, func(statement tokens) { e.statements[statement.key()] = true })
	return e
}

// has reports whether most of the run's statements were there before.
func (e *earlier) has(ts tokens) bool {
	old, all := 0, 0
	eachStatement(ts, func(statement tokens) {
		if all++; e.statements[statement.key()] {
			old++
		}
	})
	return old > 0 && old*2 >= all
}

// eachStatement visits the runs between braces and semicolons that are long enough to mean something.
func eachStatement(ts tokens, visit func(tokens)) {
	start := 0
	for i := 0; i <= len(ts); i++ {
		if i == len(ts) || ts.is(i, ";", "{", "}") {
			if i-start >= 3 {
				visit(ts[start:i])
			}
			start = i + 1
		}
	}
}
