package strength

import (
	"slices"
	"sort"
	"strings"

	"loopgate/gate/source"
)

// code is a file's tokens without its comments, and with its brackets paired.
type code struct {
	dialect dialect
	tokens  []source.Token
	// partner is the other bracket of a pair, and parent the opening bracket around a token. Both are -1 for none.
	partner, parent []int
	balanced        bool
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

func newCode(d dialect, content []byte) *code {
	tokens := slices.DeleteFunc(source.Tokens(d.lexer(), content), func(t source.Token) bool { return t.Kind == source.Comment })
	c := &code{dialect: d, tokens: tokens, partner: make([]int, len(tokens)), parent: make([]int, len(tokens)), balanced: true}
	open := -1
	for i, token := range tokens {
		c.partner[i], c.parent[i] = -1, open
		switch {
		case closers[token.Text] != "":
			open = i
		case open >= 0 && closers[c.at(open)] == token.Text:
			c.partner[i], c.partner[open] = open, i
			open = c.parent[open]
			c.parent[i] = open
		case isCloser(token.Text):
			c.balanced = false
		}
	}
	c.balanced = c.balanced && open < 0
	return c
}

func isCloser(text string) bool { return text == ")" || text == "]" || text == "}" }

// token is the zero Token outside the file, so that looking round needs no care.
func (c *code) token(i int) source.Token {
	if i < 0 || i >= len(c.tokens) {
		return source.Token{}
	}
	return c.tokens[i]
}

func (c *code) at(i int) string             { return c.token(i).Text }
func (c *code) is(i int, words string) bool { return oneOf(c.at(i), words) }
func (c *code) span(first, last int) span   { return span{c.token(first).Offset, c.token(last).End()} }

func (c *code) indexAt(offset int) int {
	return sort.Search(len(c.tokens), func(i int) bool { return c.tokens[i].Offset >= offset })
}

func (c *code) within(s span) []source.Token { return c.tokens[c.indexAt(s.start):c.indexAt(s.end)] }

// skip returns the last token of what starts at i: a bracket's partner, or i itself.
func (c *code) skip(i int) int {
	if i >= 0 && i < len(c.tokens) {
		return max(i, c.partner[i])
	}
	return i
}

// back is skip in the other direction.
func (c *code) back(i int) int {
	if i >= 0 && i < len(c.tokens) && c.partner[i] >= 0 {
		return min(i, c.partner[i])
	}
	return i
}

func (c *code) startsLine(i int) bool {
	before := c.token(i - 1)
	return i == 0 || c.token(i).Line > before.Line+strings.Count(before.Text, "\n")
}

const keywords = `return if elif else while for in is not and or case yield await throw raise new delete typeof void move mut
	as of lambda assert import export from const let var function def class fn pub use match switch try catch finally do with
	break continue async static sizeof goto loop unsafe del global pass impl dyn`

func (c *code) isName(i int) bool { return c.token(i).Kind == source.Identifier && !c.is(i, keywords) }

// endsValue reports whether an operator after token i would be a binary one.
func (c *code) endsValue(i int) bool {
	kind := c.token(i).Kind
	return c.isName(i) || kind == source.Number || kind == source.String || c.is(i, ") ]") ||
		kind == source.Identifier && c.at(i-1) == "."
}

// breaksBefore reports whether the end of a line ends a statement in front of token i.
func (c *code) breaksBefore(i int) bool {
	if !c.startsLine(i) || c.dialect.needsSemicolon() {
		return false
	}
	if c.dialect == python {
		return c.parent[i] < 0 && c.at(i-1) != `\` && !isCloser(c.at(i))
	}
	open := c.token(i-1).Kind == source.Operator && !c.is(i-1, ") ] } ++ -- ; >")
	return !open && (c.token(i).Kind != source.Operator || c.is(i, "! ++ -- @ #"))
}

func (c *code) startsStatement(i int) bool {
	if c.dialect == python {
		return i == 0 || c.breaksBefore(i)
	}
	return (c.parent[i] < 0 || c.at(c.parent[i]) == "{") && (i == 0 || c.is(i-1, "; { }") || c.breaksBefore(i))
}

// maxReach bounds every search along the tokens, so that odd input cannot take quadratic time.
const maxReach = 500

// until returns the last token before one of the stops or the statement's end; from-1 if there is none.
func (c *code) until(from int, stops string) int {
	i := from
	for steps := 0; i < len(c.tokens) && !isCloser(c.at(i)) && c.at(i) != ";" && !c.is(i, stops); steps++ {
		if i > from && c.breaksBefore(i) {
			break
		}
		if steps == maxReach {
			return from - 1
		}
		i = c.skip(i) + 1
	}
	return i - 1
}

// chainEnd returns the last token of a name with its fields, indexes and calls, such as a.b[c](d).
func (c *code) chainEnd(i int) int {
	for range maxReach {
		switch {
		case c.is(i+1, ". ?. :: ->") && c.token(i+2).Kind != source.Operator && i+2 < len(c.tokens):
			i += 2
		case c.is(i+1, "( [") && c.skip(i+1) > i+1 && !c.startsLine(i+1):
			i = c.skip(i + 1)
		case c.dialect == rust && c.at(i+1) == "!" && c.is(i+2, "( ["):
			i = c.skip(i + 2)
		default:
			return i
		}
	}
	return i
}

// chainStart is chainEnd in the other direction.
func (c *code) chainStart(i int) int {
	for range maxReach {
		switch i = c.back(i); {
		case c.is(i, "( [") && c.endsValue(i-1):
			i--
		case c.is(i-1, ". ?. :: ->"):
			i -= 2
		default:
			return i
		}
	}
	return i
}

func (c *code) join(first, last int) string {
	var text strings.Builder
	for i := first; i <= last; i++ {
		text.WriteString(c.at(i))
	}
	return text.String()
}
