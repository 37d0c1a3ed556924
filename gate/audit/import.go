package audit

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
)

var (
	assertModules = setOf("assert assert/strict power-assert uvu/assert")
	testModules   = setOf("test ava tape @playwright/test")
	// The members of these go by their own names.
	toolboxes  = setOf("vitest @jest/globals bun:test mocha chai uvu unittest unittest.case")
	goPackages = setOf("testing require assert is")
	// globals need no import to be what they seem.
	globals = setOf("assert expect test it describe pytest unittest require")
)

// moduleOf returns the usual spelling of a JavaScript or Python module.
func moduleOf(name string) []string {
	switch name = strings.TrimPrefix(name, "node:"); {
	case assertModules[name]:
		return []string{"assert"}
	case testModules[name]:
		return []string{"test"}
	case name == "pytest", name == "expect":
		return []string{name}
	case toolboxes[name]:
		return []string{}
	}
	return nil
}

// imports binds the names of the import statement at i, and returns its end.
func (r resolver) imports(i int) int {
	statement, end := r.rest(i, ";"), r.blockEnd(i)
	list := statement.from(1)
	switch r.lang {
	case source.Go:
		for n, spec := range list {
			if name := path.Base(unquote(spec.text)); spec.kind == source.String && goPackages[name] {
				r.bind(list.at(n-1), []string{name}, end)
			}
		}
	case source.Python:
		r.pythonImports(statement, end)
	default:
		if list.is(1, "=") { // TypeScript's import a = require(…)
			return r.declarators(i)
		}
		from := list.find("from")
		if from < 0 {
			return i
		}
		for _, clause := range list[:from].split(",") {
			r.bindPattern(clause, moduleOf(unquote(list.text(from+1))), end)
		}
	}
	return i + len(statement)
}

func unbracketed(ts tokens) tokens {
	if ts.is(0, "(") {
		return ts.inside(0)
	}
	return ts
}

func (r resolver) pythonImports(statement tokens, end int) {
	keyword := statement.find("import")
	for _, clause := range unbracketed(statement.from(keyword + 1)).split(",") {
		switch {
		case keyword > 1:
			module := strings.ReplaceAll(statement[1:keyword].key(), " ", "")
			r.bind(clause.last(), member(moduleOf(module), clause[0].text), end)
		case len(clause) == 3 && clause.is(1, "as") && clause.is(0, "pytest", "unittest"):
			r.bind(clause[2], []string{clause[0].text}, end)
		}
	}
}

// bindPattern binds `a`, `* as a`, `{ b, c as d }` or `{ b: { c } }` to a value.
func (r resolver) bindPattern(target tokens, value []string, end int) {
	if !target.is(0, "{") {
		r.bind(target.last(), value, end)
		return
	}
	for _, field := range target.inside(0).split(",") {
		r.bindPattern(field.from(field.find(":", "as")+1), member(value, field[0].text), end)
	}
}

// declarators binds the names of the JavaScript declaration at i, and returns the end of those that are aliases.
func (r resolver) declarators(i int) int {
	declared, end := i+1, r.blockEnd(i)
	for _, part := range r.rest(i+1, ";").split(",") {
		target, value := part[:min(len(part), part.next(0))], part.from(part.find("=")+1)
		usual := r.valueOf(value)
		if usual == nil && !value.is(0, "require") && target.is(0, "{") {
			continue
		}
		r.bindPattern(target, usual, end)
		if int(part[0].index) <= declared+1 && (usual != nil || value.is(0, "require") && value.next(1) == len(value)) {
			declared = int(part.last().index) + 1
		}
	}
	return declared
}

// valueOf returns the usual spelling of an expression that only names a part of a test library.
func (r resolver) valueOf(value tokens) []string {
	if value.is(0, "await") {
		value = value[1:]
	}
	if len(value) == 0 {
		return nil
	}
	usual, at := r.lookUp(int(value[0].index)).usual, 1
	switch {
	case value.is(0, "require", "import") && value.is(1, "("):
		usual, at = moduleOf(unquote(value.text(2))), value.next(1)
	case value.is(0, "self") && startsWith(value.text(2), "assert"):
		usual = []string{"self"}
	case usual == nil && globals[value[0].text] && len(r.scopes[value[0].text]) == 0:
		usual = []string{value[0].text}
	}
	for ; usual != nil && value.is(at, "."); at += 2 {
		if value.is(at+1, "New", "extend") && value.next(at+2) == len(value) {
			return usual // the same library, tied to a test or given fixtures
		}
		usual = member(usual, value.text(at+1))
	}
	if at != len(value) || slices.Contains(usual, "t") { // the fields of a test's handle are data
		return nil
	}
	return usual
}
