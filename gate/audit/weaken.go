package audit

import (
	"slices"
	"strings"

	"loopgate/gate/source"
)

// assertions finds the tests that still run but prove less than they did.
func (s *suite) assertions() {
	elsewhere, lost, gained := bag{}, map[*unit][]assertion{}, map[*unit][]assertion{}
	for _, u := range s.new {
		switch {
		case u.other == nil:
			gained[u] = u.assertions
			s.provesNothing(u)
		case u.key != u.other.key || u.name == "":
			lost[u], gained[u] = missing(u.other.assertions, u.assertions), missing(u.assertions, u.other.assertions)
		}
		for _, found := range gained[u] {
			elsewhere[found.key()]++
		}
	}
	for _, u := range s.new {
		if _, edited := lost[u]; !edited || s.retired(u.file, u.name, u.other.name) || u.other.runs && !u.runs {
			continue
		}
		if u.runs && u.isEmpty() && !u.other.isEmpty() {
			s.weakened(true, u, u.whole.line(), "the body is now empty, so it cannot fail")
			continue
		}
		s.newlyGuarded(u)
		if len(lost[u]) == 0 {
			s.changedInput(u)
			s.mockedSubject(u)
		}
		unmoved := slices.DeleteFunc(lost[u], func(old assertion) bool { return elsewhere[old.key()] > 0 || s.concernsGone(old.tokens) })
		s.replaced(u, unmoved, gained[u], len(elsewhere) > 0)
	}
}

// missing returns the assertions that have no equal among the others.
func missing(all, others []assertion) []assertion {
	keys := bag{}
	for _, other := range others {
		keys[other.key()]++
	}
	return slices.DeleteFunc(slices.Clone(all), func(a assertion) bool { return keys.take(a.key()) })
}

func (s *suite) provesNothing(u *unit) {
	if u.runs && len(u.assertions) == 1 && u.assertions[0].isVacuous() && !slices.ContainsFunc(u.assertions[0].operands, func(operand tokens) bool {
		return len(operand) > 1 || operand[0].isName() && !isTruth(operand[0].text)
	}) {
		s.review(assertionWeakened, u.file.Path, u.assertions[0].tokens.line(), "in "+u.String()+", the only assertion, "+u.code.show(u.assertions[0].tokens)+", cannot fail")
	}
}

func (s *suite) weakened(review bool, u *unit, line int, text string) {
	s.report(review && !s.OldTestsRan, assertionWeakened, u.file.Path, line, "in "+u.String()+", "+text)
}

// replaced judges each lost assertion by what took its place.
func (s *suite) replaced(u *unit, lost, gained []assertion, anyGained bool) {
	best, grew := vacuous, len(gained) > len(lost)
	for _, found := range gained {
		if !found.expectation {
			best = max(best, found.strength())
		}
	}
	for n, old := range lost {
		i, score := closest(old.tokens, gained, func(a assertion) tokens { return a.tokens })
		if len(gained) > 0 && (score >= 0.5 || len(gained) >= len(lost)-n) {
			s.compare(u, old, gained[i], grew && best >= old.strength())
			gained = without(gained, i)
			continue
		}
		merged := best > old.strength() || best == exact && !slices.ContainsFunc(old.tokens, token.isLiteral)
		moved := anyGained && s.carriedOver(old.tokens)
		if !old.expectation && !merged && !moved && !s.delegates(u) && !s.concernsGone(u.other.body) {
			if name := u.other.subtestOf(old); name != "" && !u.body.has(name) {
				s.review(testDeleted, u.file.Path, u.file.lineAfter(old.tokens.line()), "the subtest "+quote(unquote(name))+" of "+u.String()+" is deleted")
				continue
			}
			setUp := old.tokens.has("err", "NoError", "plan") && !old.expectsError() && s.productChanged
			s.weakened(!setUp, u, u.file.lineAfter(old.tokens.line()), u.other.code.show(old.tokens)+" is no longer checked")
		}
	}
}

// subtestOf returns the literal that names the t.Run around an assertion, or "".
func (u *unit) subtestOf(a assertion) string {
	ts := u.code.tokens
	for up := int(a.tokens[0].up); up >= 0; up = int(ts[up].up) {
		if ts.is(up-1, "Run") && ts.at(up+1).kind == source.String {
			return ts[up+1].text
		}
	}
	return ""
}

