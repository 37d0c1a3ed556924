package ui

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"loopgate/themes"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
)

// dialog takes the keys and the foot of the body until it closes. The evidence above stays in view.
type dialog interface {
	draw(body image.Rectangle) []paint.Line
	press(key tea.KeyPressMsg)
	hints() []keys.Hint
}

func (a *app) push(d dialog) { a.dialogs = append(a.dialogs, d) }

// dismiss closes a dialog. A key that was meant for it must not reach the decision behind.
func (a *app) dismiss(d dialog) {
	a.dialogs = slices.DeleteFunc(a.dialogs, func(other dialog) bool { return other == d })
	a.guard.disarm(a.shell)
}

// menu is a small choice that the person opened.
type menu struct {
	app      *app
	question string
	choices
}

func (a *app) choose(question string, options ...option) {
	a.push(&menu{app: a, question: question, choices: choices{options: options}})
}

// confirm asks before something that is hard to undo.
func (a *app) confirm(question string, ways ...option) {
	a.choose(question, append(ways, option{action: keys.Leave, name: "cancel", effect: "leave things as they are", take: func() {}})...)
}

func (m *menu) draw(body image.Rectangle) []paint.Line {
	rows := m.rows(m.app.shell, body.Dx()-paint.Margins, max(body.Dy()-minViewRows, 3), true)
	return paint.Box{Title: paint.Strong(m.question), Edge: themes.Accent, Heavy: true}.Draw(rows, body.Dx(), len(rows)+2)
}

func (m *menu) press(key tea.KeyPressMsg) {
	a := m.app
	action := a.keys.Action(key.String(), keys.Deciding, keys.Viewing, keys.Moving, keys.Steering, keys.Selecting, keys.Reviewing)
	switch i := m.byKey(action); {
	case i >= 0:
		take := func() {
			a.dismiss(m)
			m.options[i].take()
		}
		// The key that opened the menu may still be down.
		if m.options[i].guarded || a.guard.repeated && action != keys.Quit {
			a.guard.pass(a.shell, take)
		} else {
			take()
		}
	case action == keys.Down:
		m.move(1)
	case action == keys.Up:
		m.move(-1)
	case action == keys.Leave || action == keys.Quit:
		a.dismiss(m)
	}
}

func (m *menu) hints() []keys.Hint {
	return []keys.Hint{hint(keys.Confirm, "take"), hint(keys.Down, "choose"), hint(keys.Leave, "cancel")}
}
