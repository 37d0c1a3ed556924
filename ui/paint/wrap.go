package paint

import "strings"

// Wrap breaks prose at spaces and newlines, and anywhere in a word too long for a row.
func (l Line) Wrap(width int) []Line {
	var rows []Line
	offset := 0
	for text := range strings.SplitSeq(l.String(), "\n") {
		paragraph := l.Slice(offset, offset+len(text))
		for start := 0; ; {
			rest := text[start:]
			size := breakPoint(rest, paragraph.rowSize(start, width))
			rows = append(rows, paragraph.Slice(start, start+size))
			rest = strings.TrimLeft(rest[size:], " ")
			if rest == "" {
				break
			}
			start = len(text) - len(rest)
		}
		offset += len(text) + len("\n")
	}
	return rows
}

// breakPoint moves the end of a row back to a space or a slash. One in the row's first third
// is passed over, because prose with few spaces, such as Chinese, would get nearly empty rows.
func breakPoint(text string, end int) int {
	if end == len(text) {
		return end
	}
	if space := strings.LastIndexByte(text[:end+1], ' '); space > end/3 {
		return space
	}
	if slash := strings.LastIndexByte(text[:end], '/'); slash > end/3 {
		return slash + 1
	}
	return end
}

// Break splits code into rows of width cells, keeping every space.
func (l Line) Break(width int) (rows []Line) {
	for start := 0; start < l.size() || rows == nil; {
		end := start + l.rowSize(start, width)
		rows = append(rows, l.Slice(start, end))
		start = end
	}
	return rows
}

// rowSize is how many bytes, from an offset on, make a row. It takes one cluster even
// where none fits, so that wrapping always comes to an end.
func (l Line) rowSize(from, width int) int {
	size, _ := l.fitting(from, width)
	if size == 0 && from < l.size() {
		size, _ = firstCluster(l.String()[from:])
	}
	return size
}

// Hang wraps text beside a lead, such as a bullet, that only the first row has.
func Hang(lead, text Line, width int) []Line {
	indent := lead.Width()
	rows := text.Wrap(max(width-indent, 1))
	for i, row := range rows {
		rows[i] = Cat(lead, row)
		lead = Space(indent)
	}
	return rows
}
