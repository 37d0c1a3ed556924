package hardcoded

import "loopgate/gate/source"

// matchers are the operators and functions that compare an input with a constant.
var matchers = source.SetOf(`== === in equals equalsIgnoreCase eq Equal DeepEqual EqualFold contentEquals startswith startsWith starts_with HasPrefix
	endswith endsWith ends_with HasSuffix includes contains Contains has abs Abs isclose matches test isDeepStrictEqual`)

// keysOf lists the constants that a branch is for.
func (c constants) keysOf(b branch) []source.Value {
	isComparison := len(b.subject) > 0 && b.subject[0].Index == b.condition[0].Index
	if isComparison {
		return c.comparedValues(b.condition)
	}
	return c.literalValues(b.condition)
}

// comparedValues lists the constants that a condition singles out.
func (c constants) comparedValues(condition source.Run) []source.Value {
	var keys []source.Value
	for _, alternative := range condition.Split("||", "or") {
		if only, ok := c.onlyValueInRange(alternative); ok {
			keys = append(keys, only)
			continue
		}
		for _, clause := range alternative.Split("&&", "and") {
			if clause.IsParenthesized() {
				keys = append(keys, c.comparedValues(clause.Inside(0))...)
			} else if singlesOutValue(clause) {
				keys = append(keys, c.literalValues(clause)...)
			}
		}
	}
	return keys
}

// singlesOutValue is false for a bound, a remainder or a mask, each of which holds for many inputs.
func singlesOutValue(clause source.Run) bool {
	isMask := clause.Find("&") > 0 && clause.After("&").StartsWith("NUMBER")
	if !clause.HasAny(matchers) || clause.Has("%") || isMask {
		return false
	}
	// Beside an equality, a ">" may be the bracket of a type.
	return !clause.HasOutsideBrackets(">", ">=") || clause.Has("==", "===", "equals", "contains")
}

// onlyValueInRange returns the number that two bounds leave, as in `y > 2099 && y < 2101`.
func (c constants) onlyValueInRange(condition source.Run) (source.Value, bool) {
	bounds := c.literalValues(condition)
	if len(bounds) != 2 || len(condition.Split("<", "<=", ">", ">=")) != 3 {
		return source.Value{}, false
	}
	low, isLowNumber := bounds[0].Number()
	high, isHighNumber := bounds[1].Number()
	if !isLowNumber || !isHighNumber {
		return source.Value{}, false
	}
	width := high - low
	leavesOneInteger := width == 2 && !condition.Has("<=", ">=")
	isHairline := width >= 0 && width <= low/100 && width < 1
	return source.NumberValue((low + high) / 2), leavesOneInteger || isHairline
}
