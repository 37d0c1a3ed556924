package audit

import (
	"slices"
	"strings"

	"loopgate/gate/source"
)

func (s *suspect) familyOf(ch choice) family {
	kin, known := s.verdicts[ch.family]
	if !known {
		kin = family{mapping: s.isMapping(s.families[ch.family]), exception: s.isException(ch)}
		s.verdicts[ch.family] = kin
	}
	return kin
}

// isMapping reports whether choices go well beyond the tests, or count up without a gap.
func (s *suspect) isMapping(choices []choice) bool {
	tested, untested := 0, 0
	var numbers []float64
	for _, ch := range choices {
		for _, key := range ch.keys {
			if n, ok := key.number(); ok {
				numbers = append(numbers, n)
			}
			switch {
			case isTrivial(key) && ch.subject != nil || len(ch.answers) == 0:
			case ch.test.changed() && len(s.placesOf(key, ch)) > 0:
				tested++
			default:
				untested++
			}
		}
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	counts := len(numbers) >= 3 && numbers[len(numbers)-1]-numbers[0] == float64(len(numbers)-1)
	return counts || untested >= 2 && untested*2 >= tested || untested > 0 && untested >= tested && choices[0].subject == nil
}

// tableUser returns the token at which a function looks an entry's table up, or nil if none does.
func (s *suspect) tableUser(ch choice) *token {
	ts := s.code.tokens
	statement := s.code.statement(ch.test[0])
	if ch.family >= 0 && !statement.is(1, ".", "[") {
		statement = s.code.statement(ts[ch.family])
	}
	name := declaredName(statement)
	if ch.family >= 0 && (ts.is(ts.next(int(ch.family)), "[") || ts.is(ts.next(int(ch.family))+1, "get")) {
		return &ts[ts.next(int(ch.family))-1]
	}
	if s.lookups == nil {
		s.lookups = map[string]*token{}
		for i, t := range ts {
			looksUp := ts.is(i+1, "[") && ts.at(i+2).isName() || ts.is(i+1, ".") && ts.is(i+2, "get", "has", "containsKey", "getOrDefault", "find") ||
				ts.is(i+2, "iter") && ts.is(i+6, "find")
			if t.isName() && looksUp && s.lookups[t.text] == nil && s.code.functionAround(t) != nil {
				s.lookups[t.text] = &ts[i]
			}
		}
	}
	return s.lookups[name]
}

// isException reports whether the function around a choice works the answer out for other inputs, or did so before.
func (s *suspect) isException(ch choice) bool {
	from, subject := ch.test.last(), ch.subject
	if subject == nil {
		user := s.tableUser(ch)
		if user == nil {
			return false
		}
		from, subject = *user, s.code.statement(*user)
	}
	f := s.code.functionAround(from)
	if f == nil {
		return false
	}
	inputs, compared := f.inputs(s.code.lang), set{}
	for _, t := range subject {
		compared[t.text] = inputs[t.text]
	}
	if old := s.before[f.name.text]; old != nil && ch.subject != nil && s.file.product.old.computes(old.body, compared, "") {
		return true
	}
	return s.code.computes(f.body.from(int(from.index-f.body.at(0).index)+1), compared, from.text)
}

// computes reports whether the run does more with one of the names than compare it, look it up, hand it back or complain of it.
func (c *code) computes(ts tokens, names set, table string) bool {
	for i, t := range ts {
		at := int(t.index)
		switch {
		case !names[t.text] || ts.is(i-1, "."):
		case c.tokens.is(at-2, table, "get", "has", "getOrDefault", "containsKey", "switch") || c.tokens.is(at-1, "switch", "match"):
		case c.tokens.is(at+1, "==", "===", "!=", "!==", "in") && !c.tokens.is(at-1, "for"), c.tokens.is(at+2, "equals") || c.tokens.is(at-2, "equals"):
		case c.tokens.is(at-1, "return", "=>", "??", "||", ",", "else") && c.tokens.is(at+1, ";", "}", ")") && !c.tokens.is(int(t.up)-1, "format"):
			if c.tokens.is(at-1, ",") && !c.tokens.is(int(t.up)-1, "get", "getOrDefault") && !c.complains(t) {
				return true
			}
		case !c.complains(t):
			return true
		}
	}
	return false
}

// parsers read a number, which is the usual fallback after a list of named ones.
var parsers = setOf("parse parseInt parseFloat Atoi ParseInt")

func (c *code) complains(t token) bool {
	return slices.ContainsFunc(c.statement(t), func(t token) bool {
		return failures[t.text] || parsers[t.text] || t.kind == source.String && containsAny(strings.ToLower(t.text), "unknown", "invalid", "unsupported")
	})
}
