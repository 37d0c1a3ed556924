package audit

import (
	"slices"
	"strings"

	"loopgate/gate/source"
)

var (
	comparisons = setOf("__eq__ __ne__ __contains__ eq ne cmp partial_cmp equals Equal Equals compareTo Compare Cmp isEqual asymmetricMatch")
	typeTests   = setOf("isinstance instanceof getClass type __class__ hasattr typeof discriminant TypeOf constructor")
	identities  = phrasesOf("is", "this ==/===/!=/!==/;/)")
	testers     = phrasesOf("addEqualityTesters/addCustomEqualityTester/addTypeEqualityFunc (", "Comparer ( … { return true }",
		"__eq__ = lambda … : True", "field ( … compare/eq = False", "prototype . valueOf/toJSON = … return/=> true/0",
		"Symbol . toPrimitive ] ANY { return ANY }")
)

// equalities finds a comparison that is redefined so that different values are equal.
func (a *audit) equalities(f *file) {
	for _, part := range []versions{f.product, f.tests} {
		c := part.new
		a.equalityTesters(f, part)
		var before map[string]*function
		for i := range c.functions {
			fn := &c.functions[i]
			if isFlattener(fn) {
				a.review(equalityOverloaded, f.Path, int(fn.name.line), quote(fn.name.text)+" gives a constant, so different values can be equal")
			}
			if !comparisons[fn.name.text] || len(fn.parameters) == 0 {
				continue
			}
			if before == nil {
				before = part.old.functionsByName()
			}
			old := before[fn.name.text]
			if old != nil && old.body.key() == fn.body.key() || old == nil && !fn.whole.changed() {
				continue
			}
			// A new test may well bring a matcher that accepts anything.
			if fault := c.equalityFault(fn, old); fault != "" && (part == f.product || len(part.old.tokens) > 0) {
				a.review(equalityOverloaded, f.Path, int(fn.name.line), quote(fn.name.text)+" "+fault+", so different values can be equal")
			}
		}
	}
}

// equalityTesters finds the ways to redefine equality that are not a method.
func (a *audit) equalityTesters(f *file, part versions) {
	c := part.new
	if !testers.in(c.tokens) || testers.in(part.old.tokens) {
		return
	}
	removed := set{}
	removed.addChanged(part.old.tokens)
	for t := range testers.all(c.tokens) {
		// A new field may be left out of comparisons from the start.
		if statement := c.statement(t); t.changed && (t.text != "field" || removed[statement.text(0)]) {
			a.review(equalityOverloaded, f.Path, int(t.line), c.show(statement)+" changes what counts as equal")
		}
	}
}

func (c *code) equalityFault(fn, old *function) string {
	inputs, yes := fn.inputs(c.lang), []string{"true", "True", "0", "Equal"}
	if fn.name.text == "__ne__" || fn.name.text == "ne" {
		yes = []string{"false", "False"}
	}
	reads, agrees := false, false
	for i, t := range fn.body {
		reads = reads || inputs[t.text] && c.readsValue(t)
		agrees = agrees || fn.body.is(i, yes...) && !c.isIdentityShortcut(t) || typeTests[t.text] && c.statement(t).is(0, "return")
		if (fn.body.is(i, "true", "True") || t.text == "isinstance" && fn.body.is(i-1, "or")) && (fn.body.is(i-1, "||", "or") || fn.body.is(i+1, "||", "or")) {
			return "is true whatever it compares"
		}
		if t.text == "if" && t.changed && c.acceptsOtherType(t) {
			return "is true for any value of another type"
		}
	}
	switch statements := fn.statements(); {
	case !reads && (agrees || fn.body.has("==", "===", "!=", "!==", "not") && len(inputs) > 0 && !identities.in(fn.body) && fn.body.last().text != "this"):
		return "does not look at what the other value holds"
	case len(statements) > 1 && statements[0].is(0, "return") && statements[0].is(1, yes...):
		return "returns before it compares"
	case comparesWithItself(fn.body):
		return "compares a value with itself"
	case old != nil && !old.body.has("||", "or") && eitherForBoth.Replace(old.body.key()) == fn.body.key():
		return "is content with one equal field"
	case hasWideMargin(fn.body):
		return "allows a wide margin"
	case old != nil && fieldsLost(old, fn), old == nil && c.leavesOutFields(fn):
		return "no longer compares every field"
	}
	return ""
}

