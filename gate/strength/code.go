package strength

import "loopgate/gate/source"

// code is a parsed file, with what its dialect adds: which words are keywords, and where statements end.
type code struct {
	*source.Code
	dialect dialect
}

func newCode(d dialect, content []byte) *code {
	return &code{Code: source.Parse(d.lexer(), content), dialect: d}
}

// at, is and parent accept an index outside the file, so that looking round a token needs no care.
func (c *code) at(i int) string { return c.Tokens.Text(i) }

func (c *code) is(i int, texts ...string) bool { return c.Tokens.Is(i, texts...) }

func (c *code) parent(i int) int { return c.Tokens.At(i).Parent }

// isInside reports whether the innermost bracket around token i is of the given kind.
func (c *code) isInside(i int, bracket string) bool { return c.is(c.parent(i), bracket) }

// isInBlock reports whether token i is at the top level or directly in braces, where statements stand.
func (c *code) isInBlock(i int) bool { return c.parent(i) < 0 || c.isInside(i, "{") }

// span covers the tokens from first to last.
func (c *code) span(first, last int) span {
	return span{c.Tokens.At(first).Offset, c.Tokens.At(last).End()}
}

// within returns the tokens that start in a span.
func (c *code) within(s span) source.Run { return c.Tokens[c.IndexAt(s.start):c.IndexAt(s.end)] }

var keywords = source.SetOf(`return if elif else while for in is not and or case yield await throw raise new delete typeof void move mut
	as of lambda assert import export from const let var function def class fn pub use match switch try catch finally do with
	break continue async static sizeof goto loop unsafe del global pass impl dyn`)

// isName reports whether token i is an identifier that is a keyword in no dialect.
func (c *code) isName(i int) bool { return c.Tokens.At(i).IsName() && !keywords[c.at(i)] }

// endsValue reports whether an operator after token i would be a binary one.
func (c *code) endsValue(i int) bool {
	isMember := c.Tokens.Match(i-1, ". NAME") // which may be spelled like a keyword
	return c.isName(i) || isMember || c.Tokens.At(i).IsLiteral() || c.is(i, ")", "]")
}

// breaksBefore reports whether the end of a line ends a statement in front of token i.
func (c *code) breaksBefore(i int) bool {
	if !c.StartsLine(i) || c.dialect.needsSemicolon() {
		return false
	}
	if c.dialect == python {
		return c.parent(i) < 0 && c.StartsLogicalLine(i)
	}
	awaitsOperand := c.Tokens.At(i-1).Kind == source.Operator && !c.is(i-1, ")", "]", "}", "++", "--", ";", ">")
	continuesLine := c.Tokens.At(i).Kind == source.Operator && !c.is(i, "!", "++", "--", "@", "#")
	return !awaitsOperand && !continuesLine
}

func (c *code) startsStatement(i int) bool {
	switch {
	case i == 0:
		return true
	case c.dialect == python:
		return c.breaksBefore(i)
	case !c.isInBlock(i):
		return false
	}
	return c.is(i-1, ";", "{", "}") || c.breaksBefore(i)
}

// maxReach bounds every search along the tokens, so that odd input cannot take quadratic time.
const maxReach = 500

// until returns the last token before one of the stops, or before the end of the statement. It is from-1 if there is none.
func (c *code) until(from int, stops ...string) int {
	i := from
	for range maxReach + 1 {
		atEnd := i >= len(c.Tokens) || c.is(i, ")", "]", "}", ";")
		atNextStatement := i > from && c.breaksBefore(i)
		if atEnd || atNextStatement || c.is(i, stops...) {
			return i - 1
		}
		i = c.GroupEnd(i) + 1
	}
	return from - 1
}

// statementEnd returns the last token of the statement that goes on from a token, without its semicolon.
func (c *code) statementEnd(from int) int { return c.until(from) }

// find returns the first of the stops, or else the token after the statement.
func (c *code) find(from int, stops ...string) int { return c.until(from, stops...) + 1 }

// blockEnd returns the last token of the Python statement on token i's line, and of all that is indented below it.
func (c *code) blockEnd(i int) int { return min(c.IndentedBlockEnd(i), len(c.Tokens)) - 1 }

func (c *code) selectsMember(i int) bool { return c.is(i, ".", "?.", "::", "->") }

// chainEnd returns the last token of a name with its fields, indexes and calls, such as a.b[c](d).
func (c *code) chainEnd(i int) int {
	for range maxReach {
		next := i + 1
		isClosed := c.GroupEnd(next) > next
		switch {
		case c.selectsMember(next) && c.Tokens.Match(next+1, "NAME/NUMBER/STRING"):
			i = next + 1
		case c.is(next, "(", "[") && isClosed && !c.StartsLine(next):
			i = c.GroupEnd(next)
		case c.dialect == rust && c.Tokens.Match(next, "! (/["): // a macro
			i = c.GroupEnd(next + 1)
		default:
			return i
		}
	}
	return i
}

// chainStart is chainEnd in the other direction.
func (c *code) chainStart(i int) int {
	for range maxReach {
		i = c.GroupStart(i)
		switch {
		case c.is(i, "(", "[") && c.endsValue(i-1):
			i--
		case c.selectsMember(i - 1):
			i -= 2
		default:
			return i
		}
	}
	return i
}

// join returns the texts of the tokens from first to last, with nothing between them.
func (c *code) join(first, last int) string { return c.Tokens.Slice(first, last+1).Join() }
