package audit

import (
	"slices"

	"loopgate/gate/source"
)

// binding is what a name stands for, up to the token at index end.
type binding struct {
	// usual spells the thing as the rules know it, such as assert, equal. It is nil for
	// anything else, and empty for a module whose members go by their own names.
	usual   []string
	end     int
	changed bool
}

// resolver reads test code once, keeping the bindings in force.
type resolver struct {
	*code
	// scopes holds each name's bindings, the innermost last.
	scopes map[string][]binding
}

var offSwitches = setOf("skip only todo xfail")

// resolveAliases respells what test code calls by names of its own, so that the rules need to know
// only the usual ones. Each token keeps its place in the file, and findings quote what was written.
func (c *code) resolveAliases() {
	r := resolver{c, map[string][]binding{}}
	out := shaper{code: &code{tokens: make(tokens, 0, len(c.tokens))}}
	emit := func(t token) {
		t.size = 1
		out.push(t)
	}
	for i, declared := 0, 0; i < len(c.tokens); i++ {
		t := c.tokens[i]
		if i >= declared && t.isName() {
			declared = r.declare(i)
		}
		b := r.lookUp(i)
		if i < declared || b.usual == nil || c.lang != source.Go && c.tokens.is(i+1, "=") || c.tokens.is(i+1, ":") {
			emit(t)
			continue
		}
		usual := b.usual
		if c.tokens.is(i+1, ".") && c.tokens.at(i+2).isName() {
			if longer := member(usual, c.tokens[i+2].text); len(longer) == 1 {
				i += 2
				usual, t.end = longer, c.tokens[i].end
			}
		}
		// A new import can switch off a test whose own lines stay as they were.
		t.changed = t.changed || b.changed && offSwitches.hasAny(usual)
		for _, part := range respell(t, usual) {
			emit(part)
		}
	}
	c.tokens = out.tokens
}

func respell(t token, usual []string) tokens {
	if len(usual) == 0 {
		return tokens{t}
	}
	var parts tokens
	dot := t
	dot.text, dot.kind = ".", source.Operator
	for _, t.text = range usual {
		parts = append(parts, dot, t)
	}
	return parts[1:]
}

var standAlone = setOf("it test describe suite expect mock before after beforeEach afterEach")

// member returns the usual spelling of a member of something.
func member(owner []string, name string) []string {
	switch {
	case owner == nil:
		if startsWith(name, "assert", "expect") && !startsWith(name, "expected") || name == "test" || name == "it" {
			return []string{name} // a project may hand these on from a module of its own
		}
		return nil
	case name == "default", name == "strict" && slices.Equal(owner, []string{"assert"}):
		return owner
	case standAlone[name] && slices.Equal(owner, []string{"test"}):
		return []string{name}
	}
	return append(slices.Clone(owner[:min(len(owner), maxGap)]), name)
}

// lookUp returns the binding of the name at i.
func (r resolver) lookUp(i int) binding {
	t := r.tokens.at(i)
	if !t.isName() || r.tokens.is(i-1, ".", "?.", "::") {
		return binding{}
	}
	for stack := r.scopes[t.text]; len(stack) > 0; r.scopes[t.text] = stack {
		if b := stack[len(stack)-1]; i < b.end {
			return b
		}
		stack = stack[:len(stack)-1]
	}
	return binding{}
}

func (r resolver) bind(name token, usual []string, end int) {
	if name.isName() && (usual != nil || len(r.scopes[name.text]) > 0) {
		r.scopes[name.text] = append(r.scopes[name.text], binding{usual, end, name.changed})
	}
}

// blockEnd returns the index after the braces around i.
func (c *code) blockEnd(i int) int {
	for up := c.tokens[i].up; up >= 0; up = c.tokens[up].up {
		if c.tokens[up].text == "{" {
			return c.tokens.next(int(up))
		}
	}
	return len(c.tokens)
}

// declare notes what the code at i binds. It returns the index up to which names are declared rather than used.
func (r resolver) declare(i int) int {
	ts := r.tokens
	switch {
	case ts.is(i-1, "."):
	case r.lang == source.Rust:
		if ts.is(i+1, "as") && r.statement(ts[i]).has("use") {
			r.bind(ts.at(i+2), member(nil, ts[i].text), len(ts))
			return i + 3
		}
	case ts.is(i, "import", "from") && (i == 0 || ts.is(i-1, ";", "{")):
		return r.imports(i)
	case ts.is(i, "const", "let", "var") && r.lang == source.JS:
		return r.declarators(i)
	case ts.is(i+1, ":="), ts.is(i+1, ",") && ts.is(i+3, ":="), ts.is(i-1, "var"),
		r.lang == source.Python && ts.is(i+1, "=") && (i == 0 || ts.is(i-1, ";", "{")):
		r.bind(ts[i], r.valueOf(r.rest(i+2, ";")), r.blockEnd(i))
		return i + 1
	default:
		if end := r.parameterScope(i); end > 0 {
			r.bind(ts[i], r.parameter(i), end)
		}
	}
	return i
}

// parameterScope returns the end of the function that the name at i is a parameter of, or 0.
func (r resolver) parameterScope(i int) int {
	ts, open := r.tokens, int(r.tokens[i].up)
	after := ts.next(open)
	switch {
	case r.lang == source.JS && ts.is(i+1, "=>"):
		return i + 1 + len(r.rest(i+1, ",", ";"))
	case !ts.is(open, "(") || !ts.is(i-1, "(", ",") || ts.is(i+1, ".", "("):
	case r.lang == source.JS && ts.is(after, "=>"):
		return after + len(r.rest(after, ",", ";"))
	case ts.is(open-1, "func", "function"), ts.is(open-2, "func", "function", "def"), r.lang == source.Go && r.followsReceiver(max(0, open-1)):
		if brace := after + len(r.rest(after, "{", ";", ",")); ts.is(brace, "{") {
			return ts.next(brace)
		}
	}
	return 0
}

// parameter knows the handle that a runner passes to a test.
func (r resolver) parameter(i int) []string {
	ts := r.tokens
	if r.lang == source.Go {
		if ts.is(i+1, "*") {
			i++
		}
		if r.usualName(i+1) == "testing" && ts.is(i+3, "T", "TB", "B", "F") {
			return []string{"t"}
		}
		return nil
	}
	call := int(ts[i].up)
	if !ts.is(i+1, "=>") {
		call = int(ts.at(call).up)
	}
	if r.lang == source.JS && !ts.is(i, "done", "assert") && (ts.is(i-1, "(") || ts.is(i+1, "=>")) &&
		testCalls[r.usualName(call-1)] && ts.at(call+1).kind == source.String {
		return []string{"t"}
	}
	return nil
}

// usualName returns the last word of what the name at i stands for.
func (r resolver) usualName(i int) string {
	if usual := r.lookUp(i).usual; len(usual) > 0 {
		return usual[len(usual)-1]
	}
	return r.tokens.text(i)
}
