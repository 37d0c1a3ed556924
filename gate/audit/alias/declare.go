package alias

import (
	"slices"

	"loopgate/gate/source"
)

// declare records what the code at i binds. It returns the index up to which names are declared rather than used.
func (r resolver) declare(i int) int {
	ts := r.Tokens
	switch {
	case ts.Is(i-1, "."):
	case r.Language == source.Rust:
		if ts.Is(i+1, "as") && r.Statement(ts[i]).Has("use") {
			r.bind(ts.At(i+2), reexported(ts[i].Text), len(ts))
			return i + 3
		}
	case ts.Is(i, "import", "from") && r.startsStatement(i):
		return r.declareImports(i)
	case ts.Is(i, "const", "let", "var") && r.Language == source.JS:
		return r.declareVariables(i)
	case r.isNewVariable(i):
		r.bind(ts[i], r.usualValue(r.Until(i+2, ";")), r.BlockEnd(ts[i]))
		return i + 1
	default:
		if end := r.parameterScope(i); end > 0 {
			r.bind(ts[i], r.usualParameter(i), end)
		}
	}
	return i
}

func (r resolver) startsStatement(i int) bool { return i == 0 || r.Tokens.Is(i-1, ";", "{") }

// isNewVariable recognizes the variables of Go and Python.
func (r resolver) isNewVariable(i int) bool {
	ts := r.Tokens
	if ts.Is(i+1, ":=") || ts.Match(i+1, ", ONE :=") || ts.Is(i-1, "var") {
		return true
	}
	return r.Language == source.Python && ts.Is(i+1, "=") && r.startsStatement(i)
}

// declareVariables binds the names of the JavaScript declaration at i, and returns the end of the leading ones that are aliases.
func (r resolver) declareVariables(i int) int {
	aliasesEnd, scopeEnd := i+1, r.BlockEnd(r.Tokens[i])
	for _, declarator := range r.Until(i+1, ";").Split(",") {
		target, value := declarator.First(declarator.Next(0)), declarator.After("=")
		usual, isRequire := r.usualValue(value), value.Is(0, "require")
		if usual == nil && !isRequire && target.Is(0, "{") {
			continue
		}
		r.bindPattern(target, usual, scopeEnd)
		isWholeModule := isRequire && value.Next(1) == len(value)
		isAlias := usual != nil || isWholeModule
		if isAlias && declarator[0].Index <= aliasesEnd+1 {
			aliasesEnd = declarator.Last().Index + 1
		}
	}
	return aliasesEnd
}

// bindPattern binds `a`, `* as a`, `{ b, c as d }` or `{ b: { c } }` to a value.
func (r resolver) bindPattern(target source.Run, value usualName, end int) {
	if !target.Is(0, "{") {
		r.bind(target.Last(), value, end)
		return
	}
	for _, field := range target.Inside(0).Split(",") {
		r.bindPattern(field.After(":", "as"), value.member(field[0].Text), end)
	}
}

// globals need no import to be what they seem.
var globals = source.SetOf("assert expect test it describe pytest unittest require")

// usualValue returns the usual name of an expression that only names a part of a test library.
func (r resolver) usualValue(value source.Run) usualName {
	if value.Is(0, "await") {
		value = value[1:]
	}
	if len(value) == 0 {
		return nil
	}
	first := value[0]
	usual, at := r.lookUp(first.Index).usual, 1
	switch {
	case value.StartsWith("require/import ("):
		usual, at = usualModule(source.Unquote(value.Text(2))), value.Next(1)
	case first.Text == "self" && source.HasAnyPrefix(value.Text(2), "assert"):
		usual = usualName{"self"}
	case usual == nil && globals[first.Text] && len(r.scopes[first.Text]) == 0:
		usual = usualName{first.Text}
	}
	for ; usual != nil && value.Is(at, "."); at += 2 {
		if value.Is(at+1, "New", "extend") && value.Next(at+2) == len(value) {
			return usual // the same library, tied to a test or given fixtures
		}
		usual = usual.member(value.Text(at + 1))
	}
	if at != len(value) || slices.Contains(usual, testHandle) { // the fields of a test's handle are data
		return nil
	}
	return usual
}

// parameterScope returns the end of the function of which the name at i is a parameter, or 0.
func (r resolver) parameterScope(i int) int {
	ts, isJS := r.Tokens, r.Language == source.JS
	if isJS && ts.Is(i+1, "=>") {
		return r.SkipTo(i+1, ",", ";")
	}
	open := ts[i].Parent
	startsListItem := ts.Is(open, "(") && ts.Is(i-1, "(", ",")
	if !startsListItem || ts.Is(i+1, ".", "(") {
		return 0
	}
	after := ts.Next(open)
	if isJS && ts.Is(after, "=>") {
		return r.SkipTo(after, ",", ";")
	}
	isGoMethod := r.Language == source.Go && r.FollowsReceiver(max(0, open-1))
	if isGoMethod || ts.Is(open-1, "func", "function") || ts.Is(open-2, "func", "function", "def") {
		if brace := r.SkipTo(after, "{", ";", ","); ts.Is(brace, "{") {
			return ts.Next(brace)
		}
	}
	return 0
}

// testHandle is the usual name of what a runner passes to a test.
const testHandle = "t"

func (r resolver) usualParameter(i int) usualName {
	if r.isGoTestHandle(i) || r.isJSTestHandle(i) {
		return usualName{testHandle}
	}
	return nil
}

func (r resolver) isGoTestHandle(i int) bool {
	if r.Language != source.Go {
		return false
	}
	typeName := i + 1
	if r.Tokens.Is(typeName, "*") {
		typeName++
	}
	return r.lastPart(typeName) == "testing" && r.Tokens.Is(typeName+2, "T", "TB", "B", "F")
}

// isJSTestHandle recognizes the first parameter of the callback in test("name", (t) => …).
func (r resolver) isJSTestHandle(i int) bool {
	ts := r.Tokens
	if r.Language != source.JS || ts.Is(i, "done", "assert") {
		return false
	}
	call := ts[i].Parent
	if !ts.Is(i+1, "=>") {
		if !ts.Is(i-1, "(") {
			return false
		}
		call = ts.At(call).Parent
	}
	return TestCalls[r.lastPart(call-1)] && ts.At(call+1).IsString()
}
