package hardcoded

import (
	"cmp"
	"context"
	"path"
	"slices"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

// examples is what the tests hold: their values, the functions that they call, and all their names.
type examples struct {
	values map[source.Value][]occurrence
	calls  map[string][]occurrence
	names  source.Set
}

// occurrence is a token of one test file.
type occurrence struct {
	code        *change.Code
	line, index int
}

const (
	maxOccurrences = 64
	maxTestFiles   = 40
	// maxDistance is how many lines may lie between a test's input and its answer.
	maxDistance = 8
)

// readExamples reads the changed tests, and the unchanged ones most likely to be about the product files.
func readExamples(ctx context.Context, c *change.Change, products []*change.File) (*examples, error) {
	e := &examples{values: map[source.Value][]occurrence{}, calls: map[string][]occurrence{}, names: source.Set{}}
	for _, f := range c.Files {
		e.add(f.Tests.New)
	}
	if c.Tree == nil {
		return e, nil
	}
	return e, c.ReadUnchanged(ctx, relatedTests(c, products), func(_, tests *change.Code) { e.add(tests) })
}

// relatedTests lists unchanged test files: first those named for a product file, then those beside one, then the rest.
func relatedTests(c *change.Change, products []*change.File) []string {
	stems, folders, changed, languages := source.Set{}, source.Set{}, source.Set{}, map[source.Language]bool{}
	for _, f := range products {
		stems[change.Stem(f.Path)] = true
		folders[path.Dir(f.Path)] = true
		languages[f.Product.New.Language] = true
	}
	for _, f := range c.Files {
		changed[f.Path] = true
	}
	var named, beside, rest []string
	for name := range c.Tree.Entries {
		switch {
		case !languages[source.LanguageOf(name)], changed[name], !source.IsTest(name):
		case stems[change.Stem(name)]:
			named = append(named, name)
		case folders[path.Dir(name)]:
			beside = append(beside, name)
		default:
			rest = append(rest, name)
		}
	}
	for _, names := range [][]string{named, beside, rest} {
		slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	}
	all := slices.Concat(named, beside, rest)
	return all[:min(len(all), maxTestFiles)]
}

func (e *examples) add(tests *change.Code) {
	for i, t := range tests.Tokens {
		here := occurrence{tests, t.Line, t.Index}
		switch {
		case t.IsLiteral():
			if v := t.Value(); len(e.values[v]) < maxOccurrences {
				e.values[v] = append(e.values[v], here)
			}
		case t.IsName():
			e.names[t.Text] = true
			if tests.Tokens.Is(i+1, "(") && len(e.calls[t.Text]) < maxOccurrences {
				e.calls[t.Text] = append(e.calls[t.Text], here)
			}
		}
	}
}

func (e *examples) isInTests(v source.Value) bool { return len(e.values[v]) > 0 }

// areNear reports whether a test holds all the values close to one of the places. True and false need not be there.
func (e *examples) areNear(places []occurrence, values ...source.Value) bool {
	return slices.ContainsFunc(places, func(place occurrence) bool {
		for _, v := range values {
			if v.Kind != source.Identifier && !place.isWithin(maxDistance, e.values[v]) {
				return false
			}
		}
		return true
	})
}

// isWithin reports whether one of the others is in the same file, at most so many lines away.
func (o occurrence) isWithin(lines int, others []occurrence) bool {
	return slices.ContainsFunc(others, func(other occurrence) bool {
		return other.code == o.code && max(other.line-o.line, o.line-other.line) <= lines
	})
}

// surroundings returns the code around a call, where its inputs are set up.
func (o occurrence) surroundings() source.Run {
	return o.code.Tokens.Slice(o.index-source.MaxStatement/2, o.index+source.MaxStatement/2)
}
