package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"loopgate/ui/keys"
	"loopgate/ui/text"
)

const (
	minWidth  = 50
	minHeight = 16
	wheelRows = 3
	// presentFor is how long a key shows that the person is there, on a terminal that has not reported its focus.
	presentFor = 15 * time.Second
)

// terminal is what outlasts a screen, and every screen may read.
type terminal struct {
	options       Options
	keys          keys.Map
	width, height int
	mouse         bool
	presence      presence
}

func (t *terminal) tooSmall() bool { return t.width < minWidth || t.height < minHeight }

// fieldWidth is the width for which to make a text field. The terminal's size may not be known yet.
func (t *terminal) fieldWidth() int { return max(t.width, minWidth) }

// notification returns the command that reaches a person who is not looking: by the desktop where the terminal can, else by the bell.
func (t *terminal) notification(title, body string) tea.Cmd {
	switch {
	case t.presence.isLooking() || !isOn(t.options.Screen.Notifications):
		return nil
	case t.presence.canNotify:
		return tea.Notify(title, text.Line(text.Head(body, 200)))
	default:
		return tea.Raw("\a")
	}
}

// presence knows whether the person is looking at the terminal, and whether the desktop can reach them if not.
type presence struct {
	focusKnown, hasFocus bool
	lastPress            time.Time
	canNotify            bool
}

func (p *presence) update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.FocusMsg:
		p.focusKnown, p.hasFocus = true, true
	case tea.BlurMsg:
		p.focusKnown, p.hasFocus = true, false
	case tea.NotificationSupportMsg:
		p.canNotify = msg.Supported
	}
}

func (p *presence) isLooking() bool {
	if p.focusKnown {
		return p.hasFocus
	}
	return time.Since(p.lastPress) < presentFor
}

// wheelStep is how many rows a turn of the wheel scrolls. Sideways it is none.
func wheelStep(wheel tea.MouseWheelMsg) int {
	switch wheel.Button {
	case tea.MouseWheelDown:
		return wheelRows
	case tea.MouseWheelUp:
		return -wheelRows
	default:
		return 0
	}
}
