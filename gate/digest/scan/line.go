// Package scan reads single lines of a tool's output: it cleans them, and finds the numbers, durations,
// file positions and keywords in them. Its functions run on every line of very large outputs, so few of them allocate.
package scan

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// MaxLine is how many bytes of a line are read. A longer one loses its middle.
const MaxLine = 8 << 10

// Line is one line of output, without escape sequences or trailing space.
type Line struct {
	Full   string
	Text   string // Full without its indentation
	Indent int
}

// NewLine measures the indentation of a cleaned line.
func NewLine(full string) Line {
	end := len(full)
	for end > 0 && isBlank(full[end-1]) {
		end--
	}
	indent := 0
	for indent < end && isBlank(full[indent]) {
		indent++
	}
	return Line{Full: full[:end], Text: full[indent:end], Indent: indent}
}

// AtMargin reports whether the line has text that starts in the first column.
func (l Line) AtMargin() bool { return l.Indent == 0 && l.Text != "" }

// Clean returns what a terminal would show of a raw line, with paths made relative to root.
func Clean(raw, root string) string {
	if len(raw) > MaxLine {
		raw = raw[:MaxLine/2] + "…" + raw[len(raw)-MaxLine/2:]
	}
	if strings.IndexByte(raw, '\x1b') >= 0 {
		// Some runners move the cursor to the first column instead of printing a carriage return.
		raw = ansi.Strip(strings.ReplaceAll(raw, "\x1b[1G", "\r"))
	}
	if strings.IndexByte(raw, '\r') >= 0 {
		raw = strings.TrimRight(raw, "\r")
		raw = raw[strings.LastIndexByte(raw, '\r')+1:]
	}
	return Relative(raw, root)
}

// Relative removes root, which ends in a slash, from the paths in text that start with it.
func Relative(text, root string) string {
	folder := strings.TrimSuffix(root, "/")
	if folder == "" || !strings.Contains(text, folder) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, folder)
		if !found {
			return out.String() + text
		}
		switch {
		case endsInsidePath(before):
			out.WriteString(before + folder)
		case StartsWith(after, "/"):
			out.WriteString(strings.TrimSuffix(before, "file://"))
			after = after[1:]
		case after == "", isSeparator[after[0]]:
			out.WriteString(before + ".")
		default:
			out.WriteString(before + folder)
		}
		text = after
	}
}

// endsInsidePath reports whether a slash after text would continue a path, and so not start one.
func endsInsidePath(text string) bool {
	if text == "" {
		return false
	}
	last := text[len(text)-1]
	return isWordByte(last) || last == '.'
}

// History remembers the last lines that were not blank. Some formats show only afterwards what a line was.
type History struct {
	lines [64]string
	count int
}

// Add remembers a line, unless it is blank.
func (h *History) Add(text string) {
	if text != "" {
		h.lines[h.count%len(h.lines)] = text
		h.count++
	}
}

// Count is how many lines have been added, including those that are forgotten.
func (h *History) Count() int { return h.count }

// Last returns up to n lines, oldest first.
func (h *History) Last(n int) []string {
	var lines []string
	for i := h.count - min(n, h.count, len(h.lines)); i < h.count; i++ {
		lines = append(lines, h.lines[i%len(h.lines)])
	}
	return lines
}

// Previous returns the last line, or "".
func (h *History) Previous() string { return h.lines[(h.count+len(h.lines)-1)%len(h.lines)] }
