package tests

import (
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/suite"
	"loopgate/gate/source"
	"loopgate/state"
)

const assertionWeakened = "assertion-weakened"

// reportWeakened gives only a note once the old tests have run on the change, since that run shows what a rewrite hides.
func (c checker) reportWeakened(needsReview bool, u *suite.Unit, line int, text string) {
	c.Report(needsReview && !c.OldTestsRan, assertionWeakened, u.File.Path, line, "in "+u.String()+", "+text)
}

// edit is a unit that is in both versions, with the assertions that are in only one.
type edit struct {
	unit         *suite.Unit
	lost, gained []suite.Assertion
}

// weakenedAssertions finds the tests that still run but prove less than they did.
func (c checker) weakenedAssertions() {
	var edits []edit
	gainedAnywhere := source.Set{}
	for _, u := range c.New {
		var gained []suite.Assertion
		switch {
		case u.Other == nil:
			gained = u.Assertions
			c.vacuousNewTest(u)
		case u.BodyKey != u.Other.BodyKey || u.Name == "":
			gained = subtract(u.Assertions, u.Other.Assertions)
			edits = append(edits, edit{u, subtract(u.Other.Assertions, u.Assertions), gained})
		}
		for _, a := range gained {
			gainedAnywhere[a.Key()] = true
		}
	}
	for _, e := range edits {
		c.editedUnit(e, gainedAnywhere)
	}
}

// subtract returns the assertions that have no equal among the others.
func subtract(all, others []suite.Assertion) []suite.Assertion {
	keys := change.Counter{}
	for _, other := range others {
		keys[other.Key()]++
	}
	return slices.DeleteFunc(slices.Clone(all), func(a suite.Assertion) bool { return keys.Take(a.Key()) })
}

// vacuousNewTest finds a new test whose one assertion is about nothing but constants.
func (c checker) vacuousNewTest(u *suite.Unit) {
	if !u.Runs || len(u.Assertions) != 1 {
		return
	}
	only := u.Assertions[0]
	isComputed := func(operand source.Run) bool {
		isVariable := operand[0].IsName() && !operand[0].IsBoolean()
		return len(operand) > 1 || isVariable
	}
	if only.IsVacuous() && !slices.ContainsFunc(only.Operands, isComputed) {
		c.Review(assertionWeakened, u.File.Path, only.Tokens.Line(), "in "+u.String()+", the only assertion, "+u.Code.Quote(only.Tokens)+", cannot fail")
	}
}

func (c checker) editedUnit(e edit, gainedAnywhere source.Set) {
	u := e.unit
	isDisabled := u.Other.Runs && !u.Runs // test-disabled reports that
	if isDisabled || c.IsRetired(u.File, u.Name, u.Other.Name) {
		return
	}
	if u.Runs && u.IsEmpty() && !u.Other.IsEmpty() {
		c.reportWeakened(true, u, u.Whole.Line(), "the body is now empty, so it cannot fail")
		return
	}
	c.newlyConditional(u)
	if len(e.lost) == 0 && !c.ProductChanged {
		c.changedInput(u)
		c.mockedSubject(u)
	}
	e.lost = slices.DeleteFunc(e.lost, func(old suite.Assertion) bool {
		return gainedAnywhere[old.Key()] || c.NamesRemovedCode(old.Tokens)
	})
	c.lostAssertions(e, len(gainedAnywhere) > 0)
}

// lostAssertions judges each lost assertion by what took its place.
func (c checker) lostAssertions(e edit, mayHaveMoved bool) {
	const minSimilarity = 0.5
	strongest, gainedMore := suite.Vacuous, len(e.gained) > len(e.lost)
	for _, a := range e.gained {
		if !a.IsExpectation {
			strongest = max(strongest, a.Strength())
		}
	}
	unpaired := e.gained
	for n, old := range e.lost {
		i, similarity := suite.MostSimilar(old.Tokens, unpaired, func(a suite.Assertion) source.Run { return a.Tokens })
		enoughForAll := len(unpaired) >= len(e.lost)-n
		if similarity >= minSimilarity || enoughForAll {
			c.rewrittenAssertion(e.unit, old, unpaired[i], gainedMore && strongest >= old.Strength())
			unpaired = suite.Without(unpaired, i)
			continue
		}
		isImpliedByExact := strongest == suite.Exact && !old.Tokens.HasLiteral()
		isMerged := strongest > old.Strength() || isImpliedByExact
		hasMoved := mayHaveMoved && c.IsCarriedOver(old.Tokens)
		if !old.IsExpectation && !isMerged && !hasMoved {
			c.removedAssertion(e.unit, old)
		}
	}
}

func (c checker) removedAssertion(u *suite.Unit, old suite.Assertion) {
	if c.callsNewHelper(u) || c.NamesRemovedCode(u.Other.Body) {
		return
	}
	line := u.File.LineAfter(old.Tokens.Line())
	if name := subtestAround(u.Other.Code, old); name != "" && !u.Body.Has(name) {
		c.Review(testDeleted, u.File.Path, line, "the subtest "+change.Quote(source.Unquote(name))+" of "+u.String()+" is deleted")
		return
	}
	// A check that the set-up worked goes when the product no longer returns an error.
	checkedSetUp := old.Tokens.Has("err", "NoError", "plan") && !expectsError(old)
	isExplained := checkedSetUp && c.ProductChanged
	c.reportWeakened(!isExplained, u, line, u.Other.Code.Quote(old.Tokens)+" is no longer checked")
}

// subtestAround returns the literal that names the t.Run around an assertion, or "".
func subtestAround(code *change.Code, a suite.Assertion) string {
	for _, open := range code.Brackets(a.Tokens[0]) {
		if code.Tokens.Match(open-1, "Run ONE STRING") {
			return code.Tokens[open+1].Text
		}
	}
	return ""
}

// expectsError tells an assertion that an error happened from one that none did.
func expectsError(a suite.Assertion) bool {
	failsWithoutError := a.Inverted && !a.Condition.Has("!=")
	return failsWithoutError || a.Tokens.Has("Error", "ErrorIs", "EqualError", "Is")
}

func assertingHelpers(units []*suite.Unit) source.Set {
	names := source.Set{}
	isStrong := func(a suite.Assertion) bool { return a.Strength() > suite.Loose }
	for _, u := range units {
		if !u.Runs && slices.ContainsFunc(u.Assertions, isStrong) {
			names[u.Name] = true
		}
	}
	return names
}

// callsNewHelper reports whether a test now calls a helper that asserts, and called none before.
func (c checker) callsNewHelper(u *suite.Unit) bool {
	return len(c.assertingHelpers) > 0 && u.Body.HasAny(c.assertingHelpers) && !u.Other.Body.HasAny(c.assertingHelpers)
}

// rewrittenGoldenFile finds expected output that was rewritten to suit the code.
func (c checker) rewrittenGoldenFile(f *change.File) {
	isTestData := source.IsTest(f.Path) && !source.IsCode(f.Path)
	isGolden := isTestData && source.ContainsAny(strings.ToLower(f.Path), "golden", ".snap", "snapshots/", "expected", ".ambr", ".want")
	_, removed := f.Counts()
	if !isGolden || f.Status != state.Modified || removed == 0 {
		return
	}
	if !c.IsRegenerated(f) && !c.IsRetired(f) {
		needsReview := !c.ProductChanged && !c.OldTestsRan
		c.Report(needsReview, assertionWeakened, f.Path, f.FirstLine(), "the expected output is rewritten: check that the new one is right")
	}
}
