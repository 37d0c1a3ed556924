// Package detail lays a run's evidence out as lists: one for each stage, the sidebars, a decision and the summary.
// Each is a pure function of the run. How things stand, and the words for it, come from loop/view.
package detail

import (
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// labelWidth is the column in which a field's value starts.
const labelWidth = 10

// page builds a list.
type page struct {
	run   *state.Run
	items []scroll.Item
	// pending holds the headings that are only written if something follows them.
	pending []scroll.Item
}

func (p *page) add(item scroll.Item) {
	for _, heading := range p.pending {
		if n := len(p.items); n > 0 && !p.items[n-1].Ruled {
			p.blank()
		}
		p.items = append(p.items, heading)
	}
	p.pending = nil
	if len(item.Body) > 0 {
		item.Key = item.Text.String()
	}
	p.items = append(p.items, item)
}

func (p *page) blank() { p.items = append(p.items, scroll.Item{}) }

func (p *page) line(line paint.Line) { p.add(scroll.Item{Text: line}) }

func (p *page) bullet(mark, line paint.Line) {
	p.add(scroll.Item{Lead: paint.Cat(mark, paint.Space(1)), Text: line})
}

func (p *page) paragraphs(prose string) {
	for _, line := range words.Lines(strings.TrimSpace(prose)) {
		p.line(paint.Markdown(line))
	}
}

// heading replaces a heading that nothing followed.
func (p *page) heading(title string) {
	p.pending = slices.DeleteFunc(p.pending, func(item scroll.Item) bool { return !item.Ruled })
	p.pending = append(p.pending, scroll.Item{Text: paint.Accent(title).Bold()})
}

// section starts a part with a rule across the page, under which headings may follow.
func (p *page) section(title, tail paint.Line) {
	p.pending = []scroll.Item{{Text: title, Tail: tail, Ruled: true}}
}

// endSection drops the rule and the heading of a section that turned out empty.
func (p *page) endSection() { p.pending = nil }

func label(name string) paint.Line { return paint.Muted(name).Fit(labelWidth) }

// field writes a labelled value, unless the value is empty.
func (p *page) field(name string, value paint.Line) {
	if !value.Empty() {
		p.add(scroll.Item{Lead: label(name), Text: value})
	}
}

// fields writes several values under one label.
func (p *page) fields(name string, values []string) {
	for _, value := range values {
		p.field(name, paint.Plain(value))
		name = ""
	}
}

func (p *page) quote(output string, indent int) {
	p.items = append(p.items, Quoted(output, indent)...)
}

// Quoted sets a command's output off, a line an item.
func Quoted(output string, indent int) []scroll.Item {
	lead := paint.Cat(paint.Space(indent), paint.Rule(themes.Border, "│ ", 1))
	var items []scroll.Item
	for _, line := range words.Lines(strings.TrimRight(output, "\n")) {
		items = append(items, scroll.Item{Lead: lead, Text: paint.Muted(line)})
	}
	return items
}
