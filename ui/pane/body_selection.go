package pane

import (
	"strings"

	"loopgate/state"
	"loopgate/ui/action"
	"loopgate/ui/detail"
	"loopgate/ui/dialog"
	"loopgate/ui/keys"
)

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
