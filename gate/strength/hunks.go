package strength

import (
	"slices"
	"strings"

	"loopgate/gate/source"
)

// hunk is one that changes code.
type hunk struct {
	// old and new are its bytes on each side.
	old, new             span
	oldTokens, newTokens source.Run
	// lines have changed code on them. A deletion has the line next to its gap.
	lines []int
	// names counts each identifier in the whole file, on each side.
	names *nameCounts
}

type nameCounts struct{ before, after map[string]int }

// codeHunks leaves out the hunks that touch only comments, layout and what is excluded.
func (f *file) codeHunks() []hunk {
	old := &file{FileChange: f.FileChange, dialect: f.dialect}
	old.After = f.Before
	old.read()
	names := &nameCounts{countNames(old.code.Tokens), countNames(f.code.Tokens)}
	var hunks []hunk
	for _, raw := range f.Hunks {
		h := hunk{old: lineSpan(old.starts, raw.OldStart, raw.OldLines), new: lineSpan(f.starts, raw.NewStart, raw.NewLines), names: names}
		h.oldTokens, h.newTokens = old.code.within(h.old), f.code.within(h.new)
		h.lines = f.changedLines(old, h, raw.NewStart)
		if len(h.lines) > 0 && f.hasLine(h.lines[0]) && f.hasLine(h.lines[len(h.lines)-1]) {
			hunks = append(hunks, h)
		}
	}
	return hunks
}

func (f *file) hasLine(line int) bool { return 0 < line && line < len(f.starts) }

// changedLines returns the lines on which a hunk changes code, given the old file and the hunk's first line.
func (f *file) changedLines(old *file, h hunk, firstLine int) []int {
	before, after := old.significantTokens(h.old), f.significantTokens(h.new)
	switch {
	case slices.EqualFunc(before, after, func(a, b source.Token) bool { return old.meaning(a) == f.meaning(b) }):
		return nil
	case len(after) > 0:
		var lines []int
		for _, token := range after {
			lines = append(lines, max(token.Line, firstLine))
		}
		return slices.Compact(lines)
	case old.isWholeFunction(h.old):
		return nil // putting back a function that nothing calls changes nothing
	case f.dialect == python:
		// The line after the gap may belong to the next function, so the line before it is taken.
		previous := max(f.code.IndexAt(h.new.start)-1, 0)
		return []int{f.code.Tokens.At(previous).Line}
	}
	return []int{f.lineAt(h.new.start)}
}

// significantTokens returns the tokens that reach into a span, each cut to the span. It leaves out semicolons and what is excluded.
func (f *file) significantTokens(s span) []source.Token {
	if s.start == s.end {
		return nil
	}
	var tokens []source.Token
	for _, token := range f.code.Tokens.Slice(f.code.IndexAt(s.start)-1, f.code.IndexAt(s.end)) {
		if token.End() <= s.start || f.excluded[token.Offset] || f.inLineComment(token) {
			continue
		}
		token.Text = f.text(span{max(token.Offset, s.start), min(token.End(), s.end)})
		if token.Text != ";" {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// inLineComment knows the comments of languages for which there is no lexer.
func (f *file) inLineComment(token source.Token) bool {
	if f.dialect != otherCode {
		return false
	}
	line := lineSpan(f.starts, token.Line, 1)
	text := strings.TrimSpace(f.text(span{line.start, min(line.end, line.start+maxReach)}))
	return source.HasAnyPrefix(text, "--", "#", ";", "%", "<!--", "import ")
}

// meaning is a token without the choice of quotes, and in Python with its statement's indentation.
func (f *file) meaning(token source.Token) string {
	text := token.Text
	if token.Kind == source.String {
		text = strings.ReplaceAll(text, "'", `"`)
	}
	if f.dialect == python && f.code.breaksBefore(token.Index) {
		text = strings.Repeat(" ", f.code.Column(token)) + text
	}
	return text
}

// isWholeFunction reports whether a span holds a function, and does not begin inside another.
func (f *file) isWholeFunction(s span) bool {
	isHeld := func(fn function) bool { return s.start <= fn.start && fn.end <= s.end }
	surrounds := func(fn function) bool { return fn.start < s.start && s.start < fn.end }
	return slices.ContainsFunc(f.functions, isHeld) && !slices.ContainsFunc(f.functions, surrounds)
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
