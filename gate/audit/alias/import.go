package alias

import (
	"path"
	"strings"

	"loopgate/gate/source"
)

var (
	assertModules = source.SetOf("assert assert/strict power-assert uvu/assert")
	testModules   = source.SetOf("test ava tape @playwright/test")
	// The members of flatModules go by their own names.
	flatModules = source.SetOf("vitest @jest/globals bun:test mocha chai uvu unittest unittest.case")
	goPackages  = source.SetOf("testing require assert is")
)

// usualModule returns the usual name of a JavaScript or Python module.
func usualModule(name string) usualName {
	name = strings.TrimPrefix(name, "node:")
	switch {
	case assertModules[name]:
		return usualName{"assert"}
	case testModules[name]:
		return usualName{"test"}
	case name == "pytest", name == "expect":
		return usualName{name}
	case flatModules[name]:
		return usualName{}
	}
	return nil
}

// declareImports binds the names of the import statement at i, and returns its end.
func (r resolver) declareImports(i int) int {
	statement, scopeEnd := r.Until(i, ";"), r.BlockEnd(r.Tokens[i])
	list := statement.From(1)
	switch {
	case r.Language == source.Go:
		r.bindGoImports(list, scopeEnd)
	case r.Language == source.Python:
		r.bindPythonImports(statement, scopeEnd)
	case list.Is(1, "="): // TypeScript's import a = require(…)
		return r.declareVariables(i)
	case !list.HasOutsideBrackets("from"):
		return i
	default:
		module := usualModule(source.Unquote(list.After("from").Text(0)))
		for _, clause := range list.Before("from").Split(",") {
			r.bindPattern(clause, module, scopeEnd)
		}
	}
	return i + len(statement)
}

func (r resolver) bindGoImports(list source.Run, scopeEnd int) {
	for n, spec := range list {
		if name := path.Base(source.Unquote(spec.Text)); spec.IsString() && goPackages[name] {
			r.bind(list.At(n-1), usualName{name}, scopeEnd)
		}
	}
}

func (r resolver) bindPythonImports(statement source.Run, scopeEnd int) {
	keyword, list := statement.Find("import"), statement.After("import")
	if list.Is(0, "(") {
		list = list.Inside(0)
	}
	for _, clause := range list.Split(",") {
		switch {
		case keyword > 1: // from module import a as b
			module := strings.ReplaceAll(statement[1:keyword].Key(), " ", "")
			r.bind(clause.Last(), usualModule(module).member(clause[0].Text), scopeEnd)
		case len(clause) == 3 && clause.StartsWith("pytest/unittest as"):
			r.bind(clause[2], usualName{clause[0].Text}, scopeEnd)
		}
	}
}
