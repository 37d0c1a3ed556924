package strength

import (
	"strings"
	"unicode"

	"loopgate/gate/source"
)

// isBinary reports whether token i is a binary operator that can be swapped for another.
func (r *tokenReader) isBinary(i int) bool {
	token := r.Tokens.At(i)
	isSwappable := opposites[token.Text] != "" || boundaries[token.Text] != ""
	if !isSwappable || !r.endsValue(i-1) {
		return false
	}
	spaced := r.After[token.Offset-1] == ' ' && r.Tokens.At(i+1).Offset > token.End()
	switch token.Text {
	case "<", ">":
		inExpression := spaced && !r.StartsLine(i) // otherwise generics or markup
		return inExpression || r.dialect == python
	case "+", "+=", "%":
		return !r.worksOnSequences(i) && !isTypeName(r.at(i+1))
	case "*":
		return !r.declaresPointer(i, spaced) && !r.worksOnSequences(i)
	case "/", "-":
		mayBeMarkup := r.dialect.isJS() || r.is(i+1, ">") // as in </a> and aria-label
		return spaced || r.dialect == python || !mayBeMarkup
	case "and", "or":
		return r.dialect == python
	}
	return true
}

// declaresPointer reports whether the star at i may be that of C's `T *p` or `T * p = q`.
func (r *tokenReader) declaresPointer(i int, spaced bool) bool {
	if r.dialect != clang {
		return false
	}
	isDeclaration := r.is(i-2, ";", "{", "}", "(", ",", "const") && r.is(i+2, "=", ";", ",", ")")
	return isDeclaration || !spaced
}

// worksOnSequences guesses that an operator works on strings or lists, where another would not compile or would only crash.
func (r *tokenReader) worksOnSequences(i int) bool {
	repeats := r.is(i, "*") // a sequence may be multiplied by a number
	hasNumberLeft, hasNumberRight := r.Tokens.Match(i-1, "NUMBER"), r.Tokens.Match(i+1, "NUMBER")
	switch {
	case hasNumberLeft, hasNumberRight && !repeats:
		return false
	case r.hasStringNearby(i), r.is(i+1, "[", "&"):
		return true
	case r.is(i-1, "]") && !r.endsValue(r.GroupStart(i-1)-1): // a list, and not an index
		return true
	}
	result := r.innermost().result
	returnsText := stringTypes[result] || result == "str"
	return returnsText && !repeats
}

// hasStringNearby looks for a string on the line of token i, and in the same brackets.
func (r *tokenReader) hasStringNearby(i int) bool {
	const reach = 8
	here := r.Tokens.At(i)
	return r.Tokens.Slice(i-reach, i+reach+1).Any(func(t source.Token) bool {
		return t.IsString() && t.Line == here.Line && t.Parent == here.Parent
	})
}

var numberNamespaces = source.SetOf("Math Number Decimal")

// isTypeName reports whether a word is in CamelCase, and is not known to give a number.
func isTypeName(word string) bool {
	if len(word) < 2 || numberNamespaces[word] {
		return false
	}
	return unicode.IsUpper(rune(word[0])) && word != strings.ToUpper(word)
}
