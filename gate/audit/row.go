package audit

import (
	"slices"

	"loopgate/gate/source"
)

var tableWords = setOf("parametrize parameterized each cases case tests table rows examples source scenarios vectors inputs samples")

// rows finds the cases that were taken out of a table, or rewritten in it.
func (s *suite) rows() {
	added, rowsNow := bag{}, map[*file][]tokens{}
	for _, f := range s.files {
		rowsNow[f] = s.changedRows(f.tests.new)
		for _, row := range rowsNow[f] {
			added[row.key()]++
		}
	}
	for _, f := range s.files {
		lost := slices.DeleteFunc(s.changedRows(f.tests.old), func(row tokens) bool { return added.take(row.key()) })
		if len(lost) > 0 {
			s.lostRows(f, lost, slices.DeleteFunc(rowsNow[f], func(row tokens) bool { return !added.take(row.key()) }))
		}
	}
}

func (s *suite) lostRows(f *file, lost, gained []tokens) {
	c, standing := f.tests.old, set{}
	for _, row := range s.tableRows(f.tests.new) {
		standing[row.key()] = true
	}
	for _, row := range lost {
		u, line := s.unitAt(c, row[0]), f.lineAfter(row.line())
		names := []string{u.name}
		if values := row.literals(); len(values) > 0 && len(values[0].text) > 2 {
			names = append(names, values[0].text)
		}
		if u.other == nil || standing[row.key()] || s.retired(f, names...) || s.concernsGone(row) {
			continue
		}
		if i, score := closest(row, gained, func(row tokens) tokens { return row }); score >= 0.25 {
			if now := gained[i]; now.shape() == row.shape() && !renamesCase(row, now) {
				s.weakened(!s.mayAffect(u.other), u.other, now.line(), "the case "+c.show(row)+" became "+f.tests.new.show(now)+": check that it is right")
			}
			gained = without(gained, i)
		} else if !s.carriedOver(row) {
			s.report(len(gained) == 0 || !s.productChanged, testDeleted, f.Path, line, "the case "+c.show(row)+" is removed from "+u.String())
		}
	}
}

// renamesCase reports whether two rows of one shape differ only in the title that they start with.
func renamesCase(old, now tokens) bool {
	was, is := old.literals(), now.literals()
	return len(was) > 2 && len(was) == len(is) && was[0] != is[0] && was[0].kind == source.String && slices.Equal(was[1:], is[1:])
}

func (s *suite) changedRows(c *code) []tokens {
	return slices.DeleteFunc(s.tableRows(c), func(row tokens) bool { return !row.changed() })
}

// tableRows lists the rows of the tables that tests loop over.
func (s *suite) tableRows(c *code) []tokens {
	var rows []tokens
	looped := set{}
	for i, t := range c.tokens {
		if c.tokens.is(i-1, "in", "of", "range") || c.tokens.is(i+2, "forEach") || c.tokens.is(int(t.up)-1, "parametrize", "each") {
			looped[t.text] = t.isName()
		}
	}
	for i := 0; i < len(c.tokens); i++ {
		if c.tokens.is(i, "#") && c.tokens.is(i+2, "case", "test_case") {
			rows = append(rows, c.tokens.inside(i+1))
		}
		if !c.tokens.is(i, "[", "{", "(") || !c.opensTable(i) && (!looped[c.tokens.text(i-2)] || !c.tokens.is(i-1, "=") || !c.tokens.is(i+1, "(", "[", "{")) {
			continue
		}
		for _, row := range c.tokens.inside(i).split(",") {
			if slices.ContainsFunc(row, token.isLiteral) {
				rows = append(rows, row)
			}
		}
		i = c.tokens.next(i) - 1
	}
	return rows
}

// opensTable reports whether the bracket holds a list that is named, declared or used as a table of cases.
func (c *code) opensTable(open int) bool {
	ts := c.tokens
	switch before := ts.at(open - 1); {
	case c.lang == source.Go:
		if ts[open].text != "{" || before.implied {
			return false
		}
		if before.text == "}" {
			return ts.is(int(before.up)-1, "struct")
		}
		if !ts.is(open-2, "]") {
			return false
		}
	case ts.is(open-1, "of") && ts.is(open-3, "Stream"):
		return true
	case ts[open].text == "(" && !ts.is(open-1, "=", ",", "in"), ts[open].text == "[" && before.isName() && !ts.is(open-1, "in", "of"),
		ts[open].text == "{" && (ts[open].size < 3 || ts[open+1].isName() && c.lang != source.JS || !ts.is(open-1, "=", "(")):
		return false
	}
	if ts.is(open-1, "in", "of") || ts.is(ts.next(open)+1, "forEach") {
		return true
	}
	// The names just before the list, or before the call that it is given to, say what it is.
	lead := ts[max(0, open-7):open]
	if up := int(ts[open].up); ts.is(up, "(") {
		lead = ts[max(0, up-1):up]
	}
	for i := len(lead) - 1; i >= 0 && !lead.is(i, ";", "{", "}"); i-- {
		if lead[i].isName() && (tableWords.hasAny(wordsOf(lead[i].text)) || lead[i].text == "range") {
			return true
		}
	}
	return false
}

var trims = phrasesOf("each ( ANY . slice/filter", "in/of/range ANY [ … :", "in/of ANY . slice/filter", "in ANY . iter ( ) . take/skip/filter", "parametrize ( ANY , ANY [")

// trimmedTable finds an old test that now loops over only a part of its cases.
func (s *suite) trimmedTable(u *unit) {
	for t := range trims.all(u.whole) {
		if t.changed && !trims.in(u.other.whole) && len(u.body) < len(u.other.body)+2*maxGap {
			s.review(testDisabled, u.file.Path, int(t.line), u.String()+" now runs only a part of its cases")
			return
		}
	}
}
