package strength

import "strings"

func (r *tokenReader) findRustFunction(i int) {
	switch {
	case r.is(i, "| ||") && r.at(i+1) == "{": // a closure, whose `return` has a type of its own
		r.enter(scope{first: i, body: i + 1, last: r.skip(i + 1)})
	case r.at(i) == "fn" && r.isName(i+1):
		body := r.until(i, "{") + 1
		if r.at(body) != "{" {
			return
		}
		s := scope{first: i, body: body, last: r.skip(body)}
		if arrow := r.until(r.skip(r.until(i, "(")+1)+1, "-> {") + 1; r.at(arrow) == "->" {
			s.result = r.text(r.span(arrow+1, max(arrow+1, r.until(arrow, "{ where"))))
		}
		r.enter(s)
		if s.last > body+1 {
			r.rustResult(s)
		}
	}
}

// rustResult changes what the body comes to, which spares finding its last expression.
func (r *tokenReader) rustResult(s scope) {
	inside := r.span(s.body+1, s.last-1)
	if before, after := rustChange(s.result); before != "" && r.at(s.last-1) != ";" {
		r.wrap(inside, before, after, returned, altered)
		edit := &r.edits[len(r.edits)-1]
		edit.anchor, edit.line = r.token(s.body).Offset, r.token(r.chainStart(s.last-1)).Line
		edit.line = min(max(edit.line, r.token(s.body).Line), edit.endLine)
	} else if s.result != "" && s.result != "!" {
		r.wrap(inside, "if true { panic!() } ", "", lastResort, "function made to panic")
	}
}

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
	case oneOf(result, "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize"):
		return "v ^ 1"
	case oneOf(result, "f32 f64"):
		return "v + 1.0"
	case result == "String":
		return `v + "X"`
	case strings.HasPrefix(result, "&") && strings.HasSuffix(result, "str"):
		return `if v.is_empty() { "X" } else { "" }`
	case outer == "Option":
		return "v.filter(|_| false)"
	case oneOf(outer, "Vec VecDeque HashMap HashSet BTreeMap BTreeSet PathBuf Duration"):
		return "{ drop(v); Default::default() }"
	case outer == "Result":
		ok, _, _ := strings.Cut(strings.TrimSuffix(inner, ">"), ",")
		if change := rustValue(ok); change != "" {
			return "v.map(|v| " + change + ")"
		}
	}
	return ""
}
