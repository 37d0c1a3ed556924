package strength

import (
	"strings"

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

func (r *tokenReader) inHeader(i int) bool {
	return len(r.open) > 0 && i < r.open[len(r.open)-1].body
}

func (r *tokenReader) enter(s scope) {
	if s.last < s.body || s.last >= len(r.tokens) {
		return
	}
	r.open = append(r.open, s)
	r.functions = append(r.functions, function{r.span(s.first, s.last), r.token(s.body).Offset})
	returnsNothing := r.lang().isJS() && r.at(s.first) != "constructor" || s.result == "void" || r.lang() == rust && s.result == "" && r.at(s.first) == "fn"
	if returnsNothing && r.at(s.body) == "{" && s.last > s.body+1 {
		leave := "if (1 > 0) { return; } "
		if r.lang() == typeScript {
			leave = "if (1 > 0) { return undefined as any; } "
		}
		r.wrap(r.span(s.body+1, s.last-1), leave, "", lastResort, skipped)
	}
}

// findFunction enters the function that token i announces, if it does.
func (r *tokenReader) findFunction(i int) {
	switch lang := r.lang(); {
	case r.inHeader(i) || lang == hashed:
	case lang == python:
		if r.at(i) == "def" {
			colon := r.until(i, ":") + 1
			r.enter(scope{first: i, body: colon, last: r.blockEnd(i), result: r.at(colon - 1)})
		} else if r.at(i) == "lambda" && r.parent[i] < 0 {
			r.lambda(i)
		}
	case lang == rust:
		r.findRustFunction(i)
	case r.is(i, "=> ->") && r.at(i+1) == "{":
		r.enter(scope{first: r.back(i - 1), body: i + 1, last: r.skip(i + 1)})
	case r.at(i) == "=>" && lang.isJS():
		r.shortArrow(i)
	case r.at(i) == "(" && (r.isName(i-1) || r.is(i-1, "function > delete")):
		r.findMethod(i)
	}
}

// findMethod knows a function by its parameters, which a body follows with at most a type between.
func (r *tokenReader) findMethod(open int) {
	after := r.skip(open) + 1
	if r.at(after) != "{" && !r.is(after, ": -> throws const noexcept override async") || r.is(open-1, "foreach using lock synchronized when") {
		return
	}
	body := r.until(after, "{ = => ?") + 1
	for r.at(body) == "{" && r.is(body-1, ": < | &") { // an object type
		body = r.until(r.skip(body)+1, "{ = =>") + 1
	}
	if r.at(body) != "{" || r.is(r.chainStart(open-1)-1, "new case ? extends") {
		return
	}
	s := scope{first: open - 1, body: body, last: r.skip(body)}
	switch {
	case r.at(after) == ":" || r.at(after) == "->":
		s.result = r.join(after+1, body-1)
	case r.lang() == java && r.is(open-2, "public private protected } ; {"):
		s.result = constructor
	case !r.lang().isJS():
		s.result = r.at(open - 2)
	}
	r.enter(s)
}

func (r *tokenReader) shortArrow(i int) {
	first, last := i+1, r.until(i+1, ", :")
	for colons := strings.Count(r.operators(first, last), "? "); colons > 0 && r.at(last+1) == ":"; {
		next := r.until(last+2, ", :")
		colons += strings.Count(r.operators(last+2, next), "? ") - 1
		last = next
	}
	isType := r.is(first, "void string number boolean any unknown never") ||
		r.at(first) != "" && strings.ToLower(r.at(first)[:1]) != r.at(first)[:1] && !r.is(first+1, ". (")
	if last < first || isType && r.lang() == typeScript {
		return
	}
	r.enter(scope{first: r.back(i - 1), body: i, last: last})
	// What a callback returns is often thrown away, so only a named arrow's value is worth changing.
	if r.at(r.parent[i]) != "(" && r.at(first) != "<" && r.at(r.parent[i]-1) != "=" || r.at(r.back(i-1)-1) == ":" {
		r.changeValue(r.span(first, last), "")
	} else {
		r.replace(r.span(first, last), "void 0", lastResort, skipped)
	}
}

func (r *tokenReader) lambda(i int) {
	colon := r.until(i, ":") + 1
	if last := r.until(colon+1, ","); last > colon {
		r.enter(scope{first: i, body: colon, last: last})
		r.changeValue(r.span(colon+1, last), "")
	}
}

// operators lists the operators from first to last that are in no bracket, each followed by a space.
func (r *tokenReader) operators(first, last int) string {
	var list strings.Builder
	for i := first; i <= last; i = r.skip(i) + 1 {
		if r.token(i).Kind == source.Operator && r.at(i) != "??" {
			list.WriteString(r.at(i) + " ")
		}
	}
	return list.String()
}

// blockEnd returns the last token of the Python statement on token i's line and all that is indented below it.
func (r *tokenReader) blockEnd(i int) int {
	for !r.startsLine(i) {
		i--
	}
	indent := r.column(r.After, i)
	for i++; i < len(r.tokens) && (!r.breaksBefore(i) || r.column(r.After, i) > indent); {
		i = r.skip(i) + 1
	}
	return i - 1
}

func (r *tokenReader) returned(i int) {
	first, last := i+1, r.until(i+1, "")
	if last < first || len(r.open) == 0 || r.startsLine(first) || r.is(first, "from * NotImplemented") || r.parent[i] >= 0 && r.at(r.parent[i]) != "{" {
		return
	}
	if result := r.open[len(r.open)-1].result; r.at(i) == "return" || !r.lang().needsSemicolon() {
		r.changeValue(r.span(first, last), result)
	}
}

// changeValue makes a returned value another one of the same type. Where types are
// not checked it negates, since no value equals its own negation.
func (r *tokenReader) changeValue(value span, result string) {
	var before, after string
	switch lang := r.lang(); {
	case lang == python:
		before, after = " not (", ")"
	case lang == typeScript:
		before, after = "(![", "][0] as any)" // the list hides from the compiler that an object is always true
	case lang == rust:
		if before, after = rustChange(result); before == "" {
			return
		}
	case lang == javaScript || oneOf(result, "bool boolean Bool Boolean") || strings.HasSuffix(r.Path, ".php"):
		before, after = "!(", ")"
	case oneOf(result, "int long double float unsigned size_t ssize_t decimal int32_t int64_t uint32_t uint64_t Int Long Double"):
		before, after = "(", ") + 1"
	case oneOf(result, "String string") && lang != clang:
		before, after = "(", `) + "X"`
	case r.text(value) == "null" || r.text(value) == "NULL":
		return
	case lang == java && result != "" && !oneOf(result, "char byte short") || lang == clang && result == "*":
		r.replace(value, map[dialect]string{java: "null", clang: "0"}[lang], returned, "returned value became null")
		return
	default:
		return
	}
	r.wrap(value, before, after, returned, altered)
}
