package strength

import (
	"strings"

	"loopgate/gate/source"
)

// returned changes the value of a return or a yield.
func (r *tokenReader) returned(i int) {
	first, last := i+1, r.statementEnd(i+1)
	hasValue := last >= first && !r.StartsLine(first) && !r.is(first, "from", "*", "NotImplemented")
	if !hasValue || !r.inFunction() || !r.isInBlock(i) {
		return
	}
	// Where types are checked, that of a yield is not the function's result.
	if r.is(i, "return") || !r.dialect.needsSemicolon() {
		r.changeValue(r.span(first, last), r.innermost().result)
	}
}

// The names of result types in Java, C and their like.
var (
	booleanTypes = source.SetOf("bool boolean Bool Boolean")
	numberTypes  = source.SetOf("int long double float unsigned size_t ssize_t decimal int32_t int64_t uint32_t uint64_t Int Long Double")
	stringTypes  = source.SetOf("String string")
	// smallTypes are Java's that can neither be null nor take the result of an addition.
	smallTypes = source.SetOf("char byte short")
)

// changeValue makes a returned value another one of the same type. Where types are
// not checked it negates, since no value equals its own negation.
func (r *tokenReader) changeValue(value span, result string) {
	if before, after := r.otherValue(result); before != "" {
		r.wrap(value, before, after, returned, altered)
		return
	}
	isNull := r.text(value) == "null" || r.text(value) == "NULL"
	if null := r.nullOf(result); null != "" && !isNull {
		r.replace(value, null, returned, "returned value became null")
	}
}

// otherValue returns what to put round a value of a type to get another one, or nothing.
func (r *tokenReader) otherValue(result string) (before, after string) {
	switch {
	case r.dialect == python:
		return " not (", ")"
	case r.dialect == typeScript:
		return "(![", "][0] as any)" // the list hides from the compiler that an object is always true
	case r.dialect == rust:
		return rustChange(result)
	case r.dialect == javaScript, booleanTypes[result], strings.HasSuffix(r.Path, ".php"):
		return "!(", ")"
	case numberTypes[result]:
		return "(", ") + 1"
	case stringTypes[result] && r.dialect != clang:
		return "(", `) + "X"`
	}
	return "", ""
}

// nullOf returns the null value of a type, or "" if it has none.
func (r *tokenReader) nullOf(result string) string {
	switch {
	case r.dialect == java && result != "" && !smallTypes[result]:
		return "null"
	case r.dialect == clang && result == "*":
		return "0"
	}
	return ""
}
