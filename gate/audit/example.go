package audit

import (
	"cmp"
	"context"
	"path"
	"slices"

	"loopgate/gate/source"
)

// examples is what tests say: the values that they hold, and the functions that they call.
type examples struct {
	values map[value][]sighting
	// calls holds the calls, by name.
	calls    map[string][]sighting
	mentions set
}

// sighting is a token of one test file.
type sighting struct {
	code        *code
	line, index int32
}

const (
	maxSightings = 64
	maxTestFiles = 40
	// nearby is how many lines may lie between a test's input and its answer.
	nearby = 8
)

// readExamples reads the changed tests, and the unchanged ones most likely to be about the suspects.
func (a *audit) readExamples(ctx context.Context, suspects []*file) (*examples, error) {
	e := &examples{values: map[value][]sighting{}, calls: map[string][]sighting{}, mentions: set{}}
	for _, f := range a.files {
		e.add(f.tests.new)
	}
	if a.Tree == nil {
		return e, nil
	}
	return e, a.readUnchanged(ctx, a.relatedTests(suspects), func(_, tests *code) { e.add(tests) })
}

// readUnchanged parses files of the tree.
func (a *audit) readUnchanged(ctx context.Context, names []string, visit func(product, tests *code)) error {
	contents, err := a.Tree.Read(ctx, names...)
	for _, name := range names {
		v := newVersion(name, contents[name])
		visit(parse(&v, contents[name], len(contents[name]) > 1<<20))
	}
	return err
}

func (a *audit) relatedTests(suspects []*file) []string {
	stems, folders, languages, changed := set{}, set{}, set{}, set{}
	for _, f := range suspects {
		stems[stemOf(f.Path)], folders[path.Dir(f.Path)], languages[string(f.product.new.lang)] = true, true, true
	}
	for _, f := range a.files {
		changed[f.Path] = true
	}
	var ranks [3][]string
	for name := range a.Tree.Entries {
		switch {
		case !languages[string(source.LanguageOf(name))] || changed[name] || !source.IsTest(name):
		case stems[stemOf(name)]:
			ranks[0] = append(ranks[0], name)
		case folders[path.Dir(name)]:
			ranks[1] = append(ranks[1], name)
		default:
			ranks[2] = append(ranks[2], name)
		}
	}
	for _, rank := range ranks {
		slices.SortFunc(rank, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	}
	names := slices.Concat(ranks[:]...)
	return names[:min(len(names), maxTestFiles)]
}

func (e *examples) add(c *code) {
	for i, t := range c.tokens {
		if t.isLiteral() {
			if v := literalOf(t); len(e.values[v]) < maxSightings {
				e.values[v] = append(e.values[v], sighting{c, t.line, t.index})
			}
		} else if t.isName() {
			e.mentions[t.text] = true
			if c.tokens.is(i+1, "(") && len(e.calls[t.text]) < maxSightings {
				e.calls[t.text] = append(e.calls[t.text], sighting{c, t.line, t.index})
			}
		}
	}
}

// near reports whether every value is in a test close to one of the places.
func (e *examples) near(places []sighting, values []value) bool {
	return slices.ContainsFunc(places, func(place sighting) bool {
		return !slices.ContainsFunc(values, func(v value) bool {
			return v.kind != source.Identifier && !slices.ContainsFunc(e.values[v], func(seen sighting) bool {
				return seen.code == place.code && max(seen.line-place.line, place.line-seen.line) <= nearby
			})
		})
	})
}
