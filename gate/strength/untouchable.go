package strength

import (
	"strings"

	"loopgate/gate/source"
)

// untouchable returns the last token of an import, a type, an annotation or a message that starts at i, or -1.
func (r *tokenReader) untouchable(i int) int {
	return max(r.declarationEnd(i), r.messageEnd(i), r.annotationEnd(i), r.entryGuardEnd(i))
}

func (r *tokenReader) declarationEnd(i int) int {
	if !r.startsStatement(i) {
		return -1
	}
	head := i
	for r.is(head, "export pub public default") {
		if head++; r.at(head) == "(" {
			head = r.skip(head) + 1
		}
	}
	named := r.token(head+1).Kind == source.Identifier
	switch last := r.until(i, ""); {
	case r.is(head, "import package use using from mod extern") && !r.is(head+1, "( . = :") && !r.is(head+2, "{"),
		r.is(head, "import") && r.is(head+1, "type"),
		r.is(head, "type declare typedef") && named,
		r.is(head, "assert __all__ __slots__") && r.lang() == python,
		head > i && r.is(head, "{ *") && r.lang().isJS(),
		r.token(i).Kind == source.String && last == i, // a docstring, or "use strict"
		r.lang().isJS() && r.isExportList(i),
		r.is(head, "const let var") && r.at(r.skip(head+1)+2) == "require":
		return last
	case r.is(head, "interface enum struct") && named && r.lang() != java && r.lang() != braced && r.at(head+2) != "*":
		if open := r.until(head, "{ = (") + 1; r.at(open) == "{" {
			return r.skip(open)
		}
	}
	return -1
}

// isExportList knows `module.exports = { a, b }`, which only names what is defined elsewhere.
func (r *tokenReader) isExportList(i int) bool {
	end := r.chainEnd(i)
	if !r.is(i, "module exports") || r.at(end+1) != "=" {
		return false
	}
	for j, last := end+2, r.until(i, ""); j <= last; j++ {
		if !r.isName(j) && !r.is(j, "{ } , :") {
			return false
		}
	}
	return true
}

func (r *tokenReader) messageEnd(i int) int {
	name := r.at(i)
	switch {
	case r.at(i) == "(":
		callee := r.at(i - 1)
		if strings.HasSuffix(callee, "Error") || strings.HasSuffix(callee, "Exception") || oneOf(callee, "require import expect with_capacity TypeVar") {
			return r.skip(i)
		}
	case r.token(i).Kind != source.Identifier || r.at(i-1) == ".":
	case r.at(i+1) == "!" && oneOf(name, "trace debug info warn error eprintln dbg panic unreachable assert assert_eq debug_assert cfg include_str env"),
		isLogger(name) && r.is(i+1, ". ::") && !r.is(i+2, "push append add length"),
		r.is(i, "self this") && isLogger(r.at(i+2)) && r.at(i+3) == "." && !r.is(i+4, "push append add length"),
		name == "console" && r.at(i+2) != "log",
		name == "System" && r.at(i+2) == "err",
		name == "fprintf" && r.at(i+2) == "stderr":
		return r.chainEnd(i)
	}
	return -1
}

func (r *tokenReader) annotationEnd(i int) int {
	switch {
	case r.at(i) == "@" && r.token(i+1).Kind == source.Identifier && r.lang() != hashed && (r.startsLine(i) || r.lang() != python):
		return r.chainEnd(i + 1)
	case r.at(i) == "#" && r.lang() == rust:
		return r.skip(r.until(i, "[") + 1)
	case r.at(i) == "#" && r.startsLine(i) && !r.lang().isJS() && r.at(i+1) != "define":
		return r.indexAt(lineSpan(r.starts, r.token(i).Line, 1).end) - 1
	case r.is(i, "Literal Annotated") && r.at(i+1) == "[":
		return r.skip(i + 1)
	}
	return -1
}

// entryGuardEnd covers a condition such as `__name__ == "__main__"`. Turned round, it
// would run a program on import, and fail a gate that calls none of the changed code.
func (r *tokenReader) entryGuardEnd(i int) int {
	if r.at(i) != "if" {
		return -1
	}
	last := r.skip(i + 1)
	if r.lang() == python {
		last = r.until(i, ":")
	}
	text := r.join(i, min(last, i+maxReach))
	for _, sign := range []string{"__name__==", "TYPE_CHECKING", "sys.version_info", "require.main", "import.meta", "module.parent", "typeofmodule"} {
		if strings.Contains(text, sign) {
			return last
		}
	}
	return -1
}

// guardLoop freezes what ends a loop: a mutant that spins would use up the time box.
// The loop's keyword is token first, its body starts at token body, and it ends with token last.
func (f *file) guardLoop(first, body, last int) {
	c, steering := f.code, map[string]bool{}
	for i := first + 1; i < min(body, first+maxReach); i++ {
		if c.is(i, "of in :") && c.at(first) == "for" {
			return // it walks a collection
		}
		if c.isName(i) && c.at(i+1) != "." {
			steering[c.at(i)] = true
		}
	}
	for i := first + 1; i < min(body, first+maxReach); i++ {
		if c.at(first) == "while" || boundaries[c.at(i)] == "" {
			f.freeze(c.span(i, i))
		}
	}
	for i := body; i < min(last, body+maxReach); i++ {
		if steering[c.at(i)] && c.is(i+1, "= += -= *= /= //= ++ -- . ,") && c.startsStatement(i) {
			f.freeze(c.span(i, max(i, c.until(i, ""))))
		}
	}
}
