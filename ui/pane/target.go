package pane

import (
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/ui/action"
	"loopgate/ui/detail"
	"loopgate/ui/dialog"
	"loopgate/ui/keys"
	"loopgate/ui/scroll"
)

// A line's target is what it stands for: a diff, a log, a finding, a line of the plan. The keys for the selected line act on it.

// targetIn returns the target of a window's selected line, or nil.
func targetIn(window *scroll.View) any {
	source, hasTargets := window.Source.(interface{ Target(item int) any })
	hasSelection := window.Cursor() >= 0 && !window.Following
	if !hasTargets || !hasSelection {
		return nil
	}
	return source.Target(window.Cursor())
}

// isGapInTests reports whether a finding is for the tester, and so cannot be ruled on.
func isGapInTests(finding detail.Finding) bool { return finding.ID == "" }

// targetHints names the keys that act on a target, and reports whether it is of a kind that has any.
func targetHints(c Context, target any) ([]keys.Hint, bool) {
	switch target := target.(type) {
	case detail.Diff:
		return []keys.Hint{keys.Open.Hint("this diff")}, true
	case detail.Command:
		return []keys.Hint{keys.Copy.Hint("copy the command")}, true
	case detail.Log:
		return []keys.Hint{keys.Open.Hint("log")}, true
	case detail.Picture:
		return []keys.Hint{keys.Open.Hint("screenshot")}, true
	case detail.PlanLine:
		if target.Add == nil {
			return []keys.Hint{keys.Edit.Hint("edit")}, true
		}
		return []keys.Hint{keys.Edit.Hint("edit"), keys.Add.Hint("add")}, true
	case *state.Frozen:
		return []keys.Hint{keys.Open.Hint("this diff"), keys.Restore.Hint("restore")}, true
	case detail.Finding:
		return findingHints(c, target), true
	}
	return nil, false
}

func findingHints(c Context, finding detail.Finding) []keys.Hint {
	switch {
	case c.Ended:
		return nil
	case isGapInTests(finding):
		return []keys.Hint{keys.ToTester.Hint("to the tester")}
	default:
		return []keys.Hint{keys.Overrule.Hint("overrule"), keys.Uphold.Hint("uphold")}
	}
}

func editPlan(target any, add bool) action.Action {
	line, isPlanLine := target.(detail.PlanLine)
	switch {
	case isPlanLine && !add:
		return dialog.EditPlanLine(line)
	case isPlanLine && line.Add != nil:
		return dialog.AddPlanLine(line)
	default:
		return action.Tell("Select a line of a plan that waits for approval, or a line of the diff.")
	}
}

func ruleOnFinding(c Context, target any, overruled bool) action.Action {
	finding, isFinding := target.(detail.Finding)
	switch {
	case c.Ended:
		return tellEnded
	case !isFinding:
		return action.Tell("Select a finding first. In the diff, " + c.Keys.Key(keys.NextNote) + " goes to the next one.")
	case isGapInTests(finding):
		return action.Tell("This is a gap in the tests, and blocks nothing. " + c.Keys.Key(keys.ToTester) + " sends it to the tester.")
	default:
		return action.Send{Command: state.Ruling{ID: finding.ID, Overruled: overruled, Text: finding.Text}}
	}
}

func restoreFrozen(c Context, target any) action.Action {
	if c.Ended {
		return tellEnded
	}
	frozen, isFrozen := target.(*state.Frozen)
	if !isFrozen {
		return action.Tell("Select frozen work first. " + c.Keys.Key(keys.OfStage(state.StageImplement)) + " lists it.")
	}
	if err := view.MayChangeWork(c.Run, c.Lane); err != nil {
		return action.ShowError{Err: err}
	}
	return dialog.Restore(frozen)
}
