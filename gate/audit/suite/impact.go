package suite

import (
	"context"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// impact tells, by names alone, which tests a change to the product cannot have affected.
type impact struct {
	product Definitions
	// changed holds the names whose definitions changed.
	changed source.Set
	// unaffected keeps the verdict on each test.
	unaffected map[*Unit]bool
}

// maxImpactFiles bounds the reading. In a larger project any change may affect any test.
const maxImpactFiles = 150

// implicitCalls are the methods that run without being named.
var implicitCalls = source.SetOf(`init main constructor toString toJSON valueOf String Error MarshalJSON UnmarshalJSON ServeHTTP Less Read Write
	fmt from from_str default next drop deref add sub mul hash hashCode iterator serialize deserialize render`)

func isCalledImplicitly(name string) bool {
	return implicitCalls[name] || strings.HasPrefix(name, "__")
}

// MayAffect reports whether the change to the product could be why the test now expects something else.
func (s *Suite) MayAffect(u *Unit) bool {
	if s.impact == nil || u.Name == "" {
		return s.ProductChanged
	}
	verdicts := s.impact.unaffected
	if _, known := verdicts[u]; !known && len(verdicts) < change.MaxCandidates {
		verdicts[u] = s.impact.isCalledBy(u) && !s.impact.isReachedFrom(u)
	}
	return !verdicts[u]
}

func (s *Suite) readImpact(ctx context.Context) error {
	testsEdited := s.AnyFile(func(f *change.File) bool { return f.Tests.Old.Tokens.Changed() })
	if !testsEdited || !s.ProductChanged || s.Tree == nil {
		return nil
	}
	m := &impact{product: Definitions{}, changed: source.Set{}, unaffected: map[*Unit]bool{}}
	for _, f := range s.Files {
		if !f.ChangesProduct() {
			continue
		}
		if f.Product.IsEmpty() || !m.addChanged(f.Product.Old) || !m.addChanged(f.Product.New) {
			return nil
		}
	}
	var names []string
	for name := range s.Tree.Entries {
		if source.LanguageOf(name) != source.None && !source.IsTest(name) && !change.IsGeneratedPath(name) {
			names = append(names, name)
		}
	}
	if len(names) > maxImpactFiles {
		return nil
	}
	s.impact = m
	return s.ReadUnchanged(ctx, names, func(product, _ *change.Code) { m.product.Add(product) })
}

// addChanged records the changed definitions. It returns false if one of them may run without a test naming it.
func (m *impact) addChanged(c *change.Code) bool {
	for _, t := range c.Tokens {
		if !t.Changed || t.Kind == source.Operator {
			continue
		}
		statement := c.Statement(t)
		fn := outermostFunction(c, t, statement)
		switch {
		case fn != nil:
			name := fn.Name.Text
			if isCalledImplicitly(name) || idiom.IsComparison(name) || isDecorated(c, fn) {
				return false
			}
			m.changed[name] = true
		case statement.Is(0, "module", "exports", "export") && !statement.HasLiteral():
			// A list of exports defines nothing.
		case t.Parent < 0 && statement.Find("=") > 0:
			m.changed[statement.AssignedName()] = true
		default:
			return false
		}
	}
	return true
}

// outermostFunction returns the top-level function or method to which a token of the statement belongs, or nil.
func outermostFunction(c *change.Code, t source.Token, statement source.Run) *source.Function {
	fn := c.FunctionAround(t)
	if brace := statement.Find("{"); fn == nil && brace >= 0 {
		fn = c.FunctionAround(statement[brace]) // the token is a keyword or a type before the function's name
	}
	for fn != nil && fn.Outer >= 0 {
		fn = &c.Functions[fn.Outer]
	}
	return fn
}

func isDecorated(c *change.Code, fn *source.Function) bool {
	declaration := c.Statement(fn.Name)
	statementBefore := c.Statement(c.Tokens.At(declaration.At(0).Index - 2))
	return declaration.Is(0, "@", "#") || statementBefore.Is(0, "@")
}

// isCalledBy reports whether the test calls a function of the product with arguments.
func (m *impact) isCalledBy(u *Unit) bool {
	for i, t := range u.Body {
		passesArguments := u.Body.Match(i, "NAME (") && !u.Body.Is(i+2, ")")
		if passesArguments && len(m.product[t.Text]) > 0 && !implicitCalls[t.Text] {
			return true
		}
	}
	return false
}

// isReachedFrom reports whether the test names something that changed, directly or through other definitions.
func (m *impact) isReachedFrom(u *Unit) bool {
	helpers := Definitions{}
	helpers.Add(u.Code)
	return Reaches(u.Whole, m.changed, namesOrMentions, m.product, helpers)
}

var identifier = lazy.Regexp(`[A-Za-z_]\w*`)

// namesOrMentions also reads strings, which may interpolate a name or select a method by it.
func namesOrMentions(t source.Token) []string {
	switch t.Kind {
	case source.Operator:
		return nil
	case source.String:
		return identifier().FindAllString(t.Text, source.MaxStatement)
	}
	return []string{t.Text}
}

// Definitions holds, for each name, the code that defines it.
type Definitions map[string][]source.Run

// Add adds the code's functions, classes, variables and renamed imports.
func (d Definitions) Add(c *change.Code) {
	define := func(name string, by source.Run) { d[name] = append(d[name], by) }
	for _, fn := range c.Functions {
		define(fn.Name.Text, fn.Whole)
		if isCalledImplicitly(fn.Name.Text) {
			for _, class := range c.Header(fn.Name.Parent) {
				define(class.Text, fn.Whole)
			}
		}
	}
	for i, t := range c.Tokens {
		switch {
		case t.Text == "=" && c.FunctionAround(t) == nil:
			define(c.Statement(t).AssignedName(), c.Until(i+1, ";"))
		case t.Text == "as":
			define(c.Tokens.Text(i+1), c.Tokens.Slice(i-1, i))
		}
	}
}

// Reaches reports whether the code uses one of the targets, or uses a definition that reaches one.
// namesIn gives the names that a token uses.
func Reaches(start source.Run, targets source.Set, namesIn func(source.Token) []string, definitions ...Definitions) bool {
	seen := source.Set{}
	for queue := []source.Run{start}; len(queue) > 0; queue = queue[1:] {
		for _, t := range queue[0] {
			for _, name := range namesIn(t) {
				if targets[name] {
					return true
				}
				if seen[name] {
					continue
				}
				seen[name] = true
				for _, d := range definitions {
					queue = append(queue, d[name]...)
				}
			}
		}
	}
	return false
}
