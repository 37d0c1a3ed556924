package source

import (
	"slices"
	"strings"
)

// Run is a stretch of a Code's tokens. Its methods count from the start of the run,
// accept any index, and find nothing outside the run.
type Run []Token

// At returns the token at i. Outside the run it is a token with no text and no kind.
func (r Run) At(i int) Token {
	if i < 0 || i >= len(r) {
		return Token{Parent: -1, Size: 1}
	}
	return r[i]
}

// Text returns the text of the token at i.
func (r Run) Text(i int) string {
	if i < 0 || i >= len(r) {
		return ""
	}
	return r[i].Text
}

// Last returns the last token.
func (r Run) Last() Token { return r.At(len(r) - 1) }

// Line is the line on which the run starts, or 1 if it is empty.
func (r Run) Line() int { return max(1, r.At(0).Line) }

// Is reports whether the token at i is one of the texts.
func (r Run) Is(i int, texts ...string) bool {
	return i >= 0 && i < len(r) && slices.Contains(texts, r[i].Text)
}

// Next returns the index after the token at i, or after the whole group if it is an opening bracket.
func (r Run) Next(i int) int {
	if i < 0 || i >= len(r) {
		return i + 1
	}
	return i + r[i].Size
}

// Slice returns as much of r[from:to] as there is.
func (r Run) Slice(from, to int) Run {
	from = min(max(from, 0), len(r))
	return r[from:min(max(to, from), len(r))]
}

// From returns the tokens from i on.
func (r Run) From(i int) Run { return r.Slice(i, len(r)) }

// First returns the first n tokens, or all if there are fewer.
func (r Run) First(n int) Run { return r.Slice(0, n) }

// Before returns what precedes the first of the texts that is outside all brackets, or the whole run.
func (r Run) Before(texts ...string) Run {
	if end := r.Find(texts...); end >= 0 {
		return r[:end]
	}
	return r
}

// After returns what follows the first of the texts that is outside all brackets, or the whole run.
func (r Run) After(texts ...string) Run { return r.From(r.Find(texts...) + 1) }

// Inside returns what the bracket at i holds.
func (r Run) Inside(i int) Run {
	if end := r.Next(i); end > i+1 && end <= len(r) {
		return r[i+1 : end-1]
	}
	return nil
}

// IsParenthesized reports whether the run is one pair of parentheses with something in it.
func (r Run) IsParenthesized() bool { return r.Is(0, "(") && r.Next(0) == len(r) && len(r) > 2 }

// Find returns the index of the first of the texts that is outside all brackets, or -1.
func (r Run) Find(texts ...string) int {
	for i := 0; i < len(r); i = r.Next(i) {
		if r.Is(i, texts...) {
			return i
		}
	}
	return -1
}

// Split divides the run at the separators that are outside all brackets, and leaves out empty parts.
func (r Run) Split(separators ...string) []Run {
	var parts []Run
	for len(r) > 0 {
		part := r.Before(separators...)
		if len(part) > 0 {
			parts = append(parts, part)
		}
		r = r.From(len(part) + 1)
	}
	return parts
}

// Any reports whether one of the tokens passes the test.
func (r Run) Any(test func(Token) bool) bool { return slices.ContainsFunc(r, test) }

// Has reports whether one of the texts is in the run, at any depth.
func (r Run) Has(texts ...string) bool {
	for i := range r {
		if slices.Contains(texts, r[i].Text) {
			return true
		}
	}
	return false
}

// HasOutsideBrackets reports whether Find finds one of the texts.
func (r Run) HasOutsideBrackets(texts ...string) bool { return r.Find(texts...) >= 0 }

// HasAny reports whether one of the set's texts is in the run, at any depth.
func (r Run) HasAny(texts Set) bool {
	return r.Any(func(t Token) bool { return texts[t.Text] })
}

// HasWord reports whether a name in the run has one of the words as a part, as closeAll has "close".
func (r Run) HasWord(words Set) bool {
	return r.Any(func(t Token) bool { return t.IsName() && words.HasWordOf(t.Text) })
}

// HasLiteral reports whether the run holds a string or a number.
func (r Run) HasLiteral() bool { return r.Any(Token.IsLiteral) }

// Changed reports whether one of the tokens is marked as changed.
func (r Run) Changed() bool {
	return r.Any(func(t Token) bool { return t.Changed })
}

// Holds reports whether a token of the same Code lies within the run.
func (r Run) Holds(t Token) bool {
	return len(r) > 0 && r[0].Index <= t.Index && t.Index <= r[len(r)-1].Index
}

// OnLine returns the tokens of the first line, from the given one on, that has any.
func (r Run) OnLine(line int) Run {
	rest := r[r.countBeforeLine(line):]
	return rest[:rest.countBeforeLine(rest.At(0).Line+1)]
}

func (r Run) countBeforeLine(line int) int {
	count, _ := slices.BinarySearchFunc(r, line, func(t Token, line int) int { return t.Line - line })
	return count
}

// Lines divides the run by the lines on which its tokens start.
func (r Run) Lines() []Run {
	var lines []Run
	for len(r) > 0 {
		line := r.OnLine(r[0].Line)
		lines = append(lines, line)
		r = r[len(line):]
	}
	return lines
}

// Join returns the tokens' texts with nothing between them.
func (r Run) Join() string {
	var text strings.Builder
	for i := range r {
		text.WriteString(r[i].Text)
	}
	return text.String()
}

// Chain returns the name at i with the members and calls that follow it, such as a.b(c).d().
func (r Run) Chain(i int) Run {
	for end := i + 1; ; {
		isTaggedTemplate := strings.HasPrefix(r.Text(end), "`")
		switch {
		case r.Is(end, "("), r.Match(end, "! ("), isTaggedTemplate:
			end = r.Next(end)
		case r.Match(end, "./?./:: NAME"):
			end += 2
		default:
			return r.Slice(i, end)
		}
	}
}
