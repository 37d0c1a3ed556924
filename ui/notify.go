package ui

import (
	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"

	"loopgate/state"
	"loopgate/ui/text"
)

// notifier knows whether the person is looking, and how to reach them if not.
type notifier struct {
	// watched is only set by a terminal that reports its focus.
	watched bool
	desktop bool
}

func (n *notifier) hear(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.FocusMsg:
		n.watched = true
	case tea.BlurMsg:
		n.watched = false
	case tea.NotificationSupportMsg:
		n.desktop = msg.Supported
	}
}

// notify reaches a person who is not looking: by the desktop where the terminal can, else by the bell.
func (s *shell) notify(title, body string) {
	switch {
	case s.watched || !on(s.options.Screen.Notifications):
	case s.desktop:
		s.queue(tea.Notify(title, text.Line(text.Head(body, 200))))
	default:
		s.queue(tea.Raw("\a"))
	}
}

// copy uses OSC 52, which crosses SSH, and the system's clipboard, which a terminal cannot refuse.
func (s *shell) copy(copied string) {
	if copied == "" {
		s.tell("There is nothing to copy on this line.")
		return
	}
	s.queue(tea.SetClipboard(copied))
	s.background(func() resume {
		_ = clipboard.WriteAll(copied) // many machines have no clipboard program
		return nil
	})
	s.tell("Copied " + state.Count(len([]rune(copied)), "character") + ".")
}
