package strength

import (
	"strings"

	"loopgate/gate/source"
)

func (r *tokenReader) findRustFunction(i int) {
	if r.Tokens.Match(i, "|/|| {") { // a closure, whose `return` has a type of its own
		r.enter(scope{first: i, body: i + 1, last: r.GroupEnd(i + 1)})
		return
	}
	if !r.is(i, "fn") || !r.isName(i+1) {
		return
	}
	body := r.find(i, "{")
	if !r.is(body, "{") {
		return
	}
	s := scope{first: i, body: body, last: r.GroupEnd(body)}
	parametersEnd := r.GroupEnd(r.find(i, "("))
	if arrow := r.find(parametersEnd+1, "->", "{"); r.is(arrow, "->") {
		typeEnd := max(arrow+1, r.until(arrow, "{", "where"))
		s.result = r.text(r.span(arrow+1, typeEnd))
	}
	r.enter(s)
	if s.last > body+1 {
		r.rustResult(s)
	}
}

// rustResult changes the value of the whole body, which spares finding its last expression.
func (r *tokenReader) rustResult(s scope) {
	inside := r.span(s.body+1, s.last-1)
	before, after := rustChange(s.result)
	endsInValue := !r.is(s.last-1, ";")
	switch {
	case before != "" && endsInValue:
		r.wrap(inside, before, after, returned, altered)
		// It is reported at the last expression, and stands even if the body begins with something excluded.
		e, brace := &r.edits[len(r.edits)-1], r.Tokens.At(s.body)
		expression := r.Tokens.At(r.chainStart(s.last - 1))
		e.anchor = brace.Offset
		e.line = min(max(expression.Line, brace.Line), e.endLine)
	case s.result != "" && s.result != "!":
		r.wrap(inside, "if true { panic!() } ", "", lastResort, "function made to panic")
	}
}

var (
	rustIntegers = source.SetOf("u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize")
	// rustDefaults are the types whose default is an empty value.
	rustDefaults = source.SetOf("Vec VecDeque HashMap HashSet BTreeMap BTreeSet PathBuf Duration")
)

// rustChange returns what to put round an expression of the type to get another value, or nothing.
func rustChange(result string) (before, after string) {
	change := rustValue(strings.ReplaceAll(result, " ", ""))
	if change == "" || strings.Contains(result, "impl ") {
		return "", ""
	}
	return "{ let v: " + result + " = { ", " }; " + change + " }"
}

// rustValue is an expression for another value than v.
func rustValue(result string) string {
	outer, inner, _ := strings.Cut(result, "<")
	outer = outer[strings.LastIndexByte(outer, ':')+1:]
	switch {
	case result == "bool":
		return "!v"
	case rustIntegers[result]:
		return "v ^ 1"
	case result == "f32", result == "f64":
		return "v + 1.0"
	case result == "String":
		return `v + "X"`
	case strings.HasPrefix(result, "&") && strings.HasSuffix(result, "str"):
		return `if v.is_empty() { "X" } else { "" }`
	case outer == "Option":
		return "v.filter(|_| false)"
	case rustDefaults[outer]:
		return "{ drop(v); Default::default() }"
	case outer == "Result":
		ok, _, _ := strings.Cut(strings.TrimSuffix(inner, ">"), ",")
		if change := rustValue(ok); change != "" {
			return "v.map(|v| " + change + ")"
		}
	}
	return ""
}
