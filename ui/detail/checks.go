package detail

import (
	"strings"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
)

// Check is a line for a command that loopgate ran. It opens the command's output.
func Check(checked *state.Checked) scroll.Item {
	item := scroll.Item{
		Lead: paint.Cat(Mark(checked.Outcome), paint.Space(1)), Text: paint.Strong(view.CheckName(checked)), Clip: true,
		Tail: paint.Muted(text.Took(checked.Took)),
	}
	if checked.Outcome != state.Passed {
		item.Tail = paint.Dotted(paint.Bad(string(checked.Outcome)), item.Tail)
	}
	if view.IsSealed(checked) {
		item.Text = paint.Cat(item.Text, paint.Muted("  cases that the maker does not see"))
		return item
	}
	item.Text = paint.Cat(item.Text, paint.Muted("  "+checked.Run))
	if checked.Log != "" {
		item.Target = Log{Title: checked.Name + " · " + checked.Run, Path: checked.Log}
	}
	return item
}

// checkMarks puts every check on one line.
func checkMarks(verified *state.Verified) paint.Line {
	var marks []paint.Line
	for _, check := range verified.Checks {
		marks = append(marks, paint.Cat(Sign(view.VerifiedTone(check)), paint.Plain(" "+check.Name)))
	}
	return paint.Join(paint.Space(2), marks...)
}

// verifiedCheck writes a check as the method judged it on a tree, with its digest if it is not green.
func (p *page) verifiedCheck(check state.CheckResult, tree string) {
	item := scroll.Item{Text: paint.Strong(check.Name)}
	var digest string
	for _, checked := range p.run.Checks {
		sameCheck := checked.Name == check.Name && checked.Tree == tree
		if !sameCheck || checked.Repeat > 0 {
			continue
		}
		item = Check(checked)
		if !check.Green && !view.IsSealed(checked) {
			digest = checked.Text
		}
	}
	if check.Excused() {
		item.Tail = paint.Warn(view.NoNewFailure.Word)
	}
	item.Lead = paint.Cat(Sign(view.VerifiedTone(check)), paint.Space(1))
	p.add(item)
	p.quote(digest, 2)
	p.field("  known", paint.Warn(strings.Join(check.Known, ", ")))
	p.field("  flaky", paint.Warn(strings.Join(check.Flaky, ", ")))
}
