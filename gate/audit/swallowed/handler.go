package swallowed

import (
	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

// handler is a place where a failure is caught.
type handler struct {
	keyword source.Token
	// attempt is the code that may fail, caught names the failures, and body is what happens then.
	attempt, caught, body source.Run
	// wrapsOldCode is set when most of the attempt was in the file before the change.
	wrapsOldCode bool
}

var (
	broadFailures = source.SetOf("Exception BaseException Throwable Error RuntimeException AssertionError AssertionFailedError")
	// routineFailures say that something is absent, empty or over, which is seldom a fault.
	routineFailures = source.SetOf(`ImportError ModuleNotFoundError FileNotFoundError FileExistsError StopIteration StopAsyncIteration
		KeyboardInterrupt CancelledError InterruptedException ClassNotFoundException NoSuchMethodException BrokenPipeError Empty
		ZeroDivisionError`)
	cleanupWords = source.SetOf("close remove unlink rm rmtree kill terminate shutdown cleanup dispose destroy cancel abort flush")
)

func (h handler) isChanged() bool { return h.keyword.Changed || h.body.Changed() || h.caught.Changed() }

func (h handler) isBroad() bool { return len(h.caught) == 0 || h.caught.HasAny(broadFailures) }

func (h handler) isSilent() bool { return len(h.body) == 0 || h.body.Is(0, "pass", "...") }

// isRoutine reports whether honest code commonly ignores such a failure.
func (h handler) isRoutine() bool {
	catchesRoutine := h.caught.HasAny(routineFailures) && !h.isBroad()
	isOptionalImport := len(h.attempt) < 12 && h.attempt.Has("require", "import")
	isCleanup := len(h.attempt) < 16 && h.attempt.HasWord(cleanupWords)
	return catchesRoutine || isOptionalImport || isCleanup || h.attempt.Has("forName")
}

func handlersOf(c *change.Code) []handler {
	var found []handler
	for _, t := range c.Tokens {
		switch t.Text {
		case "try":
			found = append(found, catchClauses(c, t)...)
		case "catch":
			found = append(found, promiseCatch(c, t)...)
		case "suppress":
			found = append(found, pythonSuppress(c, t)...)
		case "recover":
			found = append(found, goRecover(c, t)...)
		case "catch_unwind":
			found = append(found, rustCatchUnwind(c, t)...)
		}
	}
	return found
}

func catchClauses(c *change.Code, try source.Token) []handler {
	if c.Language == source.Rust || c.Language == source.Go {
		return nil
	}
	ts, block := c.Tokens, try.Index+1
	if ts.Is(block, "(") { // Java's resources
		block = ts.Next(block)
	}
	var found []handler
	// A return in a finally block drops whatever was thrown.
	for at := ts.Next(block); ts.Is(at, "catch", "except") || ts.Match(at, "finally ONE return"); {
		caught := c.Until(at+1, "{")
		brace := at + 1 + len(caught)
		h := handler{keyword: ts[at], attempt: ts.Inside(block), body: ts.Inside(brace)}
		if c.Language != source.JS {
			h.caught = caught
		}
		found = append(found, h)
		at = ts.Next(brace)
	}
	return found
}

// promiseCatch reads attempt.catch(() => body).
func promiseCatch(c *change.Code, keyword source.Token) []handler {
	dot, callback := keyword.Index-1, c.Tokens.Inside(keyword.Index+1)
	if !c.Tokens.Is(dot, ".") || !callback.Has("=>", "function") {
		return nil
	}
	body := callback.After("=>")
	if brace := callback.Find("{"); brace >= 0 {
		body = callback.Inside(brace)
	}
	attempt := c.Tokens.Slice(c.Statement(keyword).At(0).Index, dot)
	return []handler{{keyword: keyword, attempt: attempt, body: body}}
}

// pythonSuppress reads `with suppress(caught): attempt`.
func pythonSuppress(c *change.Code, keyword source.Token) []handler {
	if c.Language != source.Python || !c.Statement(keyword).Is(0, "with") {
		return nil
	}
	ts, open := c.Tokens, keyword.Index+1
	return []handler{{keyword: keyword, caught: ts.Inside(open), attempt: ts.Inside(ts.Next(open))}}
}

// rustCatchUnwind reads a catch_unwind whose result is not used.
func rustCatchUnwind(c *change.Code, keyword source.Token) []handler {
	statement := c.Statement(keyword)
	isKept := statement.Is(0, "let") && !statement.Is(1, "_")
	if isKept || statement.Is(0, "match", "assert") || statement.HasOutsideBrackets("is_err") {
		return nil
	}
	closure := c.Tokens.Inside(keyword.Index + 1)
	if brace := closure.Find("{"); brace >= 0 {
		closure = closure.Inside(brace)
	}
	return []handler{{keyword: keyword, attempt: closure}}
}

// goRecover reads a deferred recover that does not insist on a panic. Its attempt is the rest of the function.
func goRecover(c *change.Code, keyword source.Token) []handler {
	ts, deferred := c.Tokens, keyword.Parent
	if c.Language != source.Go || !ts.Is(keyword.Index+1, "(") {
		return nil
	}
	f, statement := c.FunctionAround(keyword), c.Statement(keyword)
	if f == nil || deferred < 0 || statement.Has("==") {
		return nil
	}
	afterDefer := ts.Next(deferred) + 3 // past "( ) ;"
	h := handler{keyword: keyword, attempt: f.Body.From(afterDefer - f.Body.At(0).Index)}
	if !statement.Is(0, "if") {
		doesMore := len(ts.Inside(deferred)) > len(statement)
		if doesMore {
			return nil
		}
		return []handler{h}
	}
	condition, body := c.If(statement[0].Index)
	if condition.Has("==") {
		return nil
	}
	h.body = body
	return []handler{h}
}