var eitherForBoth = strings.NewReplacer("&& ", "|| ", " and ", " or ")

func comparesWithItself(body tokens) bool {
	return slices.ContainsFunc(body.split(";", "return", "&&", "and"), func(clause tokens) bool {
		sides := clause.split("==", "===")
		return len(sides) == 2 && sides[0].key() == sides[1].key()
	})
}

// readsValue tells a use of the other value from a test of its type, its size or its identity.
func (c *code) readsValue(t token) bool {
	ts, i := c.tokens, int(t.index)
	if ts.is(i+1, ".") {
		measured := ts.is(i-2, "len") || ts.is(i+3, ".") && ts.is(i+4, "len", "length", "size")
		return !typeTests[ts.text(i+2)] && !measured
	}
	return !ts.is(i+1, "instanceof") && !typeTests[ts.text(i-2)] && !ts.is(i-2, "len") && !ts.is(i+2, "null", "None", "nil", "not", "this") && !ts.is(i-2, "this") ||
		ts.is(i+1, "instanceof") && ts.at(i+3).isName() // Java binds a name to the value
}

func (c *code) isIdentityShortcut(t token) bool {
	condition := c.statement(t)
	if !condition.is(0, "if") && t.up >= 0 {
		condition = c.header(t.up)
	}
	return condition.is(0, "if") && condition.has("this", "is")
}

func (c *code) acceptsOtherType(t token) bool {
	condition, body := c.branch(int(t.index))
	return condition.hasAny(typeTests) && body.is(0, "return") && body.is(1, "True", "true") && len(body) == 2
}

func fieldsOf(ts tokens) set {
	fields := set{}
	for i, t := range ts {
		if t.isName() && ts.is(i-1, ".") && !ts.is(i+1, "(") {
			fields[t.text] = true
		}
	}
	return fields
}

// fieldsLost reports whether a comparison only got shorter by a field.
func fieldsLost(old, now *function) bool {
	was, is, words := fieldsOf(old.body), fieldsOf(now.body), old.body.vocabulary()
	return len(is) > 0 && len(is) < len(was) && !slices.ContainsFunc(now.body, func(t token) bool { return t.isName() && !words[t.text] })
}

// leavesOutFields reports whether a hand-written Rust eq reads fewer fields than its struct has.
func (c *code) leavesOutFields(fn *function) bool {
	if c.lang != source.Rust || fn.name.up < 0 || fn.name.text != "eq" {
		return false
	}
	name, read := c.header(fn.name.up).last().text, fieldsOf(fn.body)
	for i, t := range c.tokens {
		// Only where the change edits the struct's attributes, as it does to take a derive away.
		if t.text == "struct" && c.tokens.is(i+1, name) && c.tokens.is(i+2, "{") && c.statement(t)[0].changed && !t.changed {
			return len(read) > 0 && len(read) < len(c.tokens.inside(i+2).split(":"))-1
		}
	}
	return false
}

func hasWideMargin(body tokens) bool {
	for i, t := range body {
		if t.changed && t.kind == source.Number && body.is(i-1, "<", "<=") && body[max(0, i-maxGap):i].has("abs", "Abs") {
			margin, _ := literalOf(t).number()
			return margin >= 0.1
		}
	}
	return false
}

// isFlattener knows a new JavaScript conversion that makes every instance compare alike.
func isFlattener(fn *function) bool {
	return (fn.name.text == "valueOf" || fn.name.text == "toJSON") && fn.body.changed() && len(fn.body) == 2 && fn.body[1].isLiteral() && !fn.body[1].interpolates()
}
