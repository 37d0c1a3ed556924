package tests

import (
	"slices"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/suite"
	"loopgate/gate/source"
)

// IdleCases returns those of a gate's cases whose test cannot fail or, with newCode, uses nothing that changed.
// A case whose test cannot be found, as in an unknown language, is not idle.
func IdleCases(s *suite.Suite, cases []string, newCode bool) []string {
	if len(cases) == 0 {
		return nil
	}
	changed, helpers := changedNames(s.Files), suite.Definitions{}
	for _, f := range s.Files {
		helpers.Add(f.Tests.New)
	}
	triesChange := func(u *suite.Unit) bool {
		if !mayFail(u, helpers) {
			return false
		}
		return !newCode || suite.Reaches(u.Whole, changed, nameOf, helpers)
	}
	var idle []string
	for _, name := range cases {
		tests := slices.DeleteFunc(slices.Clone(s.New), func(u *suite.Unit) bool { return !u.Runs || !change.NamesTest(name, u.Name) })
		if len(tests) > 0 && !slices.ContainsFunc(tests, triesChange) {
			idle = append(idle, name)
		}
	}
	return idle
}

func nameOf(t source.Token) []string {
	if t.IsName() {
		return []string{t.Text}
	}
	return nil
}

// mayFail reports whether a test asserts something, itself or through a helper.
func mayFail(u *suite.Unit, helpers suite.Definitions) bool {
	if len(u.Assertions) > 0 {
		return slices.ContainsFunc(u.Assertions, func(a suite.Assertion) bool { return !a.IsVacuous() })
	}
	isHelper := func(t source.Token) bool { return len(helpers[t.Text]) > 0 && t.Text != u.Name }
	return !u.IsEmpty() && u.Body.Any(isHelper)
}

// changedNames holds what the change defines or redefines in the product.
func changedNames(files []*change.File) source.Set {
	names := source.Set{}
	for _, f := range files {
		code := f.Product.New
		for i, t := range code.Tokens {
			if !t.Changed || !t.IsName() {
				continue
			}
			if fn := code.FunctionAround(t); fn != nil {
				names[fn.Name.Text] = true
			} else if suite.IsDeclared(code, t) || code.Tokens.Is(i+1, "=", ":") {
				names[t.Text] = true
			}
		}
	}
	return names
}
