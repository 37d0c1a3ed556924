package keys

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"loopgate/state"
)

// New lays the user's keys over the table.
func New(changes map[string]state.Names) (Map, error) {
	m := Map(slices.Clone(table))
	var changed []Binding
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		i := m.index(Action(name))
		if i < 0 {
			return nil, state.Hinted("docs/keys.md lists the actions", "[ui.keys] has no action %q", name)
		}
		if len(changes[name]) == 0 {
			return nil, state.Hinted("name a key, or remove the line", "[ui.keys] gives %s no key", name)
		}
		m[i] = bind(m[i].Scope, m[i].Action, m[i].Help().Desc, changes[name]...)
		changed = append(changed, m[i])
	}
	// Keys are checked once all have changed, so that two actions can swap theirs.
	for _, binding := range changed {
		if err := m.check(binding); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m Map) check(changed Binding) error {
	for _, name := range changed.Keys() {
		if !canBeBound(name) {
			return state.Hinted(`write keys as "x", "X", "ctrl+x", "alt+enter" or "f2"; ctrl+c always quits`,
				"[ui.keys] %s: %q is not a key that can be bound", changed.Action, name)
		}
		for _, other := range m {
			if competes(changed, other) && slices.Contains(other.Keys(), name) {
				return state.Hinted(fmt.Sprintf("give %s another key too", other.Action),
					"[ui.keys] %s: %q is already the key of %s", changed.Action, name, other.Action)
			}
		}
	}
	return nil
}

// competes reports whether two actions can be offered the same press. While a person types, only the typing keys hold.
func competes(a, b Binding) bool {
	return a.Action != b.Action && (a.Scope == Typing) == (b.Scope == Typing)
}

const namedKeys = "enter tab esc space backspace delete insert up down left right home end pgup pgdown " +
	"f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"

func canBeBound(name string) bool {
	if slices.Contains(ForceQuit.Keys(), name) {
		return false
	}
	base := strings.TrimPrefix(strings.TrimPrefix(name, "ctrl+"), "alt+")
	if utf8.RuneCountInString(base) == 1 {
		character, _ := utf8.DecodeRuneInString(base)
		return character != ' ' && unicode.IsPrint(character)
	}
	return slices.Contains(strings.Fields(namedKeys), strings.TrimPrefix(base, "shift+"))
}
