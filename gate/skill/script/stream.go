package script

import "loopgate/gate/source"

// stream is parsed code with a position in it.
type stream struct {
	*source.Code
	pos int
	// firstLine is the script's line on which the code begins.
	firstLine int
}

func parse(language Language, text string) *source.Code {
	if language == Python {
		return source.Parse(source.Python, []byte(text))
	}
	return source.Parse(source.JS, []byte(text))
}

// peek returns the text of the token at a distance from the present one.
func (s *stream) peek(ahead int) string { return s.Tokens.Text(s.pos + ahead) }

// sees reports whether the present token is one of the texts.
func (s *stream) sees(texts ...string) bool { return s.Tokens.Is(s.pos, texts...) }

// eat steps over the present token if it is the text.
func (s *stream) eat(text string) bool {
	if !s.sees(text) {
		return false
	}
	s.pos++
	return true
}

func (s *stream) isName(i int) bool { return s.Tokens.At(i).IsName() }

// line is that of the last token taken.
func (s *stream) line() int {
	last := s.Tokens.At(min(s.pos, len(s.Tokens)) - 1)
	return s.firstLine + max(last.Line, 1) - 1
}

// startsLine is also true past the last token, so that a search for the end of a line stops there.
func (s *stream) startsLine(i int) bool { return i >= len(s.Tokens) || s.StartsLogicalLine(i) }

// item is the tokens from start up to end.
type item struct{ start, end int }

// items returns the comma-separated items in the brackets that open at an index. An empty one, as in [, b], keeps its place.
func (s *stream) items(open int) []item {
	var items []item
	end := s.Tokens.Next(open) - 1
	for start := open + 1; start < end; {
		length := len(s.Tokens.Slice(start, end).Before(","))
		items = append(items, item{start, start + length})
		start += length + 1
	}
	return items
}

func (s *stream) atStatementEnd() bool { return s.startsLine(s.pos) || s.sees(";") }
