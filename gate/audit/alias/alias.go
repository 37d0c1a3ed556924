// Package alias rewrites test code so that the parts of test libraries go by their usual names.
// After `import { equal as eq } from "assert"`, the rules see assert.equal wherever the file has eq.
package alias

import (
	"slices"

	"loopgate/gate/source"
)

// TestCalls are the usual names of the JavaScript functions that declare a test.
var TestCalls = source.SetOf("it test specify xit xtest fit")

// usualName is a name as the rules know it, such as {"assert", "equal"}. It is nil for something
// that is no part of a test library, and empty for a module whose members go by their own names.
type usualName []string

// binding is what a name stands for, up to the token at index end.
type binding struct {
	usual usualName
	end   int
	// changed is set when the declaration is on a changed line.
	changed bool
}

// resolver reads test code once, and keeps the bindings that are in force.
type resolver struct {
	*source.Code
	// scopes holds each name's bindings, the innermost last.
	scopes map[string][]binding
}

var skipWords = source.SetOf("skip only todo xfail")

// Resolve rewrites normalized test code. Each token keeps its place in the file, so findings quote what was written.
func Resolve(c *source.Code) {
	if c.Language == source.Java {
		return
	}
	r := resolver{c, map[string][]binding{}}
	resolved := make(source.Run, 0, len(c.Tokens))
	declarationEnd := 0
	for i := 0; i < len(c.Tokens); i++ {
		t := c.Tokens[i]
		if i >= declarationEnd && t.IsName() {
			declarationEnd = r.declare(i)
		}
		b := r.lookUp(i)
		if i < declarationEnd || b.usual == nil || r.isKeyOrTarget(i) {
			resolved = append(resolved, t)
			continue
		}
		usual := b.usual
		if c.Tokens.Match(i+1, ". NAME") {
			// A member that stands alone, such as test.describe, replaces both names.
			if alone := usual.member(c.Tokens[i+2].Text); len(alone) == 1 {
				usual = alone
				i += 2
			}
		}
		// A new import can switch off a test whose own lines stay as they were.
		if b.changed && skipWords.HasAny(usual) {
			t.Changed = true
		}
		resolved = append(resolved, usual.inPlaceOf(t.Through(c.Tokens[i]))...)
	}
	c.Replace(resolved)
}

// isKeyOrTarget reports whether the name at i is given a value there, rather than used.
func (r resolver) isKeyOrTarget(i int) bool {
	if r.Tokens.Is(i+1, "=") {
		return r.Language != source.Go
	}
	return r.Tokens.Is(i+1, ":")
}

// inPlaceOf returns the name as tokens, with dots between its parts, that all lie where t does.
func (u usualName) inPlaceOf(t source.Token) source.Run {
	if len(u) == 0 {
		return source.Run{t}
	}
	dot := t
	dot.Text, dot.Kind = ".", source.Operator
	var tokens source.Run
	for _, part := range u {
		t.Text = part
		tokens = append(tokens, dot, t)
	}
	return tokens[1:]
}

func (u usualName) is(name string) bool { return len(u) == 1 && u[0] == name }

// standAloneMembers of a test module are usually imported by themselves.
var standAloneMembers = source.SetOf("it test describe suite expect mock before after beforeEach afterEach")

// member returns the usual name of a member of u.
func (u usualName) member(name string) usualName {
	switch {
	case u == nil:
		return reexported(name)
	case name == "default", name == "strict" && u.is("assert"):
		return u
	case standAloneMembers[name] && u.is("test"):
		return usualName{name}
	}
	return append(slices.Clone(u[:min(len(u), source.MaxGap)]), name)
}

// reexported recognizes the names that a project may pass on from a module of its own.
func reexported(name string) usualName {
	asserts := source.HasAnyPrefix(name, "assert", "expect") && !source.HasAnyPrefix(name, "expected")
	if asserts || name == "test" || name == "it" {
		return usualName{name}
	}
	return nil
}

// lookUp returns the binding of the name at i, and forgets those that have ended.
func (r resolver) lookUp(i int) binding {
	t := r.Tokens.At(i)
	if !t.IsName() || r.Tokens.Is(i-1, ".", "?.", "::") {
		return binding{}
	}
	for len(r.scopes[t.Text]) > 0 {
		stack := r.scopes[t.Text]
		if innermost := stack[len(stack)-1]; i < innermost.end {
			return innermost
		}
		r.scopes[t.Text] = stack[:len(stack)-1]
	}
	return binding{}
}

// bind records an alias, or an ordinary name that hides one.
func (r resolver) bind(name source.Token, usual usualName, end int) {
	matters := usual != nil || len(r.scopes[name.Text]) > 0
	if name.IsName() && matters {
		r.scopes[name.Text] = append(r.scopes[name.Text], binding{usual, end, name.Changed})
	}
}

// lastPart returns the last part of the usual name of the token at i, or else its own text.
func (r resolver) lastPart(i int) string {
	if usual := r.lookUp(i).usual; len(usual) > 0 {
		return usual[len(usual)-1]
	}
	return r.Tokens.Text(i)
}
