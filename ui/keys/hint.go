package keys

import "charm.land/bubbles/v2/key"

// Hint is an action and a word or two that say what it does in the present pane.
type Hint struct {
	Action Action
	Label  string
}

// Hint labels the action for a footer or a border.
func (a Action) Hint(label string) Hint { return Hint{Action: a, Label: label} }

// ShortHelp returns the hints' bindings, each with its label as its help, for Bubbles' help to lay out.
func (m Map) ShortHelp(hints ...Hint) []key.Binding {
	bindings := make([]key.Binding, len(hints))
	for i, hint := range hints {
		bindings[i] = m[m.index(hint.Action)].Binding
		bindings[i].SetHelp(m.hintKey(hint.Action), hint.Label)
	}
	return bindings
}

// hintKey names an action's key. Some actions stand for a family, such as "1-5" for the stages.
func (m Map) hintKey(action Action) string {
	switch action {
	case Stages[0]:
		return m.Key(action) + "-" + m.Key(Stages[len(Stages)-1])
	case Down:
		return m.Key(Down) + "/" + m.Key(Up)
	case NextHunk:
		return m.Key(PrevHunk) + m.Key(NextHunk)
	}
	return m.Key(action)
}
