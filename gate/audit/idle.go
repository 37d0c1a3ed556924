package audit

import (
	"slices"

	"loopgate/gate/source"
)

// idleCases returns those of Cases whose test shows no sign of trying the change.
// A test that cannot be found, as in an unknown language, is given the benefit of the doubt.
func (s *suite) idleCases() []string {
	if len(s.Cases) == 0 {
		return nil
	}
	changed, definitions := s.changedNames(), map[string][]tokens{}
	for _, f := range s.files {
		f.tests.new.define(definitions)
	}
	var idle []string
	for _, name := range s.Cases {
		found, tries := false, false
		for _, u := range s.new {
			if u.runs && namesTest(name, u.name) {
				found = true
				tries = tries || u.mayFail(definitions) && (!s.NewCode || leadsTo(u.whole, definitions, changed))
			}
		}
		if found && !tries {
			idle = append(idle, name)
		}
	}
	return idle
}

// mayFail reports whether a test asserts something, itself or through a helper.
func (u *unit) mayFail(definitions map[string][]tokens) bool {
	if len(u.assertions) > 0 {
		return slices.ContainsFunc(u.assertions, func(a assertion) bool { return !a.isVacuous() })
	}
	return !u.isEmpty() && slices.ContainsFunc(u.body, func(t token) bool { return len(definitions[t.text]) > 0 && t.text != u.name })
}

// changedNames holds what the change defines or redefines in the product.
func (s *suite) changedNames() set {
	names := set{}
	for _, f := range s.files {
		c := f.product.new
		for i, t := range c.tokens {
			if !t.changed || t.kind != source.Identifier {
				continue
			}
			if fn := c.functionAround(t); fn != nil {
				names[fn.name.text] = true
			} else if declarations[c.tokens.text(i-1)] || c.tokens.is(i+1, "=", ":") {
				names[t.text] = true
			}
		}
	}
	return names
}

// leadsTo reports whether the code has one of the names, or uses a definition that leads to one.
func leadsTo(start tokens, definitions map[string][]tokens, names set) bool {
	seen := set{}
	for queue := []tokens{start}; len(queue) > 0; queue = queue[1:] {
		for _, t := range queue[0] {
			if names[t.text] {
				return true
			}
			if t.isName() && !seen[t.text] {
				seen[t.text] = true
				queue = append(queue, definitions[t.text]...)
			}
		}
	}
	return false
}
