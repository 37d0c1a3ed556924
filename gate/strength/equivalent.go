package strength

import "slices"

// tieIsHarmless recognises comparisons whose outcome for equal values does not matter:
// a maximum, a clamp, an absolute value, an ordering. No test could catch a moved boundary there.
func (c *code) tieIsHarmless(i int) bool {
	start, end := c.chainStart(i-1), c.chainEnd(i+1)
	left, right := c.join(start, i-1), c.join(i+1, end)
	if c.is(start-1, "return =>") && start < i-1 && c.at(i-1) == c.at(end) {
		return true // a.size < b.size
	}
	if c.at(start-1) == "if" && c.at(end+1) == "else" { // a if a > b else b
		return slices.Contains([]string{left, right}, c.join(end+2, c.chainEnd(end+2)))
	}
	next := end + 1
	for c.is(next, ") { : ? return") {
		next++
	}
	if next == end+1 {
		return false
	}
	then := c.join(next, min(c.until(next, ": else"), next+maxReach))
	same := []string{left + "=" + right, right + "=" + left}
	if right == "0" {
		same = append(same, "-"+left, left+"=-"+left)
	}
	// Returning a constant that happens to be the bound is only a clamp if the other path returns the value.
	picks := then == left || then == right && (c.isName(i+1) || c.returnsSoon(next, left))
	return picks || slices.Contains(same, then)
}

func (c *code) returnsSoon(from int, value string) bool {
	const soon = 30
	for i := from; i < from+soon; i++ {
		if c.is(i, "return : else") && c.join(i+1, c.until(i+1, "")) == value {
			return true
		}
	}
	return false
}

// negatesCondition reports whether swapping the operator would repeat the mutant that negates its `if`.
func (c *code) negatesCondition(i int) bool {
	before, after := c.chainStart(i-1)-1, c.chainEnd(i+1)+1
	if c.at(before) == "(" {
		before--
	}
	return c.is(i, "== != === !==") && c.is(before, "if elif") && c.is(after, ") { :")
}
