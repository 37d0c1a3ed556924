package script

import (
	"slices"
	"strings"

	"loopgate/gate/source"
)

// stream is tokens with a place among them.
type stream struct {
	text   string
	tokens []source.Token
	// partner holds, for an opening bracket, the index of the closing one.
	partner []int
	pos     int
	// firstLine is the script's line on which text begins.
	firstLine int
}

func newStream(language Language, text string, firstLine int) *stream {
	lang := source.JS
	if language == Python {
		lang = source.Python
	}
	tokens := slices.DeleteFunc(source.Tokens(lang, []byte(text)), func(t source.Token) bool { return t.Kind == source.Comment })
	s := &stream{text: text, tokens: tokens, partner: make([]int, len(tokens)), firstLine: firstLine}
	var open []int
	for i, token := range tokens {
		switch s.partner[i] = i; token.Text {
		case "(", "[", "{":
			s.partner[i], open = len(tokens), append(open, i)
		case ")", "]", "}":
			if last := len(open) - 1; last >= 0 {
				s.partner[open[last]], open = i, open[:last]
			}
		}
	}
	return s
}

func (s *stream) token(i int) source.Token {
	if i < 0 || i >= len(s.tokens) {
		return source.Token{}
	}
	return s.tokens[i]
}

// peek returns the text of the token at a distance from the present one.
func (s *stream) peek(ahead int) string { return s.token(s.pos + ahead).Text }

func (s *stream) isName(i int) bool { return s.token(i).Kind == source.Identifier }

func (s *stream) eat(text string) bool {
	if s.peek(0) != text {
		return false
	}
	s.pos++
	return true
}

// after returns the index that follows a token, or the whole of what it brackets.
func (s *stream) after(i int) int {
	if i >= len(s.tokens) {
		return i + 1
	}
	return s.partner[i] + 1
}

// line is that of the last token taken.
func (s *stream) line() int {
	return s.firstLine + max(s.token(min(s.pos, len(s.tokens))-1).Line, 1) - 1
}

func (s *stream) startsLine(i int) bool {
	if i <= 0 || i >= len(s.tokens) {
		return true
	}
	gap := s.text[s.tokens[i-1].End():s.tokens[i].Offset]
	return strings.Contains(gap, "\n") && s.tokens[i-1].Text != `\`
}

func (s *stream) column(i int) int {
	offset := s.tokens[i].Offset
	return offset - strings.LastIndexByte(s.text[:offset], '\n') - 1
}

// blockEnd returns the index after the Python block whose header holds the token.
func (s *stream) blockEnd(header int) int {
	for !s.startsLine(header) {
		header--
	}
	indent, i := s.column(header), s.after(header)
	for i < len(s.tokens) && (!s.startsLine(i) || s.column(i) > indent) {
		i = s.after(i)
	}
	return i
}

// items returns the bounds of the comma-separated items in the brackets that open at an index.
func (s *stream) items(open int) (bounds [][2]int) {
	end := s.after(open) - 1
	for start, i := open+1, open+1; start < end; i = s.after(i) {
		if i >= end || s.tokens[i].Text == "," {
			bounds, start = append(bounds, [2]int{start, min(i, end)}), i+1
		}
	}
	return bounds
}
