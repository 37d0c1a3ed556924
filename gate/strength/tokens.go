package strength

import (
	"strings"

	"loopgate/gate/source"
)

// tokenReader finds mutants by the look of tokens, for languages that have no parser here.
type tokenReader struct {
	*file
	*code
	dialect dialect
	// open holds the functions around the present token, innermost last.
	open []scope
}

func readTokens(f *file) {
	r := tokenReader{file: f, code: f.code, dialect: f.dialect}
	for i, token := range r.Tokens {
		for r.inFunction() && r.innermost().last < i {
			r.open = r.open[:len(r.open)-1]
		}
		if r.excluded[token.Offset] {
			continue
		}
		if last := r.exclusionEnd(i); last >= i {
			r.exclude(r.span(i, last))
			continue
		}
		r.findFunction(i)
		if !r.inHeader(i) {
			r.visit(i)
		}
	}
}

func (r *tokenReader) visit(i int) {
	token, here := r.Tokens.At(i), r.span(i, i)
	switch {
	case token.Kind == source.Number && r.isValue(i):
		r.number(here)
	case token.Kind == source.String && r.isValue(i) && r.isPlainString(i):
		r.stringLiteral(here)
	case r.is(i-1, "."): // a member, even if it is spelled like a keyword
	case truths[token.Text] != "" && r.isValue(i):
		r.swap(here, truths[token.Text], constant)
	case r.is(i, "if", "elif"):
		r.condition(i)
	case r.is(i, "while", "for"):
		r.loop(i)
	case r.is(i, "return", "yield"):
		r.returned(i)
	case r.isBinary(i):
		r.operator(token.Offset)
	case r.inFunction() && r.startsStatement(i):
		r.statement(i)
	}
}

// isValue is false for a literal that is a key, a label, a pattern, a size or part of a type.
func (r *tokenReader) isValue(i int) bool {
	isKey := r.is(i-1, "{", ",") && r.is(i+1, ":")
	isPatternOrType := r.is(i-1, "case", ".", "|", "as") || r.is(i+1, "|", "=>")
	return !isKey && !isPatternOrType && !r.isArraySize(i)
}

func (r *tokenReader) isArraySize(i int) bool {
	if !r.isInside(i, "[") {
		return false
	}
	if r.dialect == rust {
		return r.is(i-1, ";")
	}
	return r.dialect == clang
}

// isPlainString is false for characters, patterns, keys and the attributes of markup.
func (r *tokenReader) isPlainString(i int) bool {
	text := r.at(i)
	isCharacter := strings.HasSuffix(text, "'") && r.dialect.hasCharacters()
	isPattern, isKey := text[0] == '/', r.is(i-1, "[")
	if isCharacter || isPattern || isKey {
		return false
	}
	isAttribute := r.is(i-1, "=") && r.Tokens.At(i-1).End() == r.Tokens.At(i).Offset
	// At the top level a string in a call mostly names something, whose loss stops the module from loading.
	isLoadedName := !r.inFunction() && r.isInside(i, "(")
	return !isAttribute && !isLoadedName
}

func (r *tokenReader) condition(i int) {
	first, last, not := i+1, r.GroupEnd(i+1), "!("
	switch {
	case r.dialect == python:
		last, not = r.until(first, ":", "else", "for", "if"), " not ("
	case r.dialect == rust:
		last = r.until(first, "{", "=>", "let")
		if r.is(last+1, "let") {
			return
		}
	case !r.is(first, "(") || r.dialect == hashed:
		return
	default:
		first, last = first+1, last-1
	}
	if last >= first {
		r.wrap(r.span(first, last), not, ")", condition, negated)
	}
}

// loop excludes what ends a while loop, or a for loop in the style of C.
func (r *tokenReader) loop(i int) {
	hasCountingFor := r.dialect.isJS() || r.dialect.needsSemicolon()
	mayCount := hasCountingFor && r.is(i+1, "(")
	body := r.find(i+1, "{", ":")
	switch {
	case r.is(i, "for") && !mayCount:
	case r.dialect == python:
		r.excludeLoopControl(i, body, r.blockEnd(i))
	case r.is(body, "{"):
		r.excludeLoopControl(i, body, r.GroupEnd(body))
	default:
		headerEnd := r.GroupEnd(i + 1)
		r.excludeLoopControl(i, headerEnd, headerEnd)
	}
}

// emptyStatements take the place of one that is removed. The other dialects are content with its semicolon.
var emptyStatements = map[dialect]string{python: "pass", javaScript: "void 0", typeScript: "void 0", rust: "()"}

// statement removes a call, a throw, or an assignment that others can see.
func (r *tokenReader) statement(i int) {
	last := r.statementEnd(i)
	lacksSemicolon := r.dialect.needsSemicolon() && !r.is(last+1, ";")
	if last < i || lacksSemicolon {
		return
	}
	assignsVariable := r.isName(i) && r.is(i+1, "=") && last > i
	if r.dialect == python && assignsVariable {
		r.replace(r.span(i, last), "pass", lastResort, removed) // it may set a global
	}
	if r.hasVisibleEffect(i, last) {
		r.replace(r.span(i, last), emptyStatements[r.dialect], statement, removed)
	}
}

// hasVisibleEffect reports whether a statement does something that a test may notice, and the code compiles without it.
func (r *tokenReader) hasVisibleEffect(first, last int) bool {
	if r.is(first, "throw", "raise") {
		return r.dialect == python || r.dialect == javaScript
	}
	if r.is(first, "await") {
		first++
	}
	if !r.isName(first) {
		return false
	}
	end := r.chainEnd(first)
	switch {
	case r.is(end+1, "+=", "-=", "*=", "/=", "|=", "++", "--"):
		return true
	case r.is(end+1, "="):
		setsMember := end > first
		return setsMember && r.innermost().result != constructor
	case end == last && r.is(end, ")"):
		callee := r.at(r.GroupStart(end) - 1)
		isMacro := callee == "!"
		return !isMacro && !isHousekeeping(callee)
	}
	return false
}
