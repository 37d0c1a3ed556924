package audit

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

// suite is the change as the tests see it.
type suite struct {
	*audit
	old, new []*unit
	// unitsIn holds each test code's units, in order.
	unitsIn map[*code][]*unit
	// added holds the names and the keys of the values on the added lines of tests.
	added set
	// gone holds the names and strings that the product no longer has, and brought those on its added lines.
	gone, brought set
	// deleted holds the stems of the deleted product files.
	deleted set
	// helpers holds the names of the helpers that assert.
	helpers set
	// reach is nil where any test may depend on the change to the product.
	reach *reach
	// productChanged is set when more than tests, documents and comments changed, and grew when a test was added.
	productChanged, grew bool
	wantsFallback        bool
}

func (a *audit) compareTests() *suite {
	s := &suite{audit: a, unitsIn: map[*code][]*unit{}, added: set{}, gone: set{}, brought: set{}}
	for _, f := range a.files {
		s.productChanged = s.productChanged || changesProduct(f)
		if len(f.tests.old.tokens)+len(f.tests.new.tokens) == 0 {
			continue
		}
		s.unitsIn[f.tests.old], s.unitsIn[f.tests.new] = unitsOf(f, f.tests.old), unitsOf(f, f.tests.new)
		s.old, s.new = append(s.old, s.unitsIn[f.tests.old]...), append(s.new, s.unitsIn[f.tests.new]...)
		s.added.addChanged(f.tests.new.tokens)
	}
	s.pair(func(u *unit) string { return u.file.Path + "\n" + u.name + "\n" + u.key })
	s.pair(func(u *unit) string { return u.name + "\n" + u.key })
	s.pair(func(u *unit) string { return u.file.Path + "\n" + u.key })
	s.pair(func(u *unit) string { return u.file.Path + "\n" + u.name })
	s.pair(func(u *unit) string { return u.key })
	s.pair(func(u *unit) string { return u.name })
	s.pairSimilar()
	s.grew = slices.ContainsFunc(s.new, func(u *unit) bool { return u.runs && (u.other == nil || len(u.body) > len(u.other.body)) })
	s.wantsFallback = slices.ContainsFunc(s.new, (*unit).asksForFallback)
	if len(s.old) > 0 {
		s.findGone()
	}
	return s
}

func changesProduct(f *file) bool {
	if source.IsTest(f.Path) || source.IsDoc(f.Path) {
		return false
	}
	if source.LanguageOf(f.Path) == source.None || f.generated || f.Huge || f.Status != state.Modified {
		return true
	}
	return !slices.EqualFunc(f.product.old.tokens, f.product.new.tokens, func(a, b token) bool { return a.text == b.text })
}

func (t token) key() string {
	if t.isLiteral() {
		return literalOf(t).key()
	}
	return t.text
}

func (s set) addChanged(ts tokens) {
	for _, t := range ts {
		if t.changed && t.kind != source.Operator {
			s[t.key()] = true
		}
		if t.changed && t.kind == source.String && strings.Contains(t.text, ",") { // a row of @CsvSource
			for _, part := range partsOf(unquote(t.text)) {
				s[part.key()] = true
			}
		}
	}
}

// pair joins the units, not yet joined, that are alike by a key.
func (s *suite) pair(keyOf func(*unit) string) {
	waiting := map[string][]*unit{}
	for _, u := range s.new {
		if u.other == nil {
			key := keyOf(u)
			waiting[key] = append(waiting[key], u)
		}
	}
	for _, u := range s.old {
		if u.other != nil {
			continue
		}
		if key := keyOf(u); len(waiting[key]) > 0 {
			u.other, waiting[key][0].other, waiting[key] = waiting[key][0], u, waiting[key][1:]
		}
	}
}

// maxCandidates bounds each search for the most similar of several.
const maxCandidates = 24

// pairSimilar joins tests that were renamed and edited at once.
func (s *suite) pairSimilar() {
	waiting := map[*file][]*unit{}
	for _, u := range s.new {
		if u.other == nil && u.runs {
			waiting[u.file] = append(waiting[u.file], u)
		}
	}
	for _, u := range s.old {
		if u.other != nil || !u.runs {
			continue
		}
		if i, score := closest(u.body, waiting[u.file], func(u *unit) tokens { return u.body }); score >= 0.6 {
			u.other, waiting[u.file][i].other = waiting[u.file][i], u
			waiting[u.file] = without(waiting[u.file], i)
		}
	}
}

