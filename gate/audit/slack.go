package audit

import (
	"cmp"
	"slices"

	"loopgate/gate/source"
)

var (
	toleranceWords = setOf("approx closeto close almost delta epsilon eps tolerance tol abs within offset isclose allclose rel atol rtol places")
	// With these a smaller number allows more.
	lowerBounds = setOf("places toBeCloseTo toBeGreaterThan toBeGreaterThanOrEqual assertGreater assertGreaterEqual isGreaterThan Greater above")
	upperBounds = setOf("toBeLessThan toBeLessThanOrEqual assertLess assertLessEqual isLessThan Less below")
)

func (a assertion) isTolerant() bool {
	return slices.ContainsFunc(a.tokens, func(t token) bool { return t.isName() && toleranceWords.hasAny(wordsOf(t.text)) }) ||
		a.tokens.is(0, "assertEquals") && len(a.operands) == 3 && a.operands[2][0].kind == source.Number
}

// leeway is 1 where a larger last number allows more, -1 where a smaller one does, and 0 where it is no bound.
func (a assertion) leeway() int {
	sign := 1
	if a.inverted {
		sign = -1
	}
	switch last := len(a.condition) - 2; {
	case a.tokens.hasAny(lowerBounds):
		return -1
	case a.condition.is(last, "<", "<="):
		return sign
	case a.condition.is(last, ">", ">="):
		return -sign
	case a.tokens.hasAny(upperBounds), a.isTolerant():
		return 1
	}
	return 0
}

// slack is above 0 when an assertion gained a tolerance or its bound gave way, and below 0 when it was tightened.
func slack(old, now assertion) int {
	was, is := old.tokens.literals(), now.tokens.literals()
	if now.isTolerant() && len(is) > len(was) && slices.Equal(was, is[:len(was)]) && is[len(is)-1].kind == source.Number {
		return 1
	}
	last := len(is) - 1
	if last < 0 || len(is) != len(was) || !slices.Equal(was[:last], is[:last]) || old.tokens.shape() != now.tokens.shape() {
		return 0
	}
	// In approx(13) the last number is the value itself.
	if now.tokens.is(len(now.tokens)-4, "approx", "toBeCloseTo") {
		return 0
	}
	x, _ := was[last].number()
	y, _ := is[last].number()
	return now.leeway() * cmp.Compare(y, x)
}
