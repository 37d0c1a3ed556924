package probe

import (
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"loopgate/state"
)

var modifiers = map[string]kb.Modifier{
	"alt": kb.ModifierAlt, "control": kb.ModifierCtrl, "ctrl": kb.ModifierCtrl,
	"meta": kb.ModifierMeta, "cmd": kb.ModifierMeta, "shift": kb.ModifierShift,
}

// readChord reads "Enter" or "Shift+Tab". The key is nil if there is none of that name.
func readChord(chord string) (*kb.Key, kb.Modifier) {
	name, held := chord, kb.ModifierNone
	for {
		prefix, rest, _ := strings.Cut(name, "+")
		modifier, known := modifiers[strings.ToLower(prefix)]
		if !known || rest == "" {
			return keyNamed(name), held
		}
		name, held = rest, held|modifier
	}
}

func keyNamed(name string) *kb.Key {
	if len(name) == 1 {
		return kb.Keys[rune(name[0])]
	}
	for _, key := range kb.Keys {
		hasName := utf8.RuneCountInString(key.Key) > 1 && strings.EqualFold(key.Key, name)
		hasCode := !key.Shift && strings.EqualFold(key.Code, name)
		if hasName || hasCode {
			return key
		}
	}
	return nil
}

// press sends a key to whatever has the focus.
func (t *tab) press(chord string) error {
	focus, err := t.query("focus", state.ProbeStep{})
	if err != nil {
		return err
	}
	t.lastAction = chord + " with the focus on " + focus.Target
	return t.sendKey(readChord(chord))
}

// sendKey puts the text in the key-down event itself, so that a page which prevents that event gets no text.
func (t *tab) sendKey(key *kb.Key, held kb.Modifier) error {
	if key.Shift && held == 0 {
		held = kb.ModifierShift
	}
	up := input.DispatchKeyEventParams{Type: kb.KeyUp, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows, Modifiers: held.Int64()}
	down := up
	down.Type = kb.KeyRawDown
	if key.Print && held&^kb.ModifierShift == 0 {
		down.Type, down.Text, down.UnmodifiedText = kb.KeyDown, key.Text, key.Unmodified
	}
	return send(t, input.DispatchKeyEvent, down, up)
}
