package dialog

import (
	"image"
	"strings"

	tea "charm.land/bubbletea/v2"

	"loopgate/ui/action"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/widget"
)

// keyColumn is the least width of the help's column of keys.
const keyColumn = 15

// Help lists the keys that work here. It can be filtered.
type Help struct {
	bindings keys.Map
	scopes   []keys.Scope
	list     *widget.List
	filter   *widget.Field
	typing   bool
}

// NewHelp lists the enabled bindings of the given scopes, in that order, on a screen of the given width.
func NewHelp(width int, bindings keys.Map, scopes ...keys.Scope) *Help {
	return &Help{bindings: bindings, scopes: scopes, list: widget.NewList(), filter: widget.NewField(width, "")}
}

func (h *Help) items() []scroll.Item {
	var items []scroll.Item
	for _, scope := range h.scopes {
		rows := h.itemsOf(scope)
		if len(rows) == 0 {
			continue
		}
		if len(items) > 0 {
			items = append(items, scroll.Item{})
		}
		items = append(items, scroll.Item{Text: paint.Strong(string(scope)), Ruled: true})
		items = append(items, rows...)
	}
	return items
}

func (h *Help) itemsOf(scope keys.Scope) []scroll.Item {
	var items []scroll.Item
	filter := strings.ToLower(h.filter.Value())
	for _, binding := range h.bindings {
		if binding.Scope != scope || !binding.Enabled() {
			continue
		}
		help := binding.Help()
		if strings.Contains(strings.ToLower(help.Key+" "+help.Desc+" "+string(scope)), filter) {
			names := paint.Accent(help.Key).Bold()
			items = append(items, scroll.Item{Lead: names.Fit(max(names.Width()+1, keyColumn)), Text: paint.Plain(help.Desc)})
		}
	}
	return items
}

// Draw implements Dialog. The help takes the whole area.
func (h *Help) Draw(_ keys.Map, area image.Rectangle) []paint.Line {
	h.list.Items = h.items()
	box := paint.Box{Title: paint.Strong("Keys"), Heavy: true}
	if h.typing || h.filter.Value() != "" {
		box.Title = paint.Cat(box.Title, paint.Warn("  /"+h.filter.Value()))
	}
	return h.list.Draw(box, area.Dx(), area.Dy(), true)
}

// Scroll moves the list.
func (h *Help) Scroll(rows int) { h.list.Scroll(rows) }

// Press implements Dialog.
func (h *Help) Press(keyMap keys.Map, press tea.KeyPressMsg) action.Action {
	if h.typing {
		ending, request := h.filter.Press(keyMap, press)
		h.typing = ending == ""
		if ending == keys.Cancel {
			h.filter.SetValue("")
		}
		return request
	}
	pressed := keyMap.Action(press, keys.Viewing, keys.Moving)
	switch pressed {
	case keys.Leave, keys.Help, keys.Quit:
		return Close{h}
	case keys.Search:
		h.typing = true
	case keys.Down:
		h.list.Scroll(1)
	case keys.Up:
		h.list.Scroll(-1)
	default:
		h.list.Move(pressed)
	}
	return nil
}

// Hints implements Dialog.
func (h *Help) Hints() []keys.Hint {
	if h.typing {
		return []keys.Hint{keys.Submit.Hint("done"), keys.Cancel.Hint("clear")}
	}
	return []keys.Hint{keys.Down.Hint("scroll"), keys.Search.Hint("filter"), keys.Leave.Hint("close")}
}
