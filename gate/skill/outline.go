package skill

import "strings"

// outline follows a document's headings.
type outline struct {
	last line
	// sampleLevel is that of the heading under which all is an example, or 0.
	sampleLevel int
	// label is a short line that ends in a colon, while the list below it lasts.
	label string
}

const maxLead = 300

func (o *outline) next(n int, text string) line {
	l := line{n: n, text: text, heading: o.last.heading}
	o.connect(&l)
	if title := strings.TrimLeft(text, "#"); len(title) < len(text) && strings.HasPrefix(title, " ") {
		l.level, l.heading = len(text)-len(title), strings.TrimSpace(title)
		if l.level <= o.sampleLevel {
			o.sampleLevel = 0
		}
		if o.sampleLevel == 0 && l.level > 1 && sampleHeading().MatchString(title) {
			o.sampleLevel = l.level
		}
	}
	l.sample, o.last = o.sampleLevel > 0, l
	return l
}

// connect gives a line what it goes on from: its paragraph, its list's label or its table's head.
func (o *outline) connect(l *line) {
	text, follows := strings.TrimSpace(l.text), o.last.n == l.n-1 && o.last.level == 0
	switch first := (text + " ")[0]; {
	case first == '|' && follows && o.last.columns != nil:
		l.columns = o.last.columns
	case first == '|':
		l.columns = strings.Split(l.text, "|")
	case strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "* "):
		l.lead = o.label
	case follows && !strings.ContainsRune("*+#0123456789", rune(first)):
		l.lead = o.last.lead + o.last.text + " "
		l.lead = l.lead[max(len(l.lead)-maxLead, 0):]
	}
	if bare := strings.TrimRight(text, "*"); len(bare) < 30 && (strings.HasSuffix(bare, ":") || strings.HasSuffix(bare, "：")) {
		o.label = text + " "
	} else if l.lead != o.label {
		o.label = ""
	}
}

// upTo returns the words that lead to an offset in the line. In a table they begin with the column's head.
func (l line) upTo(offset int) string {
	cells := strings.Split(l.text[:offset], "|")
	if last := len(cells) - 1; last > 0 && last < len(l.columns) {
		return strings.TrimSpace(l.columns[last]) + ": " + cells[last]
	}
	return l.lead + l.text[:offset]
}

var sampleHeading = lazy(`(?i)\b(examples?|samples?|anti-patterns?|mistakes|incorrect|wrong)\b|示例|例子|❌`)
