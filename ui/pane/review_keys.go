package pane

import (
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/ui/action"
	"loopgate/ui/dialog"
	"loopgate/ui/keys"
)

// press handles the keys that act on the review as a whole, and reports whether this was one. selected is the selected line's target.
func (v *Review) press(c Context, pressed keys.Action, selected any) (action.Action, bool) {
	switch pressed {
	case keys.DiffScope:
		if !v.scope.next(c) {
			return action.Tell("There is no other scope yet."), true
		}
	case keys.NextNote, keys.PrevNote:
		if !v.Diff.Act(pressed) {
			return action.Tell("This diff has no findings or comments."), true
		}
	case keys.Split:
		v.flipSplit = !v.flipSplit
	case keys.Files:
		v.flipSidebar = !v.flipSidebar
	case keys.Comment, keys.CommentFile:
		return v.comment(c, pressed == keys.CommentFile, selected), true
	case keys.ToTester:
		return v.sendToTester(c), true
	case keys.Edit:
		return v.editFile(c), true
	case keys.Copy:
		copied := v.Diff.Copied()
		v.Diff.Deselect()
		return action.Copy(copied), true
	default:
		return nil, false
	}
	return nil, true
}

// readOnly says why the person cannot act on the diff on screen. It returns nil if that is the present work of a run that goes on.
func (v *Review) readOnly(c Context) action.Action {
	switch {
	case c.Ended:
		return tellEnded
	case v.Shown.To != c.Lane.Tree:
		return action.Tell("This is earlier work. " + c.Keys.Key(keys.DiffScope) + " goes to the present work.")
	default:
		return nil
	}
}

func (v *Review) comment(c Context, onWholeFile bool, selected any) action.Action {
	if refusal := v.readOnly(c); refusal != nil {
		return refusal
	}
	where := v.Diff.Where()
	existing, isComment := selected.(*state.Comment)
	switch {
	case where.File == "":
		return action.Tell("Move to a line of the diff first.")
	case onWholeFile:
		return dialog.Comment(&state.Comment{File: where.File})
	case isComment && v.Diff.OnNote():
		return dialog.Comment(existing)
	default:
		return dialog.Comment(&where)
	}
}

// sendToTester asks for cases that cover the lines which the gate does not notice.
func (v *Review) sendToTester(c Context) action.Action {
	if refusal := v.readOnly(c); refusal != nil {
		return refusal
	}
	var lines []state.Comment
	for _, finding := range v.findings(c.Run) {
		if isGapInTests(finding) {
			lines = append(lines, state.Comment{File: finding.File, Line: finding.Line, Text: finding.Label + ": " + finding.Text})
		}
	}
	if len(lines) == 0 {
		return action.Tell("No line is unguarded or uncovered.")
	}
	return dialog.SendToTester(lines)
}

// editFile opens the file under the cursor. What the person changes is verified like any other change.
func (v *Review) editFile(c Context) action.Action {
	if refusal := v.readOnly(c); refusal != nil {
		return refusal
	}
	file, line := v.Diff.Editable()
	if file == nil {
		return action.Tell("There is no text to edit here.")
	}
	if err := view.MayChangeWork(c.Run, c.Lane); err != nil {
		return action.ShowError{Err: err}
	}
	return action.EditFile{Tree: v.Shown.To, Path: file.Path, Content: file.After, Line: line}
}
