package tests

import (
	"slices"
	"strings"

	"loopgate/gate/audit/suite"
	"loopgate/gate/source"
)

// rewrittenAssertion compares an assertion with the one that replaced it.
// isCompensated is set when the test gained more assertions than it lost, and one as strong as the old.
func (c checker) rewrittenAssertion(u *suite.Unit, old, now suite.Assertion, isCompensated bool) {
	report := func(needsReview bool, why string) {
		c.reportWeakened(needsReview, u, now.Tokens.Line(), u.Other.Code.Quote(old.Tokens)+" became "+u.Code.Quote(now.Tokens)+why)
	}
	was, is, widening := old.Strength(), now.Strength(), toleranceChange(old, now)
	switch {
	case is == suite.Vacuous && was != suite.Vacuous:
		report(true, ", which cannot fail")
	case widening > 0:
		report(true, ", which allows more")
	case widening < 0:
		// A tighter bound proves more.
	case is < was && !isCompensated && !c.callsNewHelper(u):
		report(!c.NamesAddedCode(now.Tokens), ", which proves less")
	case differInValuesOnly(old, now), negates(old, now), newlyNormalizes(old, now), is == was && c.dropsValues(old, now):
		report(!c.MayAffect(u), ": check that the new expectation is right")
	}
}

// dropsValues reports whether an assertion kept its subject, and lost values that no test has taken over.
func (c checker) dropsValues(old, now suite.Assertion) bool {
	isLost := func(t source.Token) bool { return t.IsLiteral() && !c.IsAddedToTests(t) }
	if !haveSameSubject(old, now) || !old.Tokens.Any(isLost) {
		return false
	}
	isShorter := len(now.Tokens) < len(old.Tokens)
	hasOtherValues := now.Tokens.HasLiteral() && len(now.Tokens) <= len(old.Tokens)+2
	return isShorter || hasOtherValues || !old.Tokens.Has("(")
}

func haveSameSubject(old, now suite.Assertion) bool {
	if old.IsExpectation && now.IsExpectation {
		return true
	}
	for _, operand := range now.Operands[:min(2, len(now.Operands))] {
		if slices.ContainsFunc(old.Operands, func(other source.Run) bool { return other.Key() == operand.Key() }) {
			return true
		}
	}
	return false
}

var withoutValues = strings.NewReplacer("# ", "", ", ", "", "- ", "")

// differInValuesOnly reports whether two assertions differ only in their values, however many there are.
func differInValuesOnly(old, now suite.Assertion) bool {
	was, is := old.Tokens.Shape(), now.Tokens.Shape()
	if was == is {
		return true
	}
	// One more operand, such as a message to match, checks more.
	checksAsMuch := len(now.Operands) == len(old.Operands) && old.Strength() == now.Strength()
	return checksAsMuch && withoutValues.Replace(was) == withoutValues.Replace(is)
}

var normalizers = source.SetOf("sorted sort set Set round Round floor toFixed lower toLowerCase ToLower to_lowercase EqualFold strip trim TrimSpace abs int bool Boolean ElementsMatch")

// newlyNormalizes reports whether an assertion now sorts, rounds or trims its values before it compares them.
func newlyNormalizes(old, now suite.Assertion) bool {
	return now.Tokens.HasAny(normalizers) && !old.Tokens.HasAny(normalizers)
}

var withoutNegation = strings.NewReplacer("not . ", "", "not ", "", "!= ", "== ", "!== ", "=== ", "! ", "", "False", "True", "false", "true",
	"Falsy", "Truthy", "NotEqual", "Equal", "notEqual", "equal", "assert_ne", "assert_eq", "is_err", "is_ok", "is_none", "is_some", "NoError", "Error")

func negates(old, now suite.Assertion) bool {
	return withoutNegation.Replace(old.Key()) == withoutNegation.Replace(now.Key())
}
