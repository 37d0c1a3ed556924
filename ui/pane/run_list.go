package pane

import (
	"image"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/detail"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
	"loopgate/ui/widget"
)

const (
	// aboutRunFrom is the height from which the list has a box about the selected run below it.
	aboutRunFrom   = 12
	aboutRunHeight = 5
)

// HomeHeader is the home screen's top row.
func HomeHeader(width int) paint.Line {
	return paint.Cat(productName(), paint.Muted("  frame → model → gate → implement → verify")).Fit(width)
}

// RunList is the repository's runs, and more about the selected one.
type RunList struct {
	*widget.List
	results []state.Result
	loaded  bool
	// area is where the pane was last drawn.
	area image.Rectangle
}

// NewRunList returns a list that says it is reading until SetRuns.
func NewRunList() *RunList {
	list := widget.NewList()
	list.Pointing = true
	return &RunList{List: list}
}

// SetRuns replaces the runs.
func (l *RunList) SetRuns(results []state.Result) {
	l.results = results
	l.loaded = true
	l.Items = nil
	for _, result := range results {
		l.Items = append(l.Items, runItem(result))
	}
}

// Selected returns the run under the cursor. The list must not be empty.
func (l *RunList) Selected() state.Result { return l.results[l.Cursor()] }

// IsBelow reports whether the pane starts below a row of the screen.
func (l *RunList) IsBelow(y int) bool { return y < l.area.Min.Y }

// ClickAt selects the run on a row of the screen, and reports whether it was selected already.
func (l *RunList) ClickAt(y int) bool { return l.Click(y - l.area.Min.Y - 1) }

// Draw fills an area.
func (l *RunList) Draw(area image.Rectangle, focused bool) []paint.Line {
	l.area = area
	box := paint.Box{Title: paint.Strong("Runs")}
	if l.Len() == 0 {
		return box.Draw(l.emptyNotice().Wrap(area.Dx()-paint.Margins), area.Dx(), area.Dy())
	}
	box.Note = paint.Muted(words.Plural(l.Len(), "run"))
	var below []paint.Line
	if area.Dy() >= aboutRunFrom {
		selected := l.Selected()
		below = paint.Box{Title: paint.Muted(selected.Run)}.Draw(aboutRun(selected), area.Dx(), aboutRunHeight)
	}
	return append(l.View.Draw(box, area.Dx(), area.Dy()-len(below), focused), below...)
}

func (l *RunList) emptyNotice() paint.Line {
	if !l.loaded {
		return paint.Muted("reading…")
	}
	return paint.Cat(paint.Muted("No runs in this repository yet. To see one first, with a scripted agent: "), paint.Accent("loopgate demo"))
}

func runItem(result state.Result) scroll.Item {
	status, role := detail.Status(result.Status)
	about := result.Heading()
	if about == "" && len(result.Reasons) > 0 {
		about = result.Reasons[0].Text // its journal cannot be read
	}
	return scroll.Item{
		Lead: paint.In(role, status).Bold().Fit(16), Text: paint.Plain(text.Line(text.Head(about, 1000))), Clip: true,
		Tail: paint.Dotted(paint.Muted(text.SpentInAll(result.CostUSD, result.UnpricedTokens)), paint.Muted(text.Clock(result.Elapsed.Std()))),
	}
}

// aboutRun says where a run stands and what to do next.
func aboutRun(result state.Result) []paint.Line {
	var why paint.Line
	next := paint.Markdown(result.Hint)
	switch {
	case result.Decision != nil:
		why = paint.Warn("● " + result.Decision.Text)
		next = paint.Plain("Open the run to answer.")
	case len(result.Reasons) > 0:
		why = paint.Warn("! " + result.Reasons[0].Text)
	}
	effort := paint.Dotted(paint.Plain(result.Branch), paint.Muted(words.Plural(result.ChangedFiles, "file")), paint.Muted(words.Plural(result.Turns, "turn")))
	return slices.DeleteFunc([]paint.Line{effort, why, next}, paint.Line.Empty)
}
