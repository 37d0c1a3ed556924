package strength

import (
	"strings"
	"unicode"

	"loopgate/gate/source"
)

// tokenReader finds mutants by the look of tokens, for languages that have no parser here.
type tokenReader struct {
	*file
	*code
	// open holds the functions around the present token, innermost last.
	open []scope
}

func readTokens(f *file) {
	r := tokenReader{file: f, code: f.code}
	for i, token := range r.tokens {
		for len(r.open) > 0 && r.open[len(r.open)-1].last < i {
			r.open = r.open[:len(r.open)-1]
		}
		if r.frozen[token.Offset] {
			continue
		}
		if last := r.untouchable(i); last >= i {
			r.freeze(r.span(i, last))
			continue
		}
		r.findFunction(i)
		if !r.inHeader(i) {
			r.visit(i)
		}
	}
}

func (r *tokenReader) lang() dialect { return r.file.dialect }

func (r *tokenReader) visit(i int) {
	token, here := r.token(i), r.span(i, i)
	switch {
	case token.Kind == source.Number && r.isValue(i):
		r.number(here)
	case token.Kind == source.String && r.isValue(i) && r.isPlainString(i):
		r.stringLiteral(here)
	case r.at(i-1) == ".":
	case truths[token.Text] != "" && r.isValue(i):
		r.swap(here, truths[token.Text], constant)
	case r.is(i, "if elif"):
		r.condition(i)
	case r.is(i, "while for"):
		r.loop(i)
	case r.is(i, "return yield"):
		r.returned(i)
	case r.isBinary(i):
		r.operator(token.Offset)
	case len(r.open) > 0 && r.startsStatement(i):
		r.statement(i)
	}
}

// isValue is false for a literal that is a key, a label, a pattern, a size or part of a type.
func (r *tokenReader) isValue(i int) bool {
	isKey := r.at(i+1) == ":" && r.is(i-1, "{ ,")
	isSize := r.at(r.parent[i]) == "[" && (r.lang() == clang || r.lang() == rust && r.at(i-1) == ";")
	return !isKey && !isSize && !r.is(i-1, "case . | as") && !r.is(i+1, "| =>")
}

// isPlainString is false for characters, patterns, keys and the attributes of markup.
func (r *tokenReader) isPlainString(i int) bool {
	text := r.at(i)
	isCharacter := strings.HasSuffix(text, "'") && !r.lang().isJS() && r.lang() != python && r.lang() != hashed
	isAttribute := r.at(i-1) == "=" && r.token(i-1).End() == r.token(i).Offset
	// At the top level a string in a call mostly names something, whose loss stops the module from loading.
	loads := len(r.open) == 0 && r.at(r.parent[i]) == "("
	return !isCharacter && !isAttribute && !loads && text[0] != '/' && r.at(i-1) != "["
}

func (r *tokenReader) isBinary(i int) bool {
	text := r.at(i)
	if opposites[text] == "" && boundaries[text] == "" || !r.endsValue(i-1) {
		return false
	}
	spaced := r.After[r.token(i).Offset-1] == ' ' && r.token(i+1).Offset > r.token(i).End()
	switch text {
	case "<", ">": // without spaces they are generics or markup
		return r.lang() == python || spaced && !r.startsLine(i)
	case "+", "+=", "%":
		return !r.nearText(i) && !isTypeName(r.at(i+1))
	case "*":
		declaresPointer := r.lang() == clang && (!spaced || r.is(i+2, "= ; , )") && r.is(i-2, "; { } ( , const"))
		return !declaresPointer && !r.nearText(i)
	case "/", "-": // in markup, </a> and aria-label
		return spaced || r.lang() == python || !r.lang().isJS() && r.at(i+1) != ">"
	case "and", "or":
		return r.lang() == python
	}
	return true
}

// nearText guesses that an operator works on strings or lists, where another would not compile or would only crash.
func (r *tokenReader) nearText(i int) bool {
	if r.token(i-1).Kind == source.Number || r.token(i+1).Kind == source.Number && r.at(i) != "*" {
		return false
	}
	for j := i - 8; j <= i+8; j++ {
		if r.token(j).Kind == source.String && r.token(j).Line == r.token(i).Line && r.parent[j] == r.parent[i] {
			return true
		}
	}
	return r.is(i+1, "[ &") || r.at(i-1) == "]" && !r.endsValue(r.back(i-1)-1) || r.at(i) != "*" && len(r.open) > 0 && oneOf(r.open[len(r.open)-1].result, "String string str")
}

func isTypeName(word string) bool {
	return len(word) > 1 && unicode.IsUpper(rune(word[0])) && word != strings.ToUpper(word) && !oneOf(word, "Math Number Decimal")
}

func (r *tokenReader) condition(i int) {
	first, last, not := i+1, r.skip(i+1), "!("
	switch {
	case r.lang() == python:
		last, not = r.until(first, ": else for if"), " not ("
	case r.lang() == rust:
		last = r.until(first, "{ => let")
		if r.at(last+1) == "let" {
			return
		}
	case r.at(first) != "(" || r.lang() == hashed:
		return
	default:
		first, last = first+1, last-1
	}
	if last >= first {
		r.wrap(r.span(first, last), not, ")", condition, negated)
	}
}

func (r *tokenReader) loop(i int) {
	body := r.until(i+1, "{ :") + 1
	switch {
	case r.at(i) == "for" && (r.at(i+1) != "(" || !r.lang().isJS() && !r.lang().needsSemicolon()):
	case r.lang() == python:
		r.guardLoop(i, body, r.blockEnd(i))
	case r.at(body) == "{":
		r.guardLoop(i, body, r.skip(body))
	default:
		r.guardLoop(i, r.skip(i+1), r.skip(i+1))
	}
}

// statement removes a call, a throw, or an assignment that others can see.
func (r *tokenReader) statement(i int) {
	last, head := r.until(i, ""), i
	if r.at(head) == "await" {
		head++
	}
	end := r.chainEnd(head)
	isCall := end == last && r.at(end) == ")" && !isHousekeeping(r.at(r.back(end)-1)) && r.at(r.back(end)-1) != "!"
	isUpdate := r.is(end+1, "+= -= *= /= |= ++ --") || r.at(end+1) == "=" && end > head && r.open[len(r.open)-1].result != constructor
	isThrow := r.is(i, "throw raise") && (r.lang() == python || r.lang() == javaScript)
	if r.lang() == python && r.isName(i) && r.at(i+1) == "=" && last > i {
		r.replace(r.span(i, last), "pass", lastResort, removed) // it may set a global
	}
	if last < i || !isThrow && (!r.isName(head) || !isCall && !isUpdate) || r.at(last+1) != ";" && r.lang().needsSemicolon() {
		return
	}
	nothing := map[dialect]string{python: "pass", javaScript: "void 0", typeScript: "void 0", rust: "()"}
	r.replace(r.span(i, last), nothing[r.lang()], statement, removed)
}
