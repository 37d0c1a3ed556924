package dialog

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"loopgate/themes"
	"loopgate/ui/action"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/widget"
)

const (
	// rowsBesideMenu is what a menu leaves of the body for its own border and for the pane above.
	rowsBesideMenu = 5
	minMenuRows    = 3
)

// Item is one of a menu's options, with what taking it does.
type Item struct {
	Key          keys.Action
	Name, Effect string
	Do           action.Action
	// Risky is set for an item that a paste must not take.
	Risky bool
}

// Menu is a small choice that the person opened.
type Menu struct {
	question string
	items    []Item
	options  widget.Options
}

// Choose opens a menu.
func Choose(question string, items ...Item) Open {
	menu := &Menu{question: question, items: items}
	for _, item := range items {
		menu.options.All = append(menu.options.All, widget.Option{Key: item.Key, Name: item.Name, Effect: item.Effect})
	}
	return Open{menu}
}

// Confirm opens a menu that asks before something that is hard to undo. Its last item cancels.
func Confirm(question string, items ...Item) Open {
	return Choose(question, append(items, Item{Key: keys.Leave, Name: "cancel", Effect: "leave things as they are"})...)
}

// Draw implements Dialog.
func (m *Menu) Draw(keyMap keys.Map, area image.Rectangle) []paint.Line {
	rows := m.options.Rows(keyMap, area.Dx()-paint.Margins, max(area.Dy()-rowsBesideMenu, minMenuRows), true)
	return paint.Box{Title: paint.Strong(m.question), Edge: themes.Accent, Heavy: true}.Draw(rows, area.Dx(), len(rows)+2)
}

// Press implements Dialog.
func (m *Menu) Press(keyMap keys.Map, press tea.KeyPressMsg) action.Action {
	pressed := keyMap.Action(press, keys.Deciding, keys.Viewing, keys.Moving, keys.Steering, keys.Selecting, keys.Reviewing)
	i := m.options.Index(pressed)
	if i >= 0 {
		return m.take(m.items[i], pressed)
	}
	switch pressed {
	case keys.Down:
		m.options.Move(1)
	case keys.Up:
		m.options.Move(-1)
	case keys.Leave, keys.Quit:
		return Close{m}
	}
	return nil
}

func (m *Menu) take(item Item, pressed keys.Action) action.Action {
	taken := action.Batch{Close{m}, item.Do}
	switch {
	case item.Risky:
		return action.Deliberate{Action: taken}
	case pressed == keys.Quit: // a person who wants to leave may press it twice in a hurry
		return taken
	default: // the key that opened the menu may still be down
		return action.Deliberate{Action: taken, OnlyIfRepeated: true}
	}
}

// Hints implements Dialog.
func (m *Menu) Hints() []keys.Hint {
	return []keys.Hint{keys.Confirm.Hint("take"), keys.Down.Hint("choose"), keys.Leave.Hint("cancel")}
}