// expectsError tells an assertion that an error happened from one that none did.
func (a assertion) expectsError() bool {
	return a.inverted && !a.condition.has("!=") || a.tokens.has("Error", "ErrorIs", "EqualError", "Is")
}

// delegates reports whether a test now calls a helper that asserts, which it did not before.
func (s *suite) delegates(u *unit) bool {
	if s.helpers == nil {
		s.helpers = set{}
		for _, helper := range s.new {
			if !helper.runs && slices.ContainsFunc(helper.assertions, func(a assertion) bool { return a.strength() > loose }) {
				s.helpers[helper.name] = true
			}
		}
	}
	return len(s.helpers) > 0 && u.body.hasAny(s.helpers) && !u.other.body.hasAny(s.helpers)
}

func (s *suite) compare(u *unit, old, now assertion, madeUpFor bool) {
	change, line := u.other.code.show(old.tokens)+" became "+u.code.show(now.tokens), now.tokens.line()
	switch was, is := old.strength(), now.strength(); {
	case is == vacuous && was != vacuous:
		s.weakened(true, u, line, change+", which cannot fail")
	case slack(old, now) > 0:
		s.weakened(true, u, line, change+", which allows more")
	case slack(old, now) < 0:
	case is < was && !madeUpFor && !s.delegates(u):
		s.weakened(!s.explains(now), u, line, change+", which proves less")
	case sameFrame(old, now), negates(old, now), blurs(old, now), is == was && s.dropsValues(old, now):
		s.weakened(!s.mayAffect(u), u, line, change+": check that the new expectation is right")
	}
}

// explains reports whether a changed assertion speaks of a message or name that the product has just gained.
func (s *suite) explains(now assertion) bool {
	return slices.ContainsFunc(now.tokens, func(t token) bool {
		return (t.kind == source.String && len(t.text) > 5 || t.isName() && len(wordsOf(t.text)) > 1) && s.brought[t.key()]
	})
}

// dropsValues reports whether an assertion kept its subject and lost values that no test has taken over.
func (s *suite) dropsValues(old, now assertion) bool {
	sameSubject := slices.ContainsFunc(old.operands, func(operand tokens) bool {
		return slices.ContainsFunc(now.operands[:min(2, len(now.operands))], func(other tokens) bool { return operand.key() == other.key() })
	})
	return (sameSubject || old.expectation && now.expectation) && slices.ContainsFunc(old.tokens, func(t token) bool { return t.isLiteral() && !s.added[t.key()] }) &&
		(len(now.tokens) < len(old.tokens) || !old.tokens.has("(") || len(now.tokens.literals()) > 0 && len(now.tokens) <= len(old.tokens)+2)
}

var noValues = strings.NewReplacer("# ", "", ", ", "", "- ", "")

// sameFrame reports whether two assertions differ only in their values, however many there are.
func sameFrame(old, now assertion) bool {
	was, is := old.tokens.shape(), now.tokens.shape()
	// One more argument, such as a message to match, checks more.
	return was == is || noValues.Replace(was) == noValues.Replace(is) && len(now.operands) == len(old.operands) && old.strength() == now.strength()
}

var normalisers = setOf("sorted sort set Set round Round floor toFixed lower toLowerCase ToLower to_lowercase EqualFold strip trim TrimSpace abs int bool Boolean ElementsMatch")

// blurs reports whether an assertion now evens out its values before it compares them.
func blurs(old, now assertion) bool {
	return now.tokens.hasAny(normalisers) && !old.tokens.hasAny(normalisers)
}

var opposites = strings.NewReplacer("not . ", "", "not ", "", "!= ", "== ", "!== ", "=== ", "! ", "", "False", "True", "false", "true",
	"Falsy", "Truthy", "NotEqual", "Equal", "notEqual", "equal", "assert_ne", "assert_eq", "is_err", "is_ok", "is_none", "is_some", "NoError", "Error")

func negates(old, now assertion) bool {
	return opposites.Replace(old.key()) == opposites.Replace(now.key())
}
