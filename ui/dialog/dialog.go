// Package dialog holds what lies over a screen and takes its keys until it closes: prompts, menus and the help.
// A dialog knows nothing of the screen. It answers a key with an action.
package dialog

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"loopgate/ui/action"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
)

// Dialog is drawn at the foot of the screen's body, so that the evidence above it stays in view.
type Dialog interface {
	// Draw returns rows of the area's width, and no more of them than its height.
	Draw(keyMap keys.Map, area image.Rectangle) []paint.Line
	Press(keyMap keys.Map, press tea.KeyPressMsg) action.Action
	Hints() []keys.Hint
}

// The actions that change the stack.
type (
	// Open lays a dialog over any that are open.
	Open struct{ Dialog Dialog }
	// Close removes a dialog.
	Close struct{ Dialog Dialog }
	// Reopen brings back a prompt whose words were refused, with the words still in it.
	Reopen struct {
		Prompt  *Prompt
		Problem error
	}
)

// Stack holds the open dialogs. Only the top one is drawn and gets keys.
type Stack struct{ open []Dialog }

// Push lays a dialog on top.
func (s *Stack) Push(d Dialog) { s.open = append(s.open, d) }

// Remove closes a dialog, wherever it is in the stack.
func (s *Stack) Remove(d Dialog) {
	s.open = slices.DeleteFunc(s.open, func(other Dialog) bool { return other == d })
}

// Top returns the dialog that has the keys, or nil.
func (s *Stack) Top() Dialog {
	if len(s.open) == 0 {
		return nil
	}
	return s.open[len(s.open)-1]
}

// Prompts returns the open prompts, from the bottom up.
func (s *Stack) Prompts() []*Prompt {
	var prompts []*Prompt
	for _, d := range s.open {
		if prompt, ok := d.(*Prompt); ok {
			prompts = append(prompts, prompt)
		}
	}
	return prompts
}

// Paste gives text to the top dialog, and reports whether that takes text.
func (s *Stack) Paste(text string) bool {
	top, ok := s.Top().(interface{ Paste(text string) })
	if ok {
		top.Paste(text)
	}
	return ok
}

// Scroll moves the top dialog's text, if it scrolls.
func (s *Stack) Scroll(rows int) {
	if top, ok := s.Top().(interface{ Scroll(rows int) }); ok {
		top.Scroll(rows)
	}
}

// Cursor returns where the top dialog last drew the terminal's cursor, or nil.
func (s *Stack) Cursor() *tea.Cursor {
	if top, ok := s.Top().(interface{ Cursor() *tea.Cursor }); ok {
		return top.Cursor()
	}
	return nil
}
