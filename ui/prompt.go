package ui

import (
	"cmp"
	"errors"
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"loopgate/themes"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
)

// prompt is a dialog that asks for some words.
type prompt struct {
	title, about, placeholder string
	// text is what the field starts with. verb says what enter does, if not "send".
	text, verb string
	optional   bool
	// submit gets the words. Calling refused brings the prompt back, with them still in it.
	submit func(text string, refused func(error))

	app     *app
	field   *field
	problem error
}

func (a *app) ask(p *prompt) {
	p.app, p.field = a, newField(a.shell, cmp.Or(p.text, a.unsent[p.title+p.about]), p.placeholder)
	delete(a.unsent, p.title+p.about)
	a.push(p)
}

func (p *prompt) press(key tea.KeyPressMsg) {
	switch p.problem = nil; p.field.press(key) {
	case keys.Cancel:
		if !p.optional {
			p.app.unsent[p.title+p.about] = p.field.value()
		}
		p.app.dismiss(p)
	case keys.Submit:
		if p.field.value() == "" && !p.optional {
			p.problem = errors.New("type something first")
			return
		}
		p.app.dismiss(p)
		p.submit(p.field.value(), func(err error) {
			p.problem = err
			p.app.push(p)
		})
	}
}

func (p *prompt) draw(body image.Rectangle) []paint.Line {
	width := body.Dx() - paint.Margins
	var above []paint.Line
	if p.problem != nil {
		above = complaint(p.problem).Wrap(width)
	} else if p.about != "" {
		above = paint.Muted(p.about).Wrap(width)
	}
	typed := p.field.rows(width)
	above = above[:min(len(above), 3, max(body.Dy()-2-len(typed), 0))]
	rows := slices.Concat(above, typed)
	height := min(len(rows)+2, body.Dy())
	p.field.showCursor(image.Pt(2, body.Max.Y-height+1+len(above)))
	return paint.Box{Title: paint.Strong(p.title), Edge: themes.Accent, Heavy: true}.Draw(rows, body.Dx(), height)
}

func (p *prompt) hints() []keys.Hint {
	return []keys.Hint{hint(keys.Submit, cmp.Or(p.verb, "send")), hint(keys.Cancel, "cancel"), hint(keys.Newline, "new line"), hint(keys.Editor, "editor")}
}
