package ui

import (
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// help lists the keys that work here, from the key table. It can be filtered.
type help struct {
	*list
	shell    *shell
	bindings keys.Map
	filter   *field
	typing   bool
	close    func()
}

func newHelp(s *shell, bindings keys.Map, closed func(*help)) *help {
	h := &help{list: newList(), shell: s, bindings: bindings, filter: newField(s, "", "")}
	h.close = func() { closed(h) }
	return h
}

// openHelp puts the keys of what is on screen first, and leaves out those that would do nothing.
func (a *app) openHelp() {
	order := []keys.Scope{keys.Deciding, keys.Reviewing, keys.Viewing, keys.Steering, keys.Selecting, keys.Moving, keys.Typing}
	bindings := slices.DeleteFunc(slices.Clone(a.keys), func(b keys.Binding) bool {
		return b.Scope == keys.Deciding && (a.dock == nil || a.dock.byKey(b.Action) < 0) ||
			b.Scope == keys.Reviewing && a.current() != view(a.review) || b.Scope == keys.Steering && a.ended
	})
	slices.SortStableFunc(bindings, func(x, y keys.Binding) int { return slices.Index(order, x.Scope) - slices.Index(order, y.Scope) })
	a.push(newHelp(a.shell, bindings, func(h *help) { a.dismiss(h) }))
}

func (h *help) items() (items []scroll.Item) {
	var scope keys.Scope
	for _, binding := range h.bindings {
		names := strings.Join(binding.Keys[:min(len(binding.Keys), 2)], " ")
		if !strings.Contains(strings.ToLower(names+" "+binding.Help+" "+string(binding.Scope)), strings.ToLower(h.filter.value())) {
			continue
		}
		if binding.Scope != scope {
			if scope != "" {
				items = append(items, scroll.Item{})
			}
			scope = binding.Scope
			items = append(items, scroll.Item{Text: paint.Strong(string(scope)), Ruled: true})
		}
		key := paint.Accent(names).Bold()
		items = append(items, scroll.Item{Lead: key.Fit(max(key.Width()+1, 15)), Text: paint.Plain(binding.Help)})
	}
	return items
}

func (h *help) draw(body image.Rectangle) []paint.Line {
	h.Items = h.items()
	box := paint.Box{Title: paint.Strong("Keys"), Heavy: true}
	if h.typing || h.filter.value() != "" {
		box.Title = paint.Cat(box.Title, paint.Warn("  /"+h.filter.value()))
	}
	return h.Draw(box, body.Dx(), body.Dy(), true)
}

func (h *help) press(key tea.KeyPressMsg) {
	if h.typing {
		action := h.filter.press(key)
		if h.typing = action == ""; action == keys.Cancel {
			h.filter.area.Reset()
		}
		return
	}
	switch action := h.shell.keys.Action(key.String(), keys.Viewing, keys.Moving); action {
	case keys.Search:
		h.typing = true
	case keys.Leave, keys.Help, keys.Quit:
		h.close()
	case keys.Down:
		h.Scroll(1)
	case keys.Up:
		h.Scroll(-1)
	default:
		h.Move(action)
	}
}

func (h *help) hints() []keys.Hint {
	if h.typing {
		return []keys.Hint{hint(keys.Submit, "done"), hint(keys.Cancel, "clear")}
	}
	return []keys.Hint{hint(keys.Down, "scroll"), hint(keys.Search, "filter"), hint(keys.Leave, "close")}
}
