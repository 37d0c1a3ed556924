package strength

import (
	"slices"
	"strings"

	"loopgate/gate/source"
)

// hunk is one that changes code.
type hunk struct {
	// old and new are its bytes on each side, and was and is its tokens there.
	old, new span
	was, is  []source.Token
	// lines have changed code on them. A deletion has the line next to its gap.
	lines []int
	// names counts each identifier in the whole file, on each side.
	names *nameCounts
}

type nameCounts struct{ before, after map[string]int }

// codeHunks leaves out the hunks that touch only comments, layout and what is frozen.
func (f *file) codeHunks() []hunk {
	before := &file{FileChange: f.FileChange, dialect: f.dialect}
	before.After = f.Before
	before.read()
	names := &nameCounts{countNames(before.code.tokens), countNames(f.code.tokens)}
	var hunks []hunk
	for _, raw := range f.Hunks {
		h := hunk{old: lineSpan(before.starts, raw.OldStart, raw.OldLines), new: lineSpan(f.starts, raw.NewStart, raw.NewLines), names: names}
		h.was, h.is = before.code.within(h.old), f.code.within(h.new)
		was, is := before.live(h.old), f.live(h.new)
		if slices.EqualFunc(was, is, func(a, b source.Token) bool { return before.meaning(a) == f.meaning(b) }) {
			continue
		}
		for _, token := range is {
			h.lines = append(h.lines, max(token.Line, raw.NewStart))
		}
		if len(is) == 0 {
			if before.isWholeFunction(h.old) {
				continue // putting back what nothing calls changes nothing
			}
			h.lines = []int{f.lineAt(h.new.start)}
			if f.dialect == python { // the line after the gap may belong to the next function
				h.lines[0] = f.code.token(max(f.code.indexAt(h.new.start)-1, 0)).Line
			}
		}
		if h.lines = slices.Compact(h.lines); h.lines[0] > 0 && h.lines[len(h.lines)-1] < len(f.starts) {
			hunks = append(hunks, h)
		}
	}
	return hunks
}

// live returns the tokens that reach into a span and are not frozen, each cut to the span.
func (f *file) live(s span) []source.Token {
	var tokens []source.Token
	for _, token := range f.code.tokens[max(f.code.indexAt(s.start)-1, 0):f.code.indexAt(s.end)] {
		if token.End() <= s.start || s.start == s.end || f.frozen[token.Offset] || f.inLineComment(token) {
			continue
		}
		if token.Text = f.text(span{max(token.Offset, s.start), min(token.End(), s.end)}); token.Text != ";" {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// inLineComment knows the comments of languages for which there is no lexer.
func (f *file) inLineComment(token source.Token) bool {
	if f.dialect != undoAlone {
		return false
	}
	line := lineSpan(f.starts, token.Line, 1)
	text := strings.TrimSpace(f.text(span{line.start, min(line.end, line.start+maxReach)}))
	return slices.ContainsFunc([]string{"--", "#", ";", "%", "<!--", "import "}, func(mark string) bool { return strings.HasPrefix(text, mark) })
}

// meaning is a token without the choice of quotes, and in Python with its statement's indentation.
func (f *file) meaning(token source.Token) string {
	text := token.Text
	if token.Kind == source.String {
		text = strings.ReplaceAll(text, "'", `"`)
	}
	if i := f.code.indexAt(token.Offset); f.dialect == python && f.code.breaksBefore(i) {
		text = strings.Repeat(" ", f.code.column(f.After, i)) + text
	}
	return text
}

func (f *file) isWholeFunction(s span) bool {
	return slices.ContainsFunc(f.functions, func(fn function) bool { return s.start <= fn.start && fn.end <= s.end }) &&
		!slices.ContainsFunc(f.functions, func(fn function) bool { return fn.start < s.start && s.start < fn.end })
}

func countNames(tokens []source.Token) map[string]int {
	counts := map[string]int{}
	for _, token := range tokens {
		if token.Kind == source.Identifier {
			counts[token.Text]++
		}
	}
	return counts
}
