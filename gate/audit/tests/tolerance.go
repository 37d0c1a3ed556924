package tests

import (
	"cmp"
	"slices"

	"loopgate/gate/audit/suite"
	"loopgate/gate/source"
)

var (
	toleranceWords = source.SetOf("approx closeto close almost delta epsilon eps tolerance tol abs within offset isclose allclose rel atol rtol places")
	// With lowerBounds a smaller number allows more.
	lowerBounds = source.SetOf("places toBeCloseTo toBeGreaterThan toBeGreaterThanOrEqual assertGreater assertGreaterEqual isGreaterThan Greater above")
	upperBounds = source.SetOf("toBeLessThan toBeLessThanOrEqual assertLess assertLessEqual isLessThan Less below")
)

// toleranceChange is above 0 when an assertion gained a tolerance or its bound was relaxed, and below 0 when it was tightened.
func toleranceChange(old, now suite.Assertion) int {
	was, is := old.Tokens.Literals(), now.Tokens.Literals()
	last := len(is) - 1
	if len(is) > len(was) {
		appendsNumber := slices.Equal(was, is[:len(was)]) && is[last].Kind == source.Number
		if appendsNumber && hasTolerance(now) {
			return 1
		}
	}
	if last < 0 || len(is) != len(was) {
		return 0
	}
	onlyLastDiffers := slices.Equal(was[:last], is[:last]) && old.Tokens.Shape() == now.Tokens.Shape()
	// In approx(13) the last number is the value itself.
	if !onlyLastDiffers || now.Tokens.EndsWith("approx/toBeCloseTo ONE ONE ONE") {
		return 0
	}
	before, _ := was[last].Number()
	after, _ := is[last].Number()
	return looserDirection(now) * cmp.Compare(after, before)
}

func hasTolerance(a suite.Assertion) bool {
	hasJUnitDelta := a.Tokens.Is(0, "assertEquals") && len(a.Operands) == 3 && a.Operands[2].StartsWith("NUMBER")
	return hasJUnitDelta || a.Tokens.HasWord(toleranceWords)
}

// looserDirection is 1 where a larger last number allows more, -1 where a smaller one does, and 0 where it is no bound.
func looserDirection(a suite.Assertion) int {
	sign := 1
	if a.Inverted {
		sign = -1
	}
	switch {
	case a.Tokens.HasAny(lowerBounds):
		return -1
	case a.Condition.EndsWith("</<= ONE"):
		return sign
	case a.Condition.EndsWith(">/>= ONE"):
		return -sign
	case a.Tokens.HasAny(upperBounds), hasTolerance(a):
		return 1
	}
	return 0
}
