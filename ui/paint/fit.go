package paint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// next returns the size in bytes and the width in cells of the first cluster of s.
func next(s string) (size, width int) {
	if s[0] < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf || s[0] == '\n') {
		return 1, 1
	}
	if strings.HasPrefix(s, "──") { // the commonest glyph on the screen
		return len("─"), 1
	}
	cluster, width := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	return len(cluster), width
}

// reach returns how many bytes of s fit in width cells, and the cells that they take.
func reach(s string, width int) (end, used int) {
	for end < len(s) {
		size, cells := next(s[end:])
		if used+cells > width {
			break
		}
		end, used = end+size, used+cells
	}
	return end, used
}

// Width is the line's width in cells.
func (l Line) Width() int {
	s := l.String()
	_, used := reach(s, 2*len(s))
	return used
}

// Cut shortens the line to at most width cells, ending in an ellipsis if anything was lost.
func (l Line) Cut(width int) Line {
	line, _ := l.cut(width)
	return line
}

func (l Line) cut(width int) (Line, int) {
	if width <= 0 {
		return nil, 0
	}
	s := l.String()
	if strings.Contains(s, "\n") {
		l = slices.Clone(l)
		for i := range l {
			l[i].text = strings.ReplaceAll(l[i].text, "\n", " ")
		}
	}
	if end, used := reach(s, width); end == len(s) {
		return l, used
	}
	end, used := reach(s, width-1)
	return append(l.Slice(0, end), span{"…", l.Slice(end, end+1)[0].Style}), used + 1
}

// Fit cuts or pads the line to exactly width cells.
func (l Line) Fit(width int) Line {
	line, used := l.cut(width)
	if used >= width {
		return line
	}
	return Cat(line, Space(width-used))
}

// Spread sets one line at the left and another at the right. The left one gives way.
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

// Wrap breaks prose at spaces and newlines, and anywhere in a word too long for a row.
func (l Line) Wrap(width int) []Line {
	var rows []Line
	at := 0
	for paragraph := range strings.SplitSeq(l.String(), "\n") {
		for start := 0; ; {
			rest := paragraph[start:]
			end := rowEnd(rest, width)
			if end < len(rest) {
				// A space far back is no place to break: Chinese prose has few.
				if space := strings.LastIndexByte(rest[:end+1], ' '); space > end/3 {
					end = space
				} else if slash := strings.LastIndexByte(rest[:end], '/'); slash > end/3 {
					end = slash + 1
				}
			}
			rows = append(rows, l.Slice(at+start, at+start+end))
			if start = len(paragraph) - len(strings.TrimLeft(rest[end:], " ")); start == len(paragraph) {
				break
			}
		}
		at += len(paragraph) + 1
	}
	return rows
}

// Break splits code into rows of width cells, keeping every space.
func (l Line) Break(width int) (rows []Line) {
	s := l.String()
	for start := 0; start < len(s) || rows == nil; {
		end := start + rowEnd(s[start:], width)
		rows, start = append(rows, l.Slice(start, end)), end
	}
	return rows
}

// rowEnd takes one cluster even where none fits, so that wrapping ends.
func rowEnd(s string, width int) int {
	end, _ := reach(s, width)
	if end == 0 && s != "" {
		end, _ = next(s)
	}
	return end
}

// Hang wraps text beside a lead, such as a bullet, that only the first row has.
func Hang(lead, text Line, width int) []Line {
	indent := lead.Width()
	rows := text.Wrap(max(width-indent, 1))
	for i, row := range rows {
		rows[i], lead = Cat(lead, row), Space(indent)
	}
	return rows
}

// Put lays a line over this one from a cell on. It is for borders, whose glyphs are one cell wide.
func (l Line) Put(x int, over Line) Line {
	s := l.String()
	from, _ := reach(s, x)
	to, _ := reach(s, x+over.Width())
	return Cat(l.Slice(0, from), over, l.Slice(to, len(s)))
}
