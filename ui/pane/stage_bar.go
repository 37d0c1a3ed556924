package pane

import (
	"image"
	"slices"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
)

const (
	standardWidth = 80
	// minHeightForTwoRows is the least height of a terminal in which a stage has two rows of summary.
	minHeightForTwoRows = 22
)

// stageWidths is how the five boxes share the standard width. More or fewer columns are shared evenly.
var stageWidths = [...]int{15, 15, 16, 18, 16}

// StageBar is the five stages side by side, and under them an arrow for the run's latest way back.
type StageBar struct {
	// regression is the one that no commit has yet made good.
	regression *state.Regressed
	// area and rightEdges are where the bar and each stage's box were last drawn.
	area       image.Rectangle
	rightEdges []int
}

// Record takes note of an event.
func (b *StageBar) Record(event state.Event) {
	switch event := event.(type) {
	case *state.Regressed:
		b.regression = event
	case *state.Committed:
		b.regression = nil
	}
}

// StageAt returns the stage that was drawn at a cell, if any.
func (b *StageBar) StageAt(at image.Point) (state.Stage, bool) {
	if at.Y < b.area.Min.Y || at.Y >= b.area.Max.Y {
		return "", false
	}
	i, _ := slices.BinarySearch(b.rightEdges, at.X+1)
	return state.Stages[min(i, len(state.Stages)-1)], true
}

// Draw returns the bar for the rows from top down. What the body shows decides how many rows it takes.
func (b *StageBar) Draw(c Context, top int, body Showing) []paint.Line {
	summaryRows := summaryRows(c, body)
	b.rightEdges = b.rightEdges[:0]
	var boxes [][]paint.Line
	right := 0
	for i, stage := range state.Stages {
		width := stageWidths[i] + (c.Width+i)/len(stageWidths) - standardWidth/len(stageWidths)
		boxes = append(boxes, stageBox(c, stage, stage == body.Stage, width, summaryRows))
		right += width
		b.rightEdges = append(b.rightEdges, right)
	}
	rows := paint.Beside(boxes...)
	if b.regression != nil && !body.Zoomed && !c.Ended {
		rows = b.withArrow(rows, c.Width)
	}
	b.area = image.Rect(0, top, c.Width, top+len(rows))
	return rows
}

// summaryRows is how many rows each stage has inside its box. With none, there is no box.
func summaryRows(c Context, body Showing) int {
	waiting := c.Waiting()
	hasEvidenceToRead := waiting != nil && waiting.Kind != state.AskQuestion
	crowded := body.Review || hasEvidenceToRead
	switch {
	case body.Zoomed:
		return 0
	case c.Height < minHeightForTwoRows, crowded && c.Height < roomyHeight:
		return 1
	default:
		return 2
	}
}

func stageBox(c Context, stage state.Stage, opened bool, width, summaryRows int) []paint.Line {
	mark, role := stageMark(c, stage)
	name := paint.Plain(words.Capitalize(stage))
	box := paint.Box{Heavy: opened}
	if opened {
		box.Edge = themes.Muted
	}
	switch {
	case c.isLive(stage):
		name = name.Tinted(role).Bold()
		box.Edge = role
	case role == themes.Muted:
		name = name.Tinted(role)
	}
	key, sign, space := paint.Muted(c.Keys.Key(keys.OfStage(stage))), paint.In(role, mark), paint.Space(1)
	box.Title = paint.Widest(width-4, paint.Join(space, key, name, sign), paint.Join(space, key, name.Cut(width-8), sign))
	if summaryRows == 0 {
		return []paint.Line{paint.Cat(space, space, box.Title).Fit(width)}
	}
	return box.Draw(stageSummary(c, stage, width-paint.Margins), width, summaryRows+2)
}

func stageMark(c Context, stage state.Stage) (string, themes.Role) {
	switch view.ProgressOf(c.Run, c.Lane, stage) {
	case view.StageCurrent:
		return currentStageMark(c)
	case view.StageSkipped:
		return "–", themes.Muted
	case view.StageDone:
		return "✓", themes.Good
	default:
		return "", themes.Muted
	}
}

func currentStageMark(c Context) (string, themes.Role) {
	switch {
	case c.Ended:
		return finalMark(c)
	case c.Waiting() != nil:
		return "●", themes.Warn
	case c.Busy():
		return c.Spinner, themes.Accent
	default:
		return "‖", themes.Warn
	}
}

// finalMark is the mark of the stage in which the run ended.
func finalMark(c Context) (string, themes.Role) {
	switch view.EndingTone(c.Run, c.Lane) {
	case view.Bad:
		return "✗", themes.Bad
	case view.Doubt:
		return "!", themes.Warn
	case view.Good:
		return "✓", themes.Good
	default:
		return "‖", themes.Warn
	}
}

// middle returns the column at the middle of a stage's box.
func (b *StageBar) middle(stage state.Stage) int {
	i := stage.Number() - 1
	if i <= 0 {
		return b.rightEdges[0] / 2
	}
	return (b.rightEdges[i-1] + b.rightEdges[i]) / 2
}

// withArrow adds an arrow from the stage that the run left to the one that it went back to, with the reason.
func (b *StageBar) withArrow(rows []paint.Line, width int) []paint.Line {
	to, from := b.middle(b.regression.To), b.middle(b.regression.From)
	if from <= to { // back to the same stage
		to, from = to-3, to+3
	}
	stroke := func(s string) paint.Line { return paint.In(themes.Back, s) }
	shaft := func(n int) paint.Line { return paint.Rule(themes.Back, "─", n) }
	last := len(rows) - 1
	rows[last] = rows[last].Put(to, stroke("▲")).Put(from, stroke("┬"))

	trigger := stroke(b.regression.Trigger)
	reason := func(width int) paint.Line {
		return paint.Widest(width, paint.Dotted(trigger, paint.Muted(b.regression.Fact)), trigger).Cut(width)
	}
	length := from - to - 1
	roomOnShaft, roomBeside := length-4, to-2
	var arrow paint.Line
	if trigger.Width() > roomOnShaft && roomBeside > roomOnShaft {
		label := reason(roomBeside)
		arrow = paint.Cat(paint.Space(to-1-label.Width()), label, stroke(" ╰"), shaft(length), stroke("╯"))
	} else {
		label := paint.Cat(paint.Space(1), reason(roomOnShaft), paint.Space(1))
		before := (length - label.Width()) / 2
		arrow = paint.Cat(paint.Space(to), stroke("╰"), shaft(before), label, shaft(length-before-label.Width()), stroke("╯"))
	}
	return append(rows, arrow.Fit(width))
}
