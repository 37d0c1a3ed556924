package strength

import "loopgate/gate/source"

// exclusionEnd returns the last token of an import, a type, an annotation or a message that starts at i, or -1.
func (r *tokenReader) exclusionEnd(i int) int {
	return max(r.declarationEnd(i), r.messageEnd(i), r.annotationEnd(i), r.entryGuardEnd(i))
}

func (r *tokenReader) declarationEnd(i int) int {
	if !r.startsStatement(i) {
		return -1
	}
	keyword := r.afterModifiers(i)
	last := r.statementEnd(i)
	isDirective := r.Tokens.At(i).IsString() && last == i // a docstring, or "use strict"
	switch {
	case isDirective, r.isImport(keyword), r.isExportList(i, keyword):
		return last
	case r.Tokens.Match(keyword, "type/declare/typedef NAME"):
		return last
	case r.dialect == python && r.is(keyword, "assert", "__all__", "__slots__"):
		return last
	case r.declaresPlainType(keyword):
		if open := r.find(keyword, "{", "=", "("); r.is(open, "{") {
			return r.GroupEnd(open)
		}
	}
	return -1
}

// afterModifiers steps over words such as `export default` and `pub(crate)`.
func (r *tokenReader) afterModifiers(i int) int {
	for r.is(i, "export", "pub", "public", "default") {
		i++
		if r.is(i, "(") {
			i = r.GroupEnd(i) + 1
		}
	}
	return i
}

func (r *tokenReader) isImport(keyword int) bool {
	switch {
	case r.Tokens.Match(keyword, "import type"):
		return true
	case r.is(keyword, "const", "let", "var"):
		return r.is(r.GroupEnd(keyword+1)+2, "require")
	}
	isVariable := r.is(keyword+1, "(", ".", "=", ":")
	hasBody := r.is(keyword+2, "{")
	return r.is(keyword, "import", "package", "use", "using", "from", "mod", "extern") && !isVariable && !hasBody
}

// declaresPlainType reports whether the keyword begins a type that holds no code.
func (r *tokenReader) declaresPlainType(keyword int) bool {
	typesHoldMethods := r.dialect == java || r.dialect == braced
	isPointer := r.is(keyword+2, "*")
	return r.Tokens.Match(keyword, "interface/enum/struct NAME") && !typesHoldMethods && !isPointer
}

// isExportList knows `export { a }`, `export *` and `module.exports = { a, b }`, which only name what is defined elsewhere.
// The statement starts at first, and its modifiers end before keyword.
func (r *tokenReader) isExportList(first, keyword int) bool {
	if !r.dialect.isJS() {
		return false
	}
	if keyword > first {
		return r.is(keyword, "{", "*")
	}
	equals := r.chainEnd(first) + 1
	if !r.is(first, "module", "exports") || !r.is(equals, "=") {
		return false
	}
	for i, last := equals+1, r.statementEnd(first); i <= last; i++ {
		if !r.isName(i) && !r.is(i, "{", "}", ",", ":") {
			return false
		}
	}
	return true
}

var (
	// nameTakers are the functions whose arguments only name or describe something.
	nameTakers    = source.SetOf("require import expect with_capacity TypeVar")
	messageMacros = source.SetOf("trace debug info warn error eprintln dbg panic unreachable assert assert_eq debug_assert cfg include_str env")
	// listMembers show that a variable called log is a list.
	listMembers = source.SetOf("push append add length")
)

// messageEnd covers the arguments of an error, and a whole call that logs.
func (r *tokenReader) messageEnd(i int) int {
	if r.is(i, "(") {
		if callee := r.at(i - 1); nameTakers[callee] || source.HasAnySuffix(callee, "Error", "Exception") {
			return r.GroupEnd(i)
		}
		return -1
	}
	startsChain := r.Tokens.At(i).IsName() && !r.is(i-1, ".")
	if startsChain && r.startsLogging(i) {
		return r.chainEnd(i)
	}
	return -1
}

func (r *tokenReader) startsLogging(i int) bool {
	name, second := r.at(i), r.at(i+2)
	switch name {
	case "self", "this":
		return isLogger(second) && r.is(i+3, ".") && !listMembers[r.at(i+4)]
	case "console":
		return second != "log" // which may be the program's output
	case "System":
		return second == "err"
	case "fprintf":
		return second == "stderr"
	}
	if r.is(i+1, "!") {
		return messageMacros[name]
	}
	return r.is(i+1, ".", "::") && isLogger(name) && !listMembers[second]
}

// annotationEnd covers decorators, attributes, the preprocessor's lines, and literal types.
func (r *tokenReader) annotationEnd(i int) int {
	switch {
	case r.Tokens.Match(i, "@ NAME") && r.isDecorator(i):
		return r.chainEnd(i + 1)
	case r.is(i, "#") && r.dialect == rust:
		return r.GroupEnd(r.find(i, "["))
	case r.is(i, "#") && r.isPreprocessorLine(i):
		line := lineSpan(r.starts, r.Tokens.At(i).Line, 1)
		return r.IndexAt(line.end) - 1
	case r.Tokens.Match(i, "Literal/Annotated ["):
		return r.GroupEnd(i + 1)
	}
	return -1
}

// isDecorator tells a decorator's @ from Python's product of matrices, and from Ruby's and Perl's variables.
func (r *tokenReader) isDecorator(i int) bool {
	if r.dialect == python {
		return r.StartsLine(i)
	}
	return r.dialect != hashed
}

// isPreprocessorLine leaves out JavaScript's private members, and #define, which holds code.
func (r *tokenReader) isPreprocessorLine(i int) bool {
	return r.StartsLine(i) && !r.dialect.isJS() && !r.is(i+1, "define")
}

// entryGuardEnd covers a condition such as `__name__ == "__main__"`. Negated, it
// would run a program on import, and fail a gate that calls none of the changed code.
func (r *tokenReader) entryGuardEnd(i int) int {
	if !r.is(i, "if") {
		return -1
	}
	last := r.GroupEnd(i + 1)
	if r.dialect == python {
		last = r.until(i, ":")
	}
	text := r.join(i, min(last, i+maxReach))
	if source.ContainsAny(text, "__name__==", "TYPE_CHECKING", "sys.version_info", "require.main", "import.meta", "module.parent", "typeofmodule") {
		return last
	}
	return -1
}

// excludeLoopControl excludes what ends a loop: a mutant that never ends would use up the time for all.
// The loop's keyword is token first, its body starts at token body, and it ends with token last.
func (f *file) excludeLoopControl(first, body, last int) {
	c, loopVariables := f.code, map[string]bool{}
	for i := first + 1; i < min(body, first+maxReach); i++ {
		if c.is(i, "of", "in", ":") && c.is(first, "for") {
			return // it walks a collection
		}
		if c.isName(i) && !c.is(i+1, ".") {
			loopVariables[c.at(i)] = true
		}
	}
	for i := first + 1; i < min(body, first+maxReach); i++ {
		if c.is(first, "while") || boundaries[c.at(i)] == "" {
			f.exclude(c.span(i, i))
		}
	}
	for i := body; i < min(last, body+maxReach); i++ {
		if loopVariables[c.at(i)] && c.is(i+1, "=", "+=", "-=", "*=", "/=", "//=", "++", "--", ".", ",") && c.startsStatement(i) {
			f.exclude(c.span(i, max(i, c.statementEnd(i))))
		}
	}
}
