package pane

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/ui/action"
	"loopgate/ui/detail"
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

// target returns what the selected line stands for, or nil.
func (b *Body) target() any {
	choosingAnOption := b.decisionHasFocus() && !b.focus.Pointing
	if choosingAnOption && b.reviewing() {
		return targetIn(&b.Review.Diff.View) // the finding that the decision is about
	}
	return targetIn(b.focused())
}

func (b *Body) pressOnSelection(c Context, pressed keys.Action) action.Action {
	target := b.target()
	switch pressed {
	case keys.Open:
		return b.openTarget(c, target)
	case keys.Edit, keys.Add:
		return editPlan(target, pressed == keys.Add)
	case keys.Overrule, keys.Uphold:
		return ruleOnFinding(c, target, pressed == keys.Overrule)
	case keys.Restore:
		return restoreFrozen(c, target)
	case keys.Copy:
		if command, isCommand := target.(detail.Command); isCommand {
			return action.Copy(command)
		}
		if focused := b.focused(); focused.Cursor() >= 0 {
			return action.Copy(strings.TrimSpace(focused.Source.Text(focused.Cursor())))
		}
	}
	return nil
}

func (b *Body) openTarget(c Context, target any) action.Action {
	switch target := target.(type) {
	case detail.Log:
		return action.OpenLog(target)
	case detail.Picture:
		return action.OpenPicture(target)
	case detail.PlanLine:
		return dialog.EditPlanLine(target)
	case detail.Diff:
		b.openReview(&target, nil)
	case *state.Frozen:
		b.openReview(&detail.Diff{Title: "frozen work", From: target.Base, To: target.Tree}, nil)
	case detail.Finding:
		b.openFinding(c, target)
	default:
		focused := b.focused()
		source, folds := focused.Source.(interface{ Toggle(item int) bool })
		if folds && focused.Cursor() >= 0 {
			source.Toggle(focused.Cursor())
		}
		if focused == &b.Review.files {
			b.focus = nil
		}
	}
	return nil
}

// openReview shows a change, or with nil the scope's, at a place if one is given.
func (b *Body) openReview(diff *detail.Diff, place *state.Place) {
	if !b.reviewing() {
		b.open(b.Review)
	}
	b.Review.scope.picked = diff
	b.Review.goTo = place
	b.focus = nil
}

// openFinding shows a finding at its line, in the work that it was found in.
func (b *Body) openFinding(c Context, finding detail.Finding) {
	if finding.File == "" || c.Run.Start == nil {
		return
	}
	var diff *detail.Diff
	if finding.Tree != b.Review.scope.diff(c).To {
		diff = &detail.Diff{Title: "as it was reviewed", From: c.Run.Start.Tree, To: finding.Tree}
	}
	b.openReview(diff, &finding.Place)
}
