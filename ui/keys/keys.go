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

// Map is the table with the user's changes.
type Map []Binding

// New lays the user's keys over the table.
func New(changes map[string]state.Names) (Map, error) {
	m := Map(slices.Clone(table))
	names := slices.Sorted(maps.Keys(changes))
	for _, name := range names {
		i := m.index(Action(name))
		if i < 0 {
			return nil, state.Hinted("docs/keys.md lists the actions", "[ui.keys] has no action %q", name)
		}
		if len(changes[name]) == 0 {
			return nil, state.Hinted("name a key, or remove the line", "[ui.keys] gives %s no key", name)
		}
		m[i].Keys = changes[name]
	}
	for _, name := range names {
		if err := m.check(m[m.index(Action(name))]); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m Map) check(changed Binding) error {
	for _, key := range changed.Keys {
		if !valid(key) {
			return state.Hinted(`write keys as "x", "X", "ctrl+x", "alt+enter" or "f2"; ctrl+c always quits`,
				"[ui.keys] %s: %q is not a key that can be bound", changed.Action, key)
		}
		for _, other := range m {
			together := (other.Scope == Typing) == (changed.Scope == Typing)
			if together && other.Action != changed.Action && slices.Contains(other.Keys, key) {
				return state.Hinted(fmt.Sprintf("give %s another key too", other.Action),
					"[ui.keys] %s: %q is already the key of %s", changed.Action, key, other.Action)
			}
		}
	}
	return nil
}

const named = "enter tab esc space backspace delete insert up down left right home end pgup pgdown " +
	"f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"

func valid(key string) bool {
	base := strings.TrimPrefix(strings.TrimPrefix(key, "ctrl+"), "alt+")
	if r, size := utf8.DecodeRuneInString(base); size == len(base) && size > 0 {
		return key != "ctrl+c" && r != ' ' && unicode.IsPrint(r)
	}
	return slices.Contains(strings.Fields(named), strings.TrimPrefix(base, "shift+"))
}

func (m Map) index(action Action) int {
	return slices.IndexFunc(m, func(b Binding) bool { return b.Action == action })
}

// Action returns what a key means in the given scopes, or "".
func (m Map) Action(key string, scopes ...Scope) Action {
	for _, binding := range m {
		if slices.Contains(scopes, binding.Scope) && slices.Contains(binding.Keys, key) {
			return binding.Action
		}
	}
	return ""
}

// Key returns the key that hints show for an action, or "" for no action.
func (m Map) Key(action Action) string {
	if i := m.index(action); i >= 0 {
		return m[i].Keys[0]
	}
	return ""
}

// Scope returns where one of the table's actions holds.
func (m Map) Scope(action Action) Scope { return m[m.index(action)].Scope }

// Hint is an action and a word or two for the footer.
type Hint struct {
	Action Action
	Label  string
}

// Reference is the text of docs/keys.md.
func Reference() string {
	var out strings.Builder
	out.WriteString("# Keys\n\n<!-- Generated from ui/keys/table.go: go test ./ui/keys -update -->\n\n" +
		"`?` lists the keys that work in the present view. `ctrl+c` always stops the run and leaves.\n" +
		"To change a key, name its action in the configuration:\n\n" +
		"```toml\n[ui.keys]\napprove = \"Y\"\ndown = [\"j\", \"down\", \"ctrl+e\"]\n```\n")
	var scope Scope
	for _, binding := range table {
		if binding.Scope != scope {
			scope = binding.Scope
			fmt.Fprintf(&out, "\n## %s\n\n| keys | action | does |\n| --- | --- | --- |\n", scope)
		}
		fmt.Fprintf(&out, "| `%s` | `%s` | %s |\n", strings.Join(binding.Keys, "` `"), binding.Action, binding.Help)
	}
	return out.String()
}
