package source

// GroupEnd returns the index of the bracket that closes the one at i. For any other token, or a bracket that is never closed, it is i.
func (c *Code) GroupEnd(i int) int {
	if end := c.Tokens.Next(i) - 1; end < len(c.Tokens) {
		return end
	}
	return i
}

// GroupStart returns the index of the bracket that the one at i closes. For any other token it is i.
func (c *Code) GroupStart(i int) int { return c.Previous(i + 1) }
