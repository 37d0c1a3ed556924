package source

// The methods of this file are for normalized code.

// MaxStatement bounds the search for the ends of a statement, so that odd input cannot take quadratic time.
const MaxStatement = 96

// Statement returns the statement that holds the token, within the nearest braces.
func (c *Code) Statement(t Token) Run {
	for t.Parent >= 0 && !c.Tokens.Is(t.Parent, "{") {
		t = c.Tokens[t.Parent]
	}
	start := c.WalkBack(t, func(i int) bool { return c.Tokens.Is(i-1, ";") })
	return c.Until(start, ";")
}

// WalkBack goes back from the token, a token or a group at a time, and returns the first index that
// isStart accepts. It stops early at the start of the group that the token is in.
func (c *Code) WalkBack(t Token, isStart func(i int) bool) int {
	i := t.Index
	for range MaxStatement {
		if i <= t.Parent+1 || isStart(i) {
			break
		}
		i = c.Previous(i)
	}
	return i
}

// Until returns the tokens from i up to one of the stops, or up to the end of the group that i is in.
func (c *Code) Until(i int, stops ...string) Run {
	if i >= len(c.Tokens) {
		return nil
	}
	rest := c.Tokens[i:]
	if open := c.Tokens[i].Parent; open >= 0 {
		rest = c.Tokens.Slice(i, c.Tokens.Next(open)-1)
	}
	end := 0
	for range 2 * MaxStatement {
		if end >= len(rest) || rest.Is(end, stops...) {
			break
		}
		end = rest.Next(end)
	}
	return rest.First(end)
}

// SkipTo returns the index at which Until ends.
func (c *Code) SkipTo(i int, stops ...string) int { return i + len(c.Until(i, stops...)) }

// ExpressionBefore returns the tokens before end, back to a semicolon, a comma or one of the starts.
func (c *Code) ExpressionBefore(end int, starts ...string) Run {
	start := c.WalkBack(c.Tokens[end], func(i int) bool {
		return c.Tokens.Is(i-1, ";", ",") || c.Tokens.Is(i-1, starts...)
	})
	return c.Tokens[start:end]
}

// Body returns what a header governs: the block at i, or else the one statement there.
func (c *Code) Body(i int) Run {
	if c.Tokens.Is(i, "{") {
		return c.Tokens.Inside(i)
	}
	return c.Until(i, ";", "else")
}

// Header returns what stands before the bracket that opens at an index, such as `if x > 0`. There is none at -1.
func (c *Code) Header(open int) Run {
	if open < 0 {
		return nil
	}
	start := c.WalkBack(c.Tokens[open], func(i int) bool {
		if c.Tokens.Is(i-1, ";") {
			// In Go, a written semicolon is the one of `if x := f(); x {`.
			return c.Language != Go || c.Tokens[i-1].Implied
		}
		return c.Tokens.Match(i-1, "} NAME")
	})
	return c.Tokens[start:open]
}

// BlockEnd returns the index after the braces around the token.
func (c *Code) BlockEnd(t Token) int {
	for _, open := range c.Brackets(t) {
		if c.Tokens.Is(open, "{") {
			return c.Tokens.Next(open)
		}
	}
	return len(c.Tokens)
}

// If returns the condition and the body of the `if` at i. The body of Python's `a if condition else b` is nil.
func (c *Code) If(i int) (condition, body Run) {
	ts := c.Tokens
	if c.Language == JS || c.Language == Java {
		return ts.Inside(i + 1), c.Body(ts.Next(i + 1))
	}
	end := c.SkipTo(i+1, "{", "else", "=>")
	for c.opensGoLiteral(end) {
		end = c.SkipTo(ts.Next(end), "{")
	}
	for c.opensPythonLiteral(end) {
		end = c.SkipTo(ts.Next(end), "{", "else")
	}
	if !ts.Is(end, "{") {
		return ts.Slice(i+1, end), nil
	}
	return ts[i+1 : end], ts.Inside(end)
}

// opensGoLiteral tells the brace of []int{1}, after which the condition goes on, from that of a block.
func (c *Code) opensGoLiteral(i int) bool {
	if c.Language != Go || !c.Tokens.Match(i-2, "] ONE {") {
		return false
	}
	after := c.Tokens.At(c.Tokens.Next(i))
	return after.Kind == Operator && !after.Implied && after.Text != "}"
}

// opensPythonLiteral tells the brace of a set or a dict from that of a block, which is written as a colon.
func (c *Code) opensPythonLiteral(i int) bool {
	return c.Language == Python && c.Tokens.Is(i, "{") && c.Text[c.Tokens[i].Offset] == '{'
}

// AssignedName returns the name to which a statement gives a value.
func (r Run) AssignedName() string {
	if end := r.Find(":", "=", ":="); end > 0 && !r.Is(1, "[") {
		return r.Text(end - 1)
	}
	return r.Text(0)
}
