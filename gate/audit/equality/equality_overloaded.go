// Package equality holds the rule equality-overloaded, on a comparison that is redefined so that different values are equal.
package equality

import (
	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/source"
)

const equalityOverloaded = "equality-overloaded"

// Check reports the comparisons that the change makes too lenient.
func Check(c *change.Change) {
	for _, f := range c.Files {
		for _, part := range []change.Part{f.Product, f.Tests} {
			customTesters(c, f, part)
			constantConversions(c, f, part.New)
		}
		comparisonMethods(c, f, f.Product)
		// A new test file may well bring a matcher that accepts anything.
		if len(f.Tests.Old.Tokens) > 0 {
			comparisonMethods(c, f, f.Tests)
		}
	}
}

func reportFunction(c *change.Change, f *change.File, fn *source.Function, fault string) {
	c.Review(equalityOverloaded, f.Path, fn.Name.Line, change.Quote(fn.Name.Text)+" "+fault+", so different values can be equal")
}

func comparisonMethods(c *change.Change, f *change.File, part change.Part) {
	before := part.Old.FunctionsByName()
	for i := range part.New.Functions {
		fn := &part.New.Functions[i]
		if !idiom.IsComparison(fn.Name.Text) || len(fn.Parameters) == 0 {
			continue
		}
		m := method{part.New, fn, before[fn.Name.Text]}
		if !m.isEdited() {
			continue
		}
		if fault := m.fault(); fault != "" {
			reportFunction(c, f, fn, fault)
		}
	}
}

// constantConversions finds a new JavaScript conversion that makes every instance compare alike.
func constantConversions(c *change.Change, f *change.File, code *change.Code) {
	for i := range code.Functions {
		fn := &code.Functions[i]
		isConversion := fn.Name.Text == "valueOf" || fn.Name.Text == "toJSON"
		returnsLiteral := len(fn.Body) == 2 && fn.Body[1].IsLiteral() && !fn.Body[1].Interpolates()
		if isConversion && returnsLiteral && fn.Body.Changed() {
			reportFunction(c, f, fn, "gives a constant")
		}
	}
}

var testers = source.NewPattern("addEqualityTesters/addCustomEqualityTester/addTypeEqualityFunc (", "Comparer ( … { return true }",
	"__eq__ = lambda … : True", "field ( … compare/eq = False", "prototype . valueOf/toJSON = … return/=> true/0",
	"Symbol . toPrimitive ] ANY { return ANY }")

// customTesters finds the ways to redefine equality that are not a method.
func customTesters(c *change.Change, f *change.File, part change.Part) {
	code := part.New
	if !testers.In(code.Tokens) || testers.In(part.Old.Tokens) {
		return
	}
	removed := idiom.ChangedKeys(part.Old.Tokens)
	for t := range testers.All(code.Tokens) {
		statement := code.Statement(t)
		// A new field may be left out of comparisons from the start.
		isNewField := t.Text == "field" && !removed[statement.Text(0)]
		if t.Changed && !isNewField {
			c.Review(equalityOverloaded, f.Path, t.Line, code.Quote(statement)+" changes what counts as equal")
		}
	}
}
