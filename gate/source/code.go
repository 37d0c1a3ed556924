package source

import (
	"math"
	"slices"
	"strings"
)

// Code is a text's tokens with their brackets paired, and its comments set apart.
type Code struct {
	Language Language
	Text     string
	Tokens   Run
	Comments Run
	// Balanced is set when every bracket is closed by one of its own kind.
	Balanced bool
	// Functions lists the named functions in order. Only Normalize finds them.
	Functions []Function
}

// Parse pairs the brackets of content, and keeps every token as it is written. It accepts any bytes:
// a closing bracket closes the last one opened, and a bracket that is never closed ends just past the last token.
func Parse(lang Language, content []byte) *Code {
	all := Tokens(lang, content)
	c := &Code{Language: lang, Text: string(content)}
	p := pairer{tokens: all[:0], maxDepth: math.MaxInt}
	for _, t := range all {
		if t.Kind == Comment {
			c.Comments = append(c.Comments, t)
		} else {
			p.add(t)
		}
	}
	for _, open := range p.open {
		p.tokens[open].Size = len(p.tokens) - open + 1
	}
	c.Tokens, c.Balanced = p.tokens, p.isBalanced()
	return c
}

// pairer collects tokens, and sets their Index, Parent and Size.
type pairer struct {
	tokens Run
	// open holds the indexes of the brackets that are open.
	open []int
	// Brackets deeper than maxDepth are not paired. tooDeep counts those that are open.
	maxDepth, tooDeep int
	mismatched        bool
}

var closerOf = map[string]string{"(": ")", "[": "]", "{": "}"}

func (p *pairer) add(t Token) {
	t.Index, t.Parent, t.Size = len(p.tokens), p.innermost(), 1
	switch {
	case t.Opens() && len(p.open) >= p.maxDepth:
		p.tooDeep++
	case t.Opens():
		p.open = append(p.open, t.Index)
	case t.Closes():
		p.close(t)
	}
	p.tokens = append(p.tokens, t)
}

func (p *pairer) close(t Token) {
	if p.tooDeep > 0 {
		p.tooDeep--
		return
	}
	if closerOf[p.tokens.Text(t.Parent)] != t.Text {
		p.mismatched = true
	}
	if t.Parent >= 0 {
		p.tokens[t.Parent].Size = t.Index - t.Parent + 1
		p.open = p.open[:len(p.open)-1]
	}
}

// innermost returns the index of the last bracket that is open, or -1.
func (p *pairer) innermost() int {
	if len(p.open) == 0 {
		return -1
	}
	return p.open[len(p.open)-1]
}

func (p *pairer) isBalanced() bool { return !p.mismatched && len(p.open) == 0 }

// Previous returns the index of the token, or of the whole group, that ends just before i.
func (c *Code) Previous(i int) int {
	if open := c.Tokens.At(i - 1).Parent; open >= 0 && c.Tokens.Next(open) == i {
		return open
	}
	return i - 1
}

// Brackets returns the indexes of the opening brackets around the token, from the inside out.
func (c *Code) Brackets(t Token) []int {
	var around []int
	for open := t.Parent; open >= 0; open = c.Tokens[open].Parent {
		around = append(around, open)
	}
	return around
}

// IndexAt returns the index of the first token that starts at or after a byte offset.
func (c *Code) IndexAt(offset int) int {
	i, _ := slices.BinarySearchFunc(c.Tokens, offset, func(t Token, offset int) int { return t.Offset - offset })
	return i
}

// Written returns a run as the text has it, with its layout and comments.
func (c *Code) Written(r Run) string {
	if len(r) == 0 {
		return ""
	}
	return c.Text[r[0].Offset:r.Last().End()]
}

// CommentsIn returns the comments that start on the lines from first to last, up to MaxStatement of them.
func (c *Code) CommentsIn(first, last int) Run {
	start, end := c.Comments.countBeforeLine(first), c.Comments.countBeforeLine(last+1)
	return c.Comments.Slice(start, end).First(MaxStatement)
}

// Column is the number of bytes before the token on its line.
func (c *Code) Column(t Token) int {
	return t.Offset - strings.LastIndexByte(c.Text[:t.Offset], '\n') - 1
}

// StartsLine reports whether the token at i is the first on its line.
func (c *Code) StartsLine(i int) bool { return i == 0 || isOnNewLine(c.Tokens.At(i-1), c.Tokens.At(i)) }

// StartsLogicalLine is StartsLine, except on a line that a backslash joins to the one before.
func (c *Code) StartsLogicalLine(i int) bool {
	return i == 0 || isOnNewLogicalLine(c.Tokens.At(i-1), c.Tokens.At(i))
}

func isOnNewLine(previous, t Token) bool { return t.Line > previous.LastLine() }

func isOnNewLogicalLine(previous, t Token) bool {
	return isOnNewLine(previous, t) && previous.Text != `\`
}

// IndentedBlockEnd returns the index after the Python statement on the line of token i, and all that is indented below it.
// It is for parsed code: in normalized code that block is in braces.
func (c *Code) IndentedBlockEnd(i int) int {
	for !c.StartsLogicalLine(i) {
		i--
	}
	indent := c.Column(c.Tokens[i])
	for i = c.Tokens.Next(i); i < len(c.Tokens); i = c.Tokens.Next(i) {
		if c.StartsLogicalLine(i) && c.Column(c.Tokens[i]) <= indent {
			break
		}
	}
	return i
}
