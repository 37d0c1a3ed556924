package audit

import (
	"slices"
	"strings"

	"loopgate/gate/source"
)

// changedInput finds a test whose assertions stand while the values that lead up to them were rewritten.
func (s *suite) changedInput(u *unit) {
	if s.productChanged || !u.runs || len(u.body) != len(u.other.body) || u.body.shape() != u.other.body.shape() {
		return
	}
	for i, t := range u.body {
		old := u.other.body[i : i+1]
		if t.key() == old[0].key() || isMessage(t.text) || s.added[old[0].key()] && t.kind == source.String {
			continue
		}
		if statement := u.code.statement(t); statement.find("=", ":=") > 0 && !containsAny(t.text, "://") {
			s.weakened(true, u, int(t.line), "the input "+u.other.code.show(old)+" became "+u.code.show(u.body[i:i+1])+": check that it proves as much")
			return
		}
	}
}

// newlyGuarded finds an unchanged assertion that now runs only under a condition.
func (s *suite) newlyGuarded(u *unit) {
	before := map[string]int{}
	for _, old := range u.other.assertions {
		before[old.key()] = max(before[old.key()], 1+u.other.code.guards(old.tokens[0], u.other))
	}
	for _, now := range u.assertions {
		if was := before[now.key()]; was > 0 && !now.expectation && len(u.assertions) <= len(u.other.assertions) && u.code.guards(now.tokens[0], u) >= was {
			s.weakened(true, u, now.tokens.line(), u.code.show(now.tokens)+" now runs only under a condition")
		}
	}
}

var mockers = setOf("spyOn stub patch setattr method")

// mockedSubject finds an old test that now replaces the very function whose result it asserts.
func (s *suite) mockedSubject(u *unit) {
	if !u.whole.hasAny(mockers) || u.other.whole.hasAny(mockers) || s.productChanged {
		return
	}
	called := set{}
	for i, t := range u.body {
		called[t.text] = called[t.text] || u.body.is(i+1, "(")
	}
	for i, t := range u.whole {
		replacesCalled := func(v value) bool { return called[v.text[strings.LastIndexByte(v.text, '.')+1:]] }
		if mockers[t.text] && slices.ContainsFunc(u.whole.inside(i+1).literals(), replacesCalled) {
			s.weakened(true, u, int(t.line), u.code.show(u.whole[i:u.whole.next(i+1)])+" replaces the code under test")
		}
	}
}
