package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"

	"loopgate/state/words"
	"loopgate/ui/text"
)

// presentFor is how long a key shows that the person is there, on a terminal that has not reported its focus.
const presentFor = 15 * time.Second

// notifier knows whether the person is looking, and how to reach them if not.
type notifier struct {
	focusKnown, hasFocus bool
	lastPress            time.Time
	desktop              bool
}

func (n *notifier) hear(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.FocusMsg:
		n.focusKnown, n.hasFocus = true, true
	case tea.BlurMsg:
		n.focusKnown, n.hasFocus = true, false
	case tea.NotificationSupportMsg:
		n.desktop = msg.Supported
	}
}

func (n *notifier) present() bool {
	return n.hasFocus || !n.focusKnown && time.Since(n.lastPress) < presentFor
}

// notify reaches a person who is not looking: by the desktop where the terminal can, else by the bell.
func (s *shell) notify(title, body string) {
	switch {
	case s.present() || !on(s.options.Screen.Notifications):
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
	s.tell("Copied " + words.Plural(len([]rune(copied)), "character") + ".")
}
