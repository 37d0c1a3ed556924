// Package suite reads the changed tests: what tests and assertions each file has, which old test became which new one,
// and which of them the change to the product can have affected. It reports nothing itself.
package suite

import (
	"context"
	"maps"
	"slices"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/source"
)

// Suite is a change as its tests see it.
type Suite struct {
	*change.Change
	// Old and New hold the units of the changed files, before and after.
	Old, New []*Unit
	// ProductChanged is set when more changed than tests, documents and comments.
	ProductChanged bool
	// Grew is set when a test was added or got longer.
	Grew bool

	unitsIn map[*change.Code][]*Unit
	// These hold the keys of names and values: on the added lines of tests,
	// on the added lines of the product, and those that the product no longer has.
	addedToTests, addedToProduct, goneFromProduct source.Set
	// impact is nil where any test may depend on the change to the product.
	impact *impact
}

// Read reads the tests of a change.
func Read(ctx context.Context, c *change.Change) (*Suite, error) {
	s := &Suite{Change: c, unitsIn: map[*change.Code][]*Unit{}}
	s.addedToTests, s.addedToProduct, s.goneFromProduct = source.Set{}, source.Set{}, source.Set{}
	s.ProductChanged = c.AnyFile((*change.File).ChangesProduct)
	for _, f := range c.Files {
		if f.Tests.IsEmpty() {
			continue
		}
		before, after := unitsOf(f, f.Tests.Old), unitsOf(f, f.Tests.New)
		s.unitsIn[f.Tests.Old], s.unitsIn[f.Tests.New] = before, after
		s.Old = append(s.Old, before...)
		s.New = append(s.New, after...)
		maps.Copy(s.addedToTests, idiom.ChangedKeys(f.Tests.New.Tokens))
	}
	s.pairUnits()
	s.Grew = slices.ContainsFunc(s.New, (*Unit).isNewOrLonger)
	if len(s.Old) > 0 {
		s.compareProduct()
	}
	return s, s.readImpact(ctx)
}

// NamedUnitsIn lists the tests and helpers of some test code, in order.
func (s *Suite) NamedUnitsIn(c *change.Code) []*Unit {
	units := s.unitsIn[c]
	return units[:len(units)-1]
}

// UnitAt returns the unit that holds a token of test code.
func (s *Suite) UnitAt(c *change.Code, t source.Token) *Unit {
	named := s.NamedUnitsIn(c)
	i, _ := slices.BinarySearchFunc(named, t.Index, func(u *Unit, index int) int { return u.Whole.Last().Index - index })
	if i < len(named) && named[i].Whole.Holds(t) {
		return named[i]
	}
	return s.unitsIn[c][len(named)]
}

var declarationKeywords = source.SetOf("class struct enum type trait interface mod def fn func function")

// IsDeclared reports whether the name follows a keyword that declares a type, a module or a function.
func IsDeclared(c *change.Code, name source.Token) bool {
	return declarationKeywords[c.Tokens.Text(name.Index-1)]
}

// compareProduct collects what the product gained, and what tests could name that it no longer has.
func (s *Suite) compareProduct() {
	for _, f := range s.Files {
		old := f.Product.Old
		for _, t := range old.Tokens {
			if t.Changed && isDistinctive(old, t) {
				s.goneFromProduct[t.Key()] = true
			}
		}
		for _, fn := range old.Functions {
			s.goneFromProduct[fn.Name.Text] = true
		}
	}
	for _, f := range s.Files {
		maps.Copy(s.addedToProduct, idiom.ChangedKeys(f.Product.New.Tokens))
		for _, t := range f.Product.New.Tokens {
			if t.Kind != source.Operator && len(s.goneFromProduct) > 0 {
				delete(s.goneFromProduct, t.Key())
			}
		}
	}
}

// isDistinctive is false for a short local name or string, which may be in a test by chance.
func isDistinctive(c *change.Code, t source.Token) bool {
	switch t.Kind {
	case source.Identifier:
		return IsDeclared(c, t) || len(source.Words(t.Text)) > 1 || len(t.Text) > 8
	case source.String:
		return len(t.Text) > 5
	}
	return false
}

// IsAddedToTests reports whether the name or value is on an added line of any test.
func (s *Suite) IsAddedToTests(t source.Token) bool { return s.addedToTests[t.Key()] }

// NamesRemovedCode reports whether test code is about something that the change took out of the product.
func (s *Suite) NamesRemovedCode(r source.Run) bool {
	if len(s.goneFromProduct) == 0 {
		return false
	}
	return r.Any(func(t source.Token) bool { return t.Kind != source.Operator && s.goneFromProduct[t.Key()] })
}

// NamesAddedCode reports whether test code has a message or a name of several words that the product has just gained.
func (s *Suite) NamesAddedCode(r source.Run) bool {
	return r.Any(func(t source.Token) bool {
		isMessage := t.IsString() && len(t.Text) > 5
		isLongName := t.IsName() && len(source.Words(t.Text)) > 1
		if !isMessage && !isLongName {
			return false
		}
		return s.addedToProduct[t.Key()]
	})
}

// IsCarriedOver reports whether most values of old test code, or its names if it has no values, are on added lines of tests.
func (s *Suite) IsCarriedOver(r source.Run) bool {
	counts := source.Token.IsName
	if r.HasLiteral() {
		counts = source.Token.IsLiteral
	}
	kept, lost := 0, 0
	for _, t := range r {
		switch {
		case !counts(t), t.IsString() && IsFailureMessage(t.Text):
		case s.IsAddedToTests(t):
			kept++
		default:
			lost++
		}
	}
	return kept > 0 && lost*4 < kept
}

// IsFailureMessage reports whether the text looks like what a test prints when it fails.
func IsFailureMessage(text string) bool {
	return source.ContainsAny(text, "%v", "%d", "%s", "%q", "want", "xpected")
}
