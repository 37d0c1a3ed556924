package pane

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/ui/action"
	"loopgate/ui/dialog"
	"loopgate/ui/keys"
)

// Press answers a key. The waiting decision is offered it first. armed says whether the decision takes keys yet.
func (b *Body) Press(c Context, press tea.KeyPressMsg, armed bool) action.Action {
	deciding := c.Keys.Action(press, keys.Deciding)
	pressed := c.Keys.Action(press, keys.Viewing, keys.Moving, keys.Steering, keys.Selecting, keys.Reviewing)
	if b.focused() == &b.Review.Diff.View && c.Keys.Action(press, keys.Reviewing) != "" {
		deciding = "" // a key that the diff shares with an option must not answer by surprise
	}
	if b.decision != nil {
		if answer, isOption := b.decision.press(deciding, armed, b.Review.comments); isOption {
			return answer
		}
	}
	switch {
	case deciding == keys.Confirm: // with no decision to answer, enter opens the selected line
		return b.route(c, keys.Open)
	case pressed != "":
		return b.route(c, pressed)
	case deciding == "":
		return nil
	case b.decision == nil:
		return action.Tell("No decision is waiting.")
	default:
		return action.Tell("This decision has no such option. Its keys are beside the options, and a capital needs shift.")
	}
}

// route hands a key to the part that its scope belongs to.
func (b *Body) route(c Context, pressed keys.Action) action.Action {
	scope := c.Keys.Scope(pressed)
	switch {
	case scope == keys.Moving:
		return b.move(pressed)
	case pressed == keys.Note && b.focused().Searching():
		b.focused().Next(1)
		b.repaintSelection()
		return nil
	case scope == keys.Viewing:
		return b.navigate(c, pressed)
	case scope == keys.Steering:
		return steer(c, pressed)
	case pressed == keys.Send:
		return sendComments(c, b.Review.comments)
	case b.reviewing():
		return b.pressInReview(c, pressed)
	case pressed == keys.ToTester:
		b.Review.scope.reset()
		b.Review.followScope(c)
		return b.Review.sendToTester(c)
	case scope == keys.Reviewing:
		return action.Tell("That key is for the diff, which " + c.Keys.Key(keys.Diff) + " opens.")
	default:
		return b.pressOnSelection(c, pressed)
	}
}

func (b *Body) move(pressed keys.Action) action.Action {
	defer b.repaintSelection()
	if b.decisionHasFocus() {
		switch {
		case pressed == keys.Down:
			b.decision.moveDown()
			return nil
		case pressed == keys.Up:
			b.decision.moveUp()
			return nil
		case b.decision.fits(): // it has nothing to scroll or search, so the key is for its evidence
			b.focus = nil
		}
	}
	switch pressed {
	case keys.Search:
		return dialog.Search(b.focused())
	case keys.PrevMatch:
		b.focused().Next(-1)
	default:
		b.focused().Move(pressed)
	}
	return nil
}

// repaintSelection redraws the diff's selected range, which grows with the cursor.
func (b *Body) repaintSelection() {
	if b.Review.Diff.Selecting() {
		b.Review.Diff.Repaint()
	}
}

func (b *Body) navigate(c Context, pressed keys.Action) action.Action {
	switch pressed {
	case keys.Live:
		b.show(b.Live)
	case keys.Diff:
		return b.toggleReview(c)
	case keys.NextPane:
		b.focusNext()
	case keys.Zoom:
		b.zoomed = !b.zoomed
	case keys.Leave:
		b.backOut()
	default:
		if i := slices.Index(keys.Stages, pressed); i >= 0 {
			b.ShowStage(state.Stages[i])
		}
	}
	return nil
}

func (b *Body) toggleReview(c Context) action.Action {
	switch {
	case b.reviewing() && len(b.opened) > 0:
		b.closeView()
	case b.reviewing():
		b.focus = nil
	case c.Run.Start == nil:
		return action.Tell("There is no change yet.")
	default:
		b.Review.scope.picked = nil
		b.open(b.Review)
	}
	return nil
}

// backOut undoes the innermost thing that the person is in: a search, a selection, the zoom, a view.
func (b *Body) backOut() {
	switch {
	case b.focused().Searching():
		b.focused().Find("")
	case b.Review.Diff.Selecting():
		b.Review.Diff.Deselect()
	case b.zoomed:
		b.zoomed = false
	case len(b.opened) > 0:
		b.closeView()
	default:
		b.Live.stream.Move(keys.Bottom)
		b.Follow()
	}
}

// pressInReview offers a key to the review, then to its diff, then to the selected line.
func (b *Body) pressInReview(c Context, pressed keys.Action) action.Action {
	if result, handled := b.Review.press(c, pressed, b.target()); handled {
		b.focus = nil
		return result
	}
	opensInAnotherWindow := pressed == keys.Open && b.focused() != &b.Review.Diff.View
	if !opensInAnotherWindow && b.Review.Diff.Act(pressed) {
		return nil
	}
	return b.pressOnSelection(c, pressed)
}
