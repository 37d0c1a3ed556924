package paint

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// firstCluster returns the size in bytes and the width in cells of the first grapheme cluster of s.
func firstCluster(s string) (size, width int) {
	// An ASCII character is a whole cluster unless a combining mark follows it.
	asciiFollows := len(s) == 1 || s[1] < utf8.RuneSelf
	if s[0] < utf8.RuneSelf && asciiFollows {
		return 1, 1
	}
	if s[0] == '\n' { // it is drawn as a space
		return 1, 1
	}
	if strings.HasPrefix(s, "──") { // the commonest glyph on the screen
		return len("─"), 1
	}
	cluster, width := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	return len(cluster), width
}

// fitting returns how many bytes of the text, from an offset on, fit in width cells, and the cells
// that they take. Each span is measured alone, as Lip Gloss measures text between escapes.
func (l Line) fitting(from, width int) (size, used int) {
	for _, s := range l {
		rest := s.text[min(from, len(s.text)):]
		from = max(from-len(s.text), 0)
		for rest != "" {
			bytes, cells := firstCluster(rest)
			if used+cells > width {
				return size, used
			}
			rest = rest[bytes:]
			size += bytes
			used += cells
		}
	}
	return size, used
}

// Width is the line's width in cells.
func (l Line) Width() int {
	_, used := l.fitting(0, math.MaxInt)
	return used
}

// Cut shortens the line to at most width cells, ending in an ellipsis if anything was lost.
func (l Line) Cut(width int) Line {
	line, _ := l.cut(width)
	return line
}

// cut is Cut, and also returns the width of the result.
func (l Line) cut(width int) (Line, int) {
	if width <= 0 {
		return nil, 0
	}
	l = l.withoutNewlines()
	end, used := l.fitting(0, width)
	if end == l.size() {
		return l, used
	}
	end, used = l.fitting(0, width-1)
	firstLost := l.Slice(end, end+1)[0]
	return append(l.Slice(0, end), span{"…", firstLost.Style}), used + 1
}

func (l Line) withoutNewlines() Line {
	if !slices.ContainsFunc(l, func(s span) bool { return strings.Contains(s.text, "\n") }) {
		return l
	}
	l = slices.Clone(l)
	for i := range l {
		l[i].text = strings.ReplaceAll(l[i].text, "\n", " ")
	}
	return l
}

// Fit cuts or pads the line to exactly width cells.
func (l Line) Fit(width int) Line {
	line, used := l.cut(width)
	if used >= width {
		return line
	}
	return Cat(line, Space(width-used))
}

// Spread sets one line at the left and another at the right. The left one is cut first.
func Spread(left, right Line, width int) Line {
	if right.Empty() {
		return left.Fit(width)
	}
	right, used := right.cut(width)
	return Cat(left.Fit(width-used-1), Space(min(1, width-used)), right)
}

// Widest returns the first of the forms that fits in width, or else the last.
func Widest(width int, forms ...Line) (form Line) {
	for _, form = range forms {
		if form.Width() <= width {
			break
		}
	}
	return form
}

// Put lays a line over this one from a cell on. It is for borders, whose glyphs are one cell wide.
func (l Line) Put(x int, over Line) Line {
	from, _ := l.fitting(0, x)
	to, _ := l.fitting(0, x+over.Width())
	return Cat(l.Slice(0, from), over, l.Slice(to, l.size()))
}
