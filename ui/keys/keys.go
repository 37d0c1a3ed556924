package keys

import (
	"fmt"
	"slices"

	"charm.land/bubbles/v2/key"

	"loopgate/state"
)

// ForceQuit always stops the run and leaves. It cannot be rebound.
var ForceQuit = key.NewBinding(key.WithKeys("ctrl+c"))

// Map is the table with the user's changes.
type Map []Binding

func (m Map) index(action Action) int {
	return slices.IndexFunc(m, func(b Binding) bool { return b.Action == action })
}

// Action returns what a key press means in the given scopes, or "".
func (m Map) Action(press fmt.Stringer, scopes ...Scope) Action {
	for _, binding := range m {
		if slices.Contains(scopes, binding.Scope) && key.Matches(press, binding.Binding) {
			return binding.Action
		}
	}
	return ""
}

// Key returns the key that hints show for an action, or "" for no action.
func (m Map) Key(action Action) string {
	i := m.index(action)
	if i < 0 {
		return ""
	}
	return m[i].Keys()[0]
}

// Scope returns where one of the table's actions holds.
func (m Map) Scope(action Action) Scope { return m[m.index(action)].Scope }

// Only returns a copy of the map in which just the bindings that work are enabled.
func (m Map) Only(works func(Binding) bool) Map {
	m = slices.Clone(m)
	for i := range m {
		m[i].SetEnabled(works(m[i]))
	}
	return m
}

// OfStage returns the action that opens a stage's detail.
func OfStage(stage state.Stage) Action { return Stages[stage.Number()-1] }
