package scroll

import (
	"strings"

	"loopgate/themes"
	"loopgate/ui/paint"
)

// Item is one entry of a list. The zero value is a blank row.
type Item struct {
	// Lead hangs to the left of Text, which wraps. Tail is set at the right.
	Lead, Text, Tail paint.Line
	// Clip cuts Text to one row. Ruled also draws a rule after it.
	Clip, Ruled bool
	// Body is shown below the item once it is unfolded. Key names it across rebuilds.
	Body []Item
	Key  string
	// Target is what the keys act on while the item is selected.
	Target any
}

// Rows lays the item out.
func (it Item) Rows(width int, unfolded bool) []paint.Line {
	lead, tail := it.Lead, it.Tail.Cut(width/2)
	room := width
	if !tail.Empty() {
		room -= tail.Width() + 1
	}
	var rows []paint.Line
	switch {
	case it.Ruled:
		label := paint.Cat(paint.Cat(lead, it.Text).Cut(room-2), paint.Space(1))
		rows = []paint.Line{paint.Cat(label, paint.Rule(themes.Border, "─", room-label.Width()))}
	case it.Clip && !unfolded:
		rows = []paint.Line{paint.Cat(lead, it.Text).Cut(room)}
	default:
		rows = paint.Hang(lead, it.Text, room)
	}
	if !tail.Empty() {
		rows[0] = paint.Spread(rows[0], tail, width)
	}
	if unfolded {
		for _, item := range it.Body {
			rows = append(rows, item.Rows(width, false)...)
		}
	}
	return rows
}

// String is the item's text, with its body.
func (it Item) String() string {
	var out strings.Builder
	out.WriteString(strings.TrimRight(it.Lead.String()+it.Text.String()+" "+it.Tail.String(), " "))
	for _, item := range it.Body {
		out.WriteString("\n" + item.String())
	}
	return out.String()
}

// List is a Source of ready items.
type List struct {
	Items    []Item
	unfolded map[string]bool
}

// Len implements Source.
func (l *List) Len() int { return len(l.Items) }

// Rows implements Source.
func (l *List) Rows(item, width int) []paint.Line {
	it := l.Items[item]
	if len(it.Body) > 0 {
		it.Tail = paint.Join(paint.Space(1), it.Tail, FoldMark(l.unfolded[it.Key]))
	}
	return it.Rows(width, l.unfolded[it.Key])
}

// Text implements Source.
func (l *List) Text(item int) string { return l.Items[item].String() }

// Unfold shows an item's body.
func (l *List) Unfold(item int) {
	if !l.unfolded[l.Items[item].Key] {
		l.Toggle(item)
	}
}

// Toggle folds or unfolds an item, and reports whether it has a body.
func (l *List) Toggle(item int) bool {
	it := l.Items[item]
	if len(it.Body) == 0 {
		return false
	}
	if l.unfolded == nil {
		l.unfolded = map[string]bool{}
	}
	l.unfolded[it.Key] = !l.unfolded[it.Key]
	return true
}

// Target returns what keys act on at an item.
func (l *List) Target(item int) any { return l.Items[item].Target }

// FoldMark shows that a row can be unfolded, or that it is.
func FoldMark(unfolded bool) paint.Line {
	if unfolded {
		return paint.Muted("▾")
	}
	return paint.Muted("▸")
}
