package probe

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"loopgate/state"
)

// vet finds a mistake in a step that a failing page would keep from ever being reached.
func (t *tab) vet(step state.ProbeStep) error {
	if key, _ := readChord(step.Press); step.Press != "" && key == nil {
		return unsound(fmt.Sprintf("%q is not a key; name one such as Enter, Escape, ArrowDown or Shift+Tab", step.Press))
	}
	_, err := t.ask("selectors", step)
	return err
}

// take does one step with the events that a mouse and a keyboard would send.
func (t *tab) take(step state.ProbeStep) (err error) {
	switch {
	case step.Expect != "":
		_, err = t.await("expect", step)
		if _, seen := errors.AsType[unmet](err); seen && t.lastAction != "" {
			err = fmt.Errorf("%w (after %s)", err, t.lastAction)
		}
		return err
	case step.Fill != "":
		err = t.fill(step)
	case step.Click != "":
		err = t.click(step)
	default:
		err = t.press(step.Press)
	}
	if err != nil {
		return err
	}
	t.settle(actionCalm, streamAfter)
	if step.Fill != "" {
		return nil
	}
	return t.inspect()
}

func (t *tab) click(step state.ProbeStep) error {
	found, err := t.await("click", step)
	if err != nil {
		return err
	}
	t.lastAction = "a click on " + found.Target
	return send(t, input.DispatchMouseEvent,
		input.DispatchMouseEventParams{Type: "mouseMoved", X: found.X, Y: found.Y},
		input.DispatchMouseEventParams{Type: "mousePressed", X: found.X, Y: found.Y, Button: "left", Buttons: 1, ClickCount: 1},
		input.DispatchMouseEventParams{Type: "mouseReleased", X: found.X, Y: found.Y, Button: "left", ClickCount: 1})
}

// fill types over what the field holds.
func (t *tab) fill(step state.ProbeStep) error {
	const typedAtMost = 200
	found, err := t.await("fill", step)
	t.lastAction = ""
	switch {
	case err != nil || found.Done:
		return err
	case step.With == "":
		return t.strike(kb.Keys['\b'], 0)
	case len(step.With) > typedAtMost:
		return send(t, input.InsertText, input.InsertTextParams{Text: step.With})
	}
	for _, r := range step.With {
		if r >= ' ' && r <= '~' {
			err = t.strike(kb.Keys[r], 0)
		} else {
			err = send(t, input.InsertText, input.InsertTextParams{Text: string(r)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var modifiers = map[string]kb.Modifier{
	"alt": kb.ModifierAlt, "control": kb.ModifierCtrl, "ctrl": kb.ModifierCtrl, "meta": kb.ModifierMeta, "cmd": kb.ModifierMeta, "shift": kb.ModifierShift,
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

// press sends a key to whatever has the focus.
func (t *tab) press(chord string) error {
	focus, err := t.ask("focus", state.ProbeStep{})
	if err != nil {
		return err
	}
	t.lastAction = chord + " with the focus on " + focus.Target
	return t.strike(readChord(chord))
}

func keyNamed(name string) *kb.Key {
	if len(name) == 1 {
		return kb.Keys[rune(name[0])]
	}
	for _, key := range kb.Keys {
		if utf8.RuneCountInString(key.Key) > 1 && strings.EqualFold(key.Key, name) || !key.Shift && strings.EqualFold(key.Code, name) {
			return key
		}
	}
	return nil
}

// strike puts the text in the key-down event itself, so that a page which prevents that event gets no text.
func (t *tab) strike(key *kb.Key, held kb.Modifier) error {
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

// send gives the page input, which it acknowledges once its handlers have run.
func send[P, R any](t *tab, command cdp.Command[P, R], events ...P) error {
	ctx, cancel := context.WithTimeout(t.ctx, max(hungAfter, t.wait))
	defer cancel()
	for _, event := range events {
		if _, err := chromedp.Call(ctx, command, event); ctx.Err() != nil {
			return errHung
		} else if err != nil {
			return err
		}
	}
	return nil
}
