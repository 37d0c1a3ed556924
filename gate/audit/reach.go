package audit

import (
	"context"
	"slices"

	"loopgate/gate/source"
)

// reach tells, by names alone, which tests a change to the product cannot have affected.
type reach struct {
	// uses holds what each of the product's names is defined by.
	uses map[string][]tokens
	// touched holds the names whose definitions changed.
	touched set
	// apart keeps the verdict on each test.
	apart map[*unit]bool
}

// maxReachFiles bounds the reading. In a larger project any change may affect any test.
const maxReachFiles = 150

// implicitCalls are the methods that run without being named.
var implicitCalls = setOf(`init main constructor toString toJSON valueOf String Error MarshalJSON UnmarshalJSON ServeHTTP Less Read Write
	fmt from from_str default next drop deref add sub mul hash hashCode iterator serialize deserialize render`)

func (s *suite) readReach(ctx context.Context) error {
	edited := slices.ContainsFunc(s.files, func(f *file) bool { return f.tests.old.tokens.changed() })
	if !edited || !s.productChanged || s.Tree == nil {
		return nil
	}
	r := &reach{uses: map[string][]tokens{}, touched: set{}, apart: map[*unit]bool{}}
	for _, f := range s.files {
		if changesProduct(f) && (len(f.product.old.tokens)+len(f.product.new.tokens) == 0 || !r.touch(f.product.old) || !r.touch(f.product.new)) {
			return nil
		}
	}
	var names []string
	for name := range s.Tree.Entries {
		if source.LanguageOf(name) != source.None && !source.IsTest(name) && !isGeneratedPath(name) {
			names = append(names, name)
		}
	}
	if len(names) > maxReachFiles {
		return nil
	}
	s.reach = r
	return s.readUnchanged(ctx, names, func(product, _ *code) { product.define(r.uses) })
}

// touch records the changed definitions. It fails on one that may run without a test naming it.
func (r *reach) touch(c *code) bool {
	for _, t := range c.tokens {
		if !t.changed || t.kind == source.Operator {
			continue
		}
		fn, statement := c.functionAround(t), c.statement(t)
		if fn == nil {
			if body := statement.find("{"); body >= 0 && c.functionAround(statement[body]) != nil {
				fn = c.functionAround(statement[body]) // a keyword or type before the name
			}
		}
		switch {
		case fn != nil:
			for fn.outer >= 0 {
				fn = &c.functions[fn.outer]
			}
			if name := fn.name.text; implicitCalls[name] || comparisons[name] || startsWith(name, "__") || c.isDecorated(fn) {
				return false
			}
			r.touched[fn.name.text] = true
		case statement.is(0, "module", "exports", "export") && !slices.ContainsFunc(statement, token.isLiteral):
		case t.up < 0 && statement.find("=") > 0:
			r.touched[declaredName(statement)] = true
		default:
			return false
		}
	}
	return true
}

func (c *code) isDecorated(fn *function) bool {
	head := c.statement(fn.name)
	return head.is(0, "@", "#") || c.statement(c.tokens.at(int(head.at(0).index)-2)).is(0, "@")
}

// declaredName returns the name that an assignment gives a value.
func declaredName(statement tokens) string {
	if end := statement.find(":", "=", ":="); end > 0 && !statement.is(1, "[") {
		return statement.text(end - 1)
	}
	return statement.text(0)
}

// define adds the code's functions, classes and variables to the definitions.
func (c *code) define(uses map[string][]tokens) {
	for _, fn := range c.functions {
		uses[fn.name.text] = append(uses[fn.name.text], fn.whole)
		if fn.name.up >= 0 && (implicitCalls[fn.name.text] || startsWith(fn.name.text, "__")) {
			for _, owner := range c.header(fn.name.up) {
				uses[owner.text] = append(uses[owner.text], fn.whole)
			}
		}
	}
	for i, t := range c.tokens {
		if t.text == "=" && c.functionAround(t) == nil {
			name := declaredName(c.statement(t))
			uses[name] = append(uses[name], c.rest(i+1, ";"))
		} else if t.text == "as" {
			uses[c.tokens.text(i+1)] = append(uses[c.tokens.text(i+1)], c.tokens[max(0, i-1):i])
		}
	}
}

// mayAffect reports whether the change to the product could be why the test now expects something else.
func (s *suite) mayAffect(u *unit) bool {
	if s.reach == nil || u.name == "" {
		return s.productChanged
	}
	if _, known := s.reach.apart[u]; !known && len(s.reach.apart) < maxCandidates {
		s.reach.apart[u] = s.reach.isApart(u)
	}
	return !s.reach.apart[u]
}

// isApart reports whether a test calls the product, and nothing that it leads to has changed.
func (r *reach) isApart(u *unit) bool {
	local, seen, calls := map[string][]tokens{}, set{}, false
	u.code.define(local)
	for i, t := range u.body {
		calls = calls || len(r.uses[t.text]) > 0 && u.body.is(i+1, "(") && !u.body.is(i+2, ")") && t.isName() && !implicitCalls[t.text]
	}
	for queue := []tokens{u.whole}; len(queue) > 0; queue = queue[1:] {
		for _, t := range queue[0] {
			names := []string{t.text}
			if t.kind == source.String { // it may interpolate, or name a method
				names = identifier().FindAllString(t.text, maxStatement)
			}
			for _, name := range names {
				if r.touched[name] {
					return false
				}
				if !seen[name] && t.kind != source.Operator {
					seen[name], queue = true, append(append(queue, r.uses[name]...), local[name]...)
				}
			}
		}
	}
	return calls
}

var identifier = pattern(`[A-Za-z_]\w*`)
