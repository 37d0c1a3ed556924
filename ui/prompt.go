package ui

import (
	"cmp"
	"errors"
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/state/journal"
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
	// key tells this prompt's unsent words from another's. It is made of the fields above unless set.
	key string
	// comment or decision is what the words are for, if either. A passing prompt's words are not kept.
	comment  *state.Comment
	decision string
	passing  bool
	// submit gets the words. Calling refused brings the prompt back, with them still in it.
	submit func(text string, refused func(error))

	app     *app
	field   *field
	problem error
}

func (a *app) ask(p *prompt) {
	p.key = cmp.Or(p.key, p.title+p.about+p.text)
	p.app, p.field = a, newField(a.shell, cmp.Or(a.unsent.words[p.key].Text, p.text), p.placeholder)
	delete(a.unsent.words, p.key)
	a.push(p)
}

// worthKeeping reports whether the field holds words that the person would have to type again.
func (p *prompt) worthKeeping() bool {
	return !p.passing && p.field.value() != "" && p.field.value() != p.text
}

func (p *prompt) draft() journal.Draft {
	return journal.Draft{Prompt: p.key, Title: p.title, Text: p.field.value(), Decision: p.decision}
}

func (p *prompt) press(key tea.KeyPressMsg) {
	switch p.problem = nil; p.field.press(key) {
	case keys.Cancel:
		// Cancelling a change to some text means that the text stays as it was.
		if p.worthKeeping() && p.text == "" {
			draft := p.draft()
			draft.Cancelled = true
			p.app.unsent.words[p.key] = draft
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
