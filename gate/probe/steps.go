package probe

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"loopgate/state"
)

// checkStep finds a mistake in a step before the page opens, since an earlier step that fails would hide it.
func (t *tab) checkStep(step state.ProbeStep) error {
	key, _ := readChord(step.Press)
	if step.Press != "" && key == nil {
		return invalidProbe(fmt.Sprintf("%q is not a key; name one such as Enter, Escape, ArrowDown or Shift+Tab", step.Press))
	}
	_, err := t.query("selectors", step)
	return err
}

// runStep does one step with the events that a mouse and a keyboard would send.
func (t *tab) runStep(step state.ProbeStep) (err error) {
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
	t.settle(idleAfterAction, streamAfter)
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
		return t.sendKey(kb.Keys['\b'], 0)
	case len(step.With) > typedAtMost:
		return send(t, input.InsertText, input.InsertTextParams{Text: step.With})
	}
	for _, r := range step.With {
		if r >= ' ' && r <= '~' {
			err = t.sendKey(kb.Keys[r], 0)
		} else {
			err = send(t, input.InsertText, input.InsertTextParams{Text: string(r)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// send gives the page input, which it acknowledges once its handlers have run.
func send[P, R any](t *tab, command cdp.Command[P, R], events ...P) error {
	ctx, cancel := context.WithTimeout(t.ctx, max(hungAfter, t.wait))
	defer cancel()
	for _, event := range events {
		_, err := chromedp.Call(ctx, command, event)
		if ctx.Err() != nil {
			return errHung
		}
		if err != nil {
			return err
		}
	}
	return nil
}
