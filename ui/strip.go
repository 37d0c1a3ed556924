package ui

import (
	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/paint"
)

// stageWidths is how the five panes share 80 columns. More or fewer are shared evenly.
var stageWidths = [...]int{15, 15, 16, 18, 16}

// strip draws the five stages, and under them the way back that the run last took.
func (a *app) strip() []paint.Line {
	rows := 2
	crowded := a.current() == view(a.review) || a.dock != nil && a.dock.decision.Kind != state.AskQuestion
	if a.height < roomyHeight && crowded || a.height < 22 {
		rows = 1
	}
	if a.zoomed {
		rows = 0
	}
	a.stageEdges = a.stageEdges[:0]
	var blocks [][]paint.Line
	left := 0
	for i, stage := range state.Stages {
		width := stageWidths[i] + (a.width+i)/len(stageWidths) - 80/len(stageWidths)
		block := a.stagePane(stage, width, rows)
		left += width
		blocks, a.stageEdges = append(blocks, block), append(a.stageEdges, left)
	}
	strip := paint.Beside(blocks...)
	if a.wayBack != nil && rows > 0 && !a.ended {
		strip = a.withWayBack(strip)
	}
	return strip
}

func (a *app) stagePane(stage state.Stage, width, rows int) []paint.Line {
	mark, role := a.stageMark(stage)
	name := paint.Plain(words.Capitalize(stage))
	live := stage == a.run.Focus().Stage() && !a.ended
	box := paint.Box{Heavy: a.current() == view(a.stageView(stage))}
	switch {
	case live:
		name, box.Edge = name.Tinted(role).Bold(), role
	case role == themes.Muted:
		name = name.Tinted(role)
	}
	if box.Heavy && !live {
		box.Edge = themes.Muted
	}
	key, sign, space := paint.Muted(a.keys.Key(stageAction(stage))), paint.In(role, mark), paint.Space(1)
	box.Title = paint.Widest(width-4, paint.Join(space, key, name, sign), paint.Join(space, key, name.Cut(width-8), sign))
	if rows == 0 {
		return []paint.Line{paint.Cat(space, space, box.Title).Fit(width)}
	}
	return box.Draw(a.glance(stage, width-paint.Margins), width, rows+2)
}

func (a *app) stageMark(stage state.Stage) (string, themes.Role) {
	run, here := a.run, stage == a.run.Focus().Stage()
	_, skipped := run.Skips[stage]
	switch {
	case here && a.ended && (run.Error != nil || run.Result != nil && run.Result.Status == state.StatusFail):
		return "✗", themes.Bad
	case here && a.ended && run.Result != nil && run.Result.Status == state.StatusNeedsReview:
		return "!", themes.Warn
	case here && a.ended && run.Result != nil && run.Result.Status == state.StatusPass:
		if len(loop.StillFailing(run, run.Focus().Slice)) > 0 {
			return "!", themes.Warn
		}
		return "✓", themes.Good
	case here && a.dock != nil:
		return "●", themes.Warn
	case here && a.busy():
		return paint.Spinner(a.spin), themes.Accent
	case here:
		return "‖", themes.Warn
	case skipped:
		return "–", themes.Muted
	case stage.Number() < run.Focus().Stage().Number():
		return "✓", themes.Good
	default:
		return "", themes.Muted
	}
}

// withWayBack draws a line from the stage that the run left to the one that it went back to.
func (a *app) withWayBack(strip []paint.Line) []paint.Line {
	middle := func(stage state.Stage) int {
		i := max(stage.Number()-1, 0)
		if i == 0 {
			return a.stageEdges[0] / 2
		}
		return (a.stageEdges[i-1] + a.stageEdges[i]) / 2
	}
	to, from := middle(a.wayBack.To), middle(a.wayBack.From)
	if from <= to {
		to, from = to-3, to+3
	}
	back := func(s string) paint.Line { return paint.In(themes.Back, s) }
	last := len(strip) - 1
	strip[last] = strip[last].Put(to, back("▲")).Put(from, back("┬"))
	why, room := back(a.wayBack.Trigger), from-to-1
	label := func(width int) paint.Line {
		return paint.Widest(width, paint.Dotted(why, paint.Muted(a.wayBack.Fact)), why).Cut(width)
	}
	if why.Width() > room-4 && to-2 > room-4 { // the reason has more room beside the line than on it
		why = label(to - 2)
		return append(strip, paint.Cat(paint.Space(to-1-why.Width()), why, back(" ╰"), paint.Rule(themes.Back, "─", room), back("╯")).Fit(a.width))
	}
	why = paint.Cat(paint.Space(1), label(room-4), paint.Space(1))
	lead := (room - why.Width()) / 2
	return append(strip, paint.Cat(paint.Space(to), back("╰"), paint.Rule(themes.Back, "─", lead), why, paint.Rule(themes.Back, "─", room-lead-why.Width()), back("╯")).Fit(a.width))
}
