package ui

import (
	"image"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"loopgate/ui/action"
	"loopgate/ui/dialog"
	"loopgate/ui/keys"
)

// helpOrder puts the keys of what is on screen first.
var helpOrder = []keys.Scope{keys.Deciding, keys.Reviewing, keys.Viewing, keys.Steering, keys.Selecting, keys.Moving, keys.Typing}

// press gives a key to the top dialog if one is open, and otherwise to the screen itself or its body.
func (s *runScreen) press(press tea.KeyPressMsg) action.Action {
	s.debounce.note(press.String())
	s.keyPressed = true
	c := s.context()
	pressed := c.Keys.Action(press, keys.Viewing)
	nothingInView := s.terminal.tooSmall() || !s.body.WasDrawn()
	switch {
	case key.Matches(press, keys.ForceQuit), nothingInView && pressed == keys.Quit:
		return action.Quit{}
	case nothingInView:
		return nil
	case s.dialogs.Top() != nil:
		return s.dialogs.Top().Press(c.Keys, press)
	case s.pressCommon(pressed):
		return nil
	}
	switch pressed {
	case keys.Help:
		return dialog.Open{Dialog: dialog.NewHelp(c.Width, s.body.WorkingKeys(c), helpOrder...)}
	case keys.Detach:
		return action.Detach{}
	case keys.Quit:
		if c.Working() != nil && !s.attached {
			return dialog.QuitDuringTurn()
		}
		return action.Quit{}
	default:
		return s.body.Press(c, press, s.debounce.armed())
	}
}

// paste only ever goes into a prompt.
func (s *runScreen) paste(text string) {
	s.debounce.restart()
	if !s.dialogs.Paste(text) {
		s.tell("A paste answers nothing. " + s.terminal.keys.Key(keys.Note) + " opens a note to paste into.")
	}
}

func (s *runScreen) click(click tea.MouseClickMsg) action.Action {
	if click.Button != tea.MouseLeft || s.dialogs.Top() != nil {
		return nil
	}
	at := image.Pt(click.X, click.Y)
	if stage, onBar := s.stageBar.StageAt(at); onBar {
		s.body.ShowStage(stage)
		return nil
	}
	return s.body.Click(s.context(), at)
}

func (s *runScreen) wheel(wheel tea.MouseWheelMsg) {
	if rows := wheelStep(wheel); rows != 0 {
		s.dialogs.Scroll(rows)
		s.body.Scroll(image.Pt(wheel.X, wheel.Y), rows)
	}
}
