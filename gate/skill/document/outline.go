package document

import (
	"strings"

	"loopgate/gate/source"
	"loopgate/state/lazy"
	"loopgate/state/markdown"
)

// Line is a line of prose, with its place in the document's outline.
type Line struct {
	Number int
	Text   string
	// Level is a heading's, and 0 for any other line.
	Level int
	// Heading is the text of this heading, or of the nearest one above.
	Heading string
	// InExample is set under a heading of examples, where the text need not mean the skill's own files.
	InExample bool

	// marker is a list item's bullet or number.
	marker string
	// leadIn is the text that this line continues: the end of its paragraph so far, or the label of its list.
	leadIn string
	// columns holds a table's header cells, for a row of it.
	columns []string
}

// IsHeading reports whether the line is a heading.
func (l Line) IsHeading() bool { return l.Level > 0 }

// IsHeadingAbove reports whether the line is a heading of a higher rank than the other line. Every heading outranks plain prose.
func (l Line) IsHeadingAbove(other Line) bool {
	if !l.IsHeading() {
		return false
	}
	return !other.IsHeading() || l.Level < other.Level
}

// upTo returns the words that lead to an offset in the line. In a table they begin with the column's header.
func (l Line) upTo(offset int) string {
	cells := strings.Split(l.Text[:offset], "|")
	if last := len(cells) - 1; last > 0 && last < len(l.columns) {
		return strings.TrimSpace(l.columns[last]) + ": " + cells[last]
	}
	return l.leadIn + l.Text[:offset]
}

// outline gives each line what it takes over from the lines above.
type outline struct {
	last Line
	// exampleLevel is that of the heading under which all is an example, or 0.
	exampleLevel int
	// label is a short line that ends in a colon, while the list below it lasts.
	label string
}

// The most bytes in a lead-in, and in a label.
const (
	maxLeadIn = 300
	maxLabel  = 29
)

var exampleHeading = lazy.Regexp(`(?i)\b(examples?|samples?|anti-patterns?|mistakes|incorrect|wrong)\b|示例|例子|❌`)

func (o *outline) add(block markdown.Block) Line {
	l := Line{Number: block.Line, Text: block.Text, Heading: o.last.Heading, marker: block.Marker}
	o.connect(&l)
	o.updateLabel(l)
	// An indented heading belongs to a quoted template, or is a comment in indented code.
	if block.Level > 0 && strings.HasPrefix(block.Text, "#") {
		l.Level, l.Heading = block.Level, block.Content
		o.enterSection(l)
	}
	l.InExample = o.exampleLevel > 0
	o.last = l
	return l
}

func (o *outline) enterSection(heading Line) {
	if heading.Level <= o.exampleLevel {
		o.exampleLevel = 0
	}
	isTitle := heading.Level == 1
	if o.exampleLevel == 0 && !isTitle && exampleHeading().MatchString(heading.Heading) {
		o.exampleLevel = heading.Level
	}
}

// connect gives a line what it continues: its paragraph, its list's label or its table's header.
func (o *outline) connect(l *Line) {
	text := strings.TrimSpace(l.Text)
	followsProse := o.last.Number == l.Number-1 && !o.last.IsHeading()
	isRow := strings.HasPrefix(text, "|")
	startsAfresh := strings.IndexAny(text, "*+#0123456789") == 0
	switch {
	case isRow && followsProse && o.last.columns != nil:
		l.columns = o.last.columns
	case isRow:
		l.columns = strings.Split(l.Text, "|")
	case l.marker == "-", l.marker == "*":
		l.leadIn = o.label
	case followsProse && !startsAfresh:
		paragraph := o.last.leadIn + o.last.Text + " "
		l.leadIn = paragraph[max(len(paragraph)-maxLeadIn, 0):]
	}
}

func (o *outline) updateLabel(l Line) {
	text := strings.TrimSpace(l.Text)
	unstyled := strings.TrimRight(text, "*")
	if len(unstyled) <= maxLabel && source.HasAnySuffix(unstyled, ":", "：") {
		o.label = text + " "
	} else if l.leadIn != o.label {
		o.label = ""
	}
}
