package strength

import (
	"unicode/utf8"

	"loopgate/gate/source"
)

// scope is a function, by the indexes of its tokens.
type scope struct {
	first, body, last int
	// result is the declared type of what it returns, or "" if that is not known.
	result string
}

// constructor stands for the result of a Java constructor, whose assignments cannot go.
const constructor = "new"

// inHeader reports whether token i comes before the body of the innermost function.
func (r *tokenReader) inHeader(i int) bool { return r.inFunction() && i < r.innermost().body }

func (r *tokenReader) inFunction() bool { return len(r.open) > 0 }

// innermost returns the function around the present token, or the zero scope.
func (r *tokenReader) innermost() scope {
	if !r.inFunction() {
		return scope{}
	}
	return r.open[len(r.open)-1]
}

// enter notes a function. One that returns nothing gets a mutant that skips its body.
func (r *tokenReader) enter(s scope) {
	if s.last < s.body || s.last >= len(r.Tokens) {
		return
	}
	r.open = append(r.open, s)
	r.functions = append(r.functions, function{r.span(s.first, s.last), r.Tokens.At(s.body).Offset})
	hasStatements := r.is(s.body, "{") && s.last > s.body+1
	if hasStatements && r.mayReturnNothing(s) {
		leave := "if (1 > 0) { return; } "
		if r.dialect == typeScript {
			leave = "if (1 > 0) { return undefined as any; } "
		}
		r.wrap(r.span(s.body+1, s.last-1), leave, "", lastResort, skipped)
	}
}

func (r *tokenReader) mayReturnNothing(s scope) bool {
	switch {
	case s.result == "void":
		return true
	case r.dialect.isJS():
		return !r.is(s.first, "constructor")
	}
	return r.dialect == rust && r.is(s.first, "fn") && s.result == ""
}

// findFunction enters the function that token i announces, if it does.
func (r *tokenReader) findFunction(i int) {
	switch {
	case r.inHeader(i) || r.dialect == hashed:
	case r.dialect == python:
		r.findPythonFunction(i)
	case r.dialect == rust:
		r.findRustFunction(i)
	case r.Tokens.Match(i, "=>/-> {"):
		r.enter(scope{first: r.GroupStart(i - 1), body: i + 1, last: r.GroupEnd(i + 1)})
	case r.is(i, "=>") && r.dialect.isJS():
		r.shortArrow(i)
	case r.is(i, "("):
		r.findMethod(i)
	}
}

func (r *tokenReader) findPythonFunction(i int) {
	switch {
	case r.is(i, "def"):
		colon := r.find(i, ":")
		r.enter(scope{first: i, body: colon, last: r.blockEnd(i), result: r.at(colon - 1)})
	case r.is(i, "lambda") && r.parent(i) < 0:
		colon := r.find(i, ":")
		if last := r.until(colon+1, ","); last > colon {
			r.enter(scope{first: i, body: colon, last: last})
			r.changeValue(r.span(colon+1, last), "")
		}
	}
}

// findMethod recognises a function by its parameters, which a body follows with at most a type between.
func (r *tokenReader) findMethod(open int) {
	name, after := open-1, r.GroupEnd(open)+1
	mayBeNamed := r.isName(name) || r.is(name, "function", ">", "delete")
	isStatement := r.is(name, "foreach", "using", "lock", "synchronized", "when")
	leadsToBody := r.is(after, "{", ":", "->", "throws", "const", "noexcept", "override", "async")
	if !mayBeNamed || isStatement || !leadsToBody {
		return
	}
	body := r.find(after, "{", "=", "=>", "?")
	for r.Tokens.Match(body-1, ":/</|/& {") { // an object type
		body = r.find(r.GroupEnd(body)+1, "{", "=", "=>")
	}
	isCall := r.is(r.chainStart(name)-1, "new", "case", "?", "extends")
	if !r.is(body, "{") || isCall {
		return
	}
	s := scope{first: name, body: body, last: r.GroupEnd(body)}
	switch {
	case r.is(after, ":", "->"):
		s.result = r.join(after+1, body-1)
	case r.dialect == java && r.is(name-1, "public", "private", "protected", "}", ";", "{"):
		s.result = constructor
	case !r.dialect.isJS():
		s.result = r.at(name - 1)
	}
	r.enter(s)
}

// shortArrow reads an arrow function whose body is an expression.
func (r *tokenReader) shortArrow(arrow int) {
	first, last := arrow+1, r.expressionEnd(arrow+1)
	if last < first || r.startsType(first) {
		return
	}
	parameters := r.GroupStart(arrow - 1)
	r.enter(scope{first: parameters, body: arrow, last: last})
	// What a callback returns is often thrown away, so only a named arrow's value is worth changing.
	isCallback := r.isInside(arrow, "(") || r.is(r.parent(arrow)-1, "=")
	givesMarkup := r.is(first, "<")
	isProperty := r.is(parameters-1, ":")
	isVariable := !isCallback && !givesMarkup
	if isProperty || isVariable {
		r.changeValue(r.span(first, last), "")
	} else {
		r.replace(r.span(first, last), "void 0", lastResort, skipped)
	}
}

// expressionEnd returns the last token before a comma, or before a colon that belongs to no `?`.
func (r *tokenReader) expressionEnd(first int) int {
	last := r.until(first, ",", ":")
	for open := r.conditionals(first, last); open > 0 && r.is(last+1, ":"); {
		first = last + 2
		last = r.until(first, ",", ":")
		open += r.conditionals(first, last) - 1
	}
	return last
}

// startsType reports whether an arrow's result is a type of TypeScript, so that the arrow is part of a type too.
func (r *tokenReader) startsType(i int) bool {
	if r.dialect != typeScript {
		return false
	}
	isCapitalized := source.IsCapitalized(r.at(i)) || r.at(i)[0] >= utf8.RuneSelf
	isTypeName := isCapitalized && !r.is(i+1, ".", "(")
	return isTypeName || r.is(i, "void", "string", "number", "boolean", "any", "unknown", "never")
}

// conditionals counts the `?` from first to last that are in no bracket.
func (r *tokenReader) conditionals(first, last int) int {
	count := 0
	for i := first; i <= last; i = r.GroupEnd(i) + 1 {
		if r.is(i, "?") {
			count++
		}
	}
	return count
}
