package ui

import (
	"strings"

	"loopgate/state"
	"loopgate/ui/detail"
	"loopgate/ui/keys"
)

// target returns what the selected line stands for, or nil.
func (a *app) target() any {
	window := a.focused()
	if a.dockFocused() && !window.Pointing && a.current() == view(a.review) {
		window = &a.review.diff.View // the finding that the decision is about
	}
	source, hasTargets := window.Source.(interface{ Target(item int) any })
	if !hasTargets || window.Cursor() < 0 || window.Following {
		return nil
	}
	return source.Target(window.Cursor())
}

func (a *app) targetHints() []keys.Hint {
	switch target := a.target().(type) {
	case detail.Diff:
		return []keys.Hint{hint(keys.Open, "this diff")}
	case detail.Command:
		return []keys.Hint{hint(keys.Copy, "copy the command")}
	case detail.Log:
		return []keys.Hint{hint(keys.Open, "log")}
	case detail.Picture:
		return []keys.Hint{hint(keys.Open, "screenshot")}
	case detail.PlanLine:
		if target.Add == nil {
			return []keys.Hint{hint(keys.Edit, "edit")}
		}
		return []keys.Hint{hint(keys.Edit, "edit"), hint(keys.Add, "add")}
	case *state.Frozen:
		return []keys.Hint{hint(keys.Open, "this diff"), hint(keys.Restore, "restore")}
	case detail.Finding:
		if a.ended {
			return nil
		} else if target.ID == "" {
			return []keys.Hint{hint(keys.ToTester, "to the tester")}
		}
		return []keys.Hint{hint(keys.Overrule, "overrule"), hint(keys.Uphold, "uphold")}
	}
	if window := a.focused(); window == &a.live.stream && !window.Following {
		return []keys.Hint{hint(keys.Open, "unfold")}
	}
	return nil
}

// actOnTarget carries out an action on the selected line, and reports whether this was one.
func (a *app) actOnTarget(action keys.Action) bool {
	switch action {
	case keys.Open:
		a.openTarget()
	case keys.Copy:
		if command, named := a.target().(detail.Command); named {
			a.copy(string(command))
		} else if window := a.focused(); window.Cursor() >= 0 {
			a.copy(strings.TrimSpace(window.Source.Text(window.Cursor())))
		}
	case keys.Edit, keys.Add:
		a.editPlan(action == keys.Add)
	case keys.Overrule, keys.Uphold:
		a.rule(action == keys.Overrule)
	case keys.Restore:
		a.restore()
	case keys.ToTester:
		a.review.picked, a.review.kind = nil, scopeSlice
		a.review.load()
		a.review.sendToTester()
	default:
		return false
	}
	return true
}

func (a *app) openTarget() {
	switch target := a.target().(type) {
	case detail.Diff:
		a.openDiff(&target, nil)
	case detail.Log:
		a.openLog(target)
	case detail.Picture:
		a.openPicture(target)
	case *state.Frozen:
		a.openDiff(&detail.Diff{Title: "frozen work", From: target.Base, To: target.Tree}, nil)
	case detail.PlanLine:
		a.editPlan(false)
	case detail.Finding:
		a.openFinding(target)
	default:
		window := a.focused()
		if source, folds := window.Source.(interface{ Toggle(item int) bool }); folds && window.Cursor() >= 0 {
			source.Toggle(window.Cursor())
		}
		if window == &a.review.files {
			a.focus = nil
		}
	}
}

func (a *app) openDiff(diff *detail.Diff, place *state.Place) {
	if a.current() != view(a.review) {
		a.open(a.review)
	}
	a.review.picked, a.review.place, a.focus = diff, place, nil
}

// openFinding shows a finding at its line, in the work that it was found in.
func (a *app) openFinding(finding detail.Finding) {
	if finding.File == "" || a.run.Start == nil {
		return
	}
	var diff *detail.Diff
	if finding.Tree != a.review.scope(a.run).To {
		diff = &detail.Diff{Title: "as it was reviewed", From: a.run.Start.Tree, To: finding.Tree}
	}
	a.openDiff(diff, &finding.Place)
}

func (a *app) editPlan(add bool) {
	line, editable := a.target().(detail.PlanLine)
	if !editable || add && line.Add == nil {
		a.tell("Select a line of a plan that waits for approval, or a line of the diff.")
		return
	}
	p, change := &prompt{title: "Edit " + line.Name, text: line.Text, verb: "keep", placeholder: "empty removes the line", optional: line.Add != nil}, line.Set
	if add {
		p, change = &prompt{title: "Add " + line.Name, verb: "add"}, line.Add
	}
	p.submit = func(text string, refused func(error)) { a.send(state.EditPlan{Plan: change(text)}, nil, refused) }
	a.ask(p)
}

func (a *app) rule(overruled bool) {
	finding, selected := a.target().(detail.Finding)
	switch {
	case !a.steerable():
	case !selected:
		a.tell("Select a finding first. In the diff, " + a.keys.Key(keys.NextNote) + " goes to the next one.")
	case finding.ID == "":
		a.tell("This is a gap in the tests, and blocks nothing. " + a.keys.Key(keys.ToTester) + " sends it to the tester.")
	default:
		a.send(state.Ruling{ID: finding.ID, Overruled: overruled, Text: finding.Text}, nil, nil)
	}
}

func (a *app) restore() {
	frozen, selected := a.target().(*state.Frozen)
	switch {
	case !a.steerable():
	case !selected:
		a.tell("Select frozen work first. " + a.keys.Key(stageAction(state.StageImplement)) + " lists it.")
	default:
		a.confirm("Restore this frozen work?", option{
			action: keys.Restore, name: "restore", effect: "the present work is frozen in its turn, and this is verified afresh",
			take: func() { a.send(state.Restore{Ref: frozen.Ref}, a.follow, nil) },
		})
	}
}