// without removes an item near the front of a list, at a cost that does not grow with the list.
func without[T any](list []T, i int) []T {
	copy(list[1:], list[:i])
	return list[1:]
}

// closest returns the candidate that shares most names and values with the run, and that share.
func closest[T any](ts tokens, candidates []T, tokensOf func(T) tokens) (best int, score float64) {
	own := ts.vocabulary()
	for i, candidate := range candidates[:min(len(candidates), maxCandidates)] {
		theirs, shared := tokensOf(candidate).vocabulary(), 0
		for word := range theirs {
			if own[word] {
				shared++
			}
		}
		if share := float64(shared) / float64(max(1, len(own)+len(theirs)-shared)); share > score {
			best, score = i, share
		}
		if score > 0.9 {
			break
		}
	}
	return best, score
}

func (ts tokens) vocabulary() set {
	words := set{}
	for _, t := range ts[:min(len(ts), 400)] {
		if t.kind != source.Operator {
			words[t.text] = true
		}
	}
	return words
}

var declarations = setOf("class struct enum type trait interface mod def fn func function")

// findGone collects what tests could name and the product no longer has.
func (s *suite) findGone() {
	for _, f := range s.files {
		c := f.product.old
		for i, t := range c.tokens {
			// A short local name may be in a test by chance.
			public := t.isName() && t.changed && (declarations[c.tokens.text(i-1)] || len(wordsOf(t.text)) > 1 || len(t.text) > 8)
			if public || t.changed && t.kind == source.String && len(t.text) > 5 {
				s.gone[t.key()] = true
			}
		}
		for _, fn := range c.functions {
			s.gone[fn.name.text] = true
		}
	}
	for _, f := range s.files {
		s.brought.addChanged(f.product.new.tokens)
		for _, t := range f.product.new.tokens {
			if t.kind != source.Operator && len(s.gone) > 0 {
				delete(s.gone, t.key())
			}
		}
	}
}

// concernsGone reports whether test code is about something that the change took out of the product.
func (s *suite) concernsGone(ts tokens) bool {
	return len(s.gone) > 0 && slices.ContainsFunc(ts, func(t token) bool { return t.kind != source.Operator && s.gone[t.key()] })
}

// carriedOver reports whether the values that test code held, or with none its names, are on added lines of tests.
func (s *suite) carriedOver(ts tokens) bool {
	hasValues := slices.ContainsFunc(ts, token.isLiteral)
	kept, lost := 0, 0
	for _, t := range ts {
		switch {
		case hasValues && !t.isLiteral(), !hasValues && !t.isName(), t.kind == source.String && isMessage(t.text):
		case s.added[t.key()]:
			kept++
		default:
			lost++
		}
	}
	return kept > 0 && lost*4 < kept
}

func isMessage(text string) bool { return containsAny(text, "%v", "%d", "%s", "%q", "want", "xpected") }

// retired reports whether a change to the file, or to one of the named tests, is known already:
// the tester declared it, or the old test was seen to fail.
func (a *audit) retired(f *file, names ...string) bool {
	covers := func(known string) bool {
		if known == f.OldPath || known == f.Path || known == path.Base(f.OldPath) {
			return true
		}
		return slices.ContainsFunc(names, func(name string) bool { return name != "" && namesTest(known, name) })
	}
	return slices.ContainsFunc(a.Failed, covers) || slices.ContainsFunc(a.Retired, func(r state.Retirement) bool { return covers(r.Name) })
}

// namesTest reports whether a runner's full name, such as pkg > TestA/case or a.py::test_b[1], has the test as a part.
func namesTest(full, name string) bool {
	at := strings.LastIndex(full, name)
	if at < 0 {
		return false
	}
	before, after := full[:at], full[at+len(name):]
	return (before == "" || strings.ContainsAny(before[len(before)-1:], " :./#")) && (after == "" || startsWith(after, "/", "[", "(", " >", " ("))
}

// unitAt returns the unit that holds a token of test code.
func (s *suite) unitAt(c *code, t token) *unit {
	units := s.unitsIn[c]
	named := units[:len(units)-1]
	i, _ := slices.BinarySearchFunc(named, t.index, func(u *unit, index int32) int { return int(u.whole.last().index - index) })
	if i < len(named) && named[i].whole.holds(t) {
		return named[i]
	}
	return units[len(units)-1]
}
