package strength

// tieIsHarmless recognises comparisons whose outcome for equal values does not matter:
// a maximum, a clamp, an absolute value, an ordering. No test could catch a moved boundary there.
func (c *code) tieIsHarmless(i int) bool {
	start, end := c.chainStart(i-1), c.chainEnd(i+1)
	left, right := c.join(start, i-1), c.join(i+1, end)
	comparesOneField := start < i-1 && c.at(i-1) == c.at(end)
	if comparesOneField && c.is(start-1, "return", "=>") {
		return true // a.size < b.size
	}
	if c.is(start-1, "if") && c.is(end+1, "else") { // a if a > b else b
		otherwise := c.join(end+2, c.chainEnd(end+2))
		return otherwise == left || otherwise == right
	}
	next := end + 1
	for c.is(next, ")", "{", ":", "?", "return") {
		next++
	}
	if next == end+1 {
		return false
	}
	switch c.join(next, min(c.until(next, ":", "else"), next+maxReach)) {
	case left, left + "=" + right, right + "=" + left:
		return true
	case right:
		// Returning a constant that happens to be the bound is only a clamp if the other path returns the value.
		return c.isName(i+1) || c.returnsSoon(next, left)
	case "-" + left, left + "=-" + left:
		return right == "0"
	}
	return false
}

func (c *code) returnsSoon(from int, value string) bool {
	const soon = 30
	for i := from; i < from+soon; i++ {
		if c.is(i, "return", ":", "else") && c.join(i+1, c.statementEnd(i+1)) == value {
			return true
		}
	}
	return false
}

// negatesCondition reports whether swapping the operator would repeat the mutant that negates its `if`.
func (c *code) negatesCondition(i int) bool {
	before, after := c.chainStart(i-1)-1, c.chainEnd(i+1)+1
	if c.is(before, "(") {
		before--
	}
	return c.is(i, "==", "!=", "===", "!==") && c.is(before, "if", "elif") && c.is(after, ")", "{", ":")
}
