package ui

import (
	"image"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/detail"
	"loopgate/ui/diffview"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// splitFrom is the width of the diff's own pane from which it starts side by side.
const splitFrom = 140

// reviewView is the diff, with the files and the evidence beside it.
type reviewView struct {
	*app
	diff     *diffview.Model
	files    scroll.View
	evidence *list
	scopes

	// shown is the change that was last asked for; loading is set until it is there.
	shown   detail.Diff
	loading bool
	// watched is set while the diff stays on screen. Only then does it keep its place as the work changes.
	watched bool
	// place is where to go once the change is there.
	place     *state.Place
	noted     int
	colouring bool
	// flipSplit and flipFiles turn round what the width would choose.
	flipSplit, flipFiles bool
	// listed is where the file list was when it was last drawn.
	listed int

	comments []*state.Comment
}

func newReviewView(a *app) *reviewView {
	diff := diffview.New()
	return &reviewView{app: a, diff: diff, files: scroll.View{Source: diffview.FileList{Diff: diff}}, evidence: newList()}
}

func (v *reviewView) arrange(area image.Rectangle) []pane {
	v.load()
	if v.noted != v.version {
		v.noted = v.version
		v.diff.SetNotes(v.notes())
	}
	var side []pane
	if (area.Dx() >= sidebarFrom) != v.flipFiles && !v.zoomed {
		var left image.Rectangle
		left, area = cutLeft(area, sidebarWidth(area))
		side = v.sidebar(left)
	}
	v.diff.SetSplit((area.Dx() >= splitFrom) != v.flipSplit)
	box := paint.Box{Title: paint.Dotted(paint.Strong("Diff"), paint.Plain(v.shown.Title)), Note: v.diff.Totals(), Foot: v.diff.Position()}
	switch {
	case v.loading:
		box.Note = paint.Muted("reading…")
	case v.diff.Len() == 0:
		box.Note = paint.Warn("no change")
	}
	if n := len(v.comments); n > 0 {
		box.Foot = paint.Dotted(paint.In(themes.Back, words.Plural(n, "comment")+" to send"), box.Foot)
	}
	return append([]pane{{&v.diff.View, box, area}}, side...)
}

func (v *reviewView) sidebar(area image.Rectangle) []pane {
	// The list and the diff follow whichever of them has the keys.
	if v.focus == &v.files && v.files.Cursor() != v.listed {
		v.diff.ShowFile(v.files.Cursor())
	}
	v.files.Point(max(v.diff.File(), 0))
	v.listed = v.files.Cursor()
	v.evidence.refresh(v.version, func() []scroll.Item { return detail.Evidence(v.run, v.run.Focus().Slice) })
	files := pane{&v.files, paint.Box{Title: paint.Strong("Files")}, area}
	if v.evidence.Len() == 0 || area.Dy() < 12 {
		return []pane{files}
	}
	var below image.Rectangle
	files.area, below = cutBottom(area, area.Dy()-min(max(v.files.Source.Len(), 1)+2, area.Dy()/2))
	return []pane{files, {&v.evidence.View, paint.Box{Title: paint.Strong("Evidence")}, below}}
}

// load reads the chosen scope's change if it is not the one on screen.
func (v *reviewView) load() {
	wanted := v.scope(v.run)
	if wanted.From == v.shown.From && wanted.To == v.shown.To {
		if v.shown = wanted; !v.loading {
			v.goToPlace()
		}
		return
	}
	if where := v.diff.Where(); v.watched && wanted.Title == v.shown.Title && v.place == nil && v.diff.View.Cursor() > 0 {
		v.place = &state.Place{File: where.File, Line: where.Line}
	}
	v.shown, v.loading, v.noted = wanted, true, -1
	v.diff.SetFiles(nil)
	locked := lockedFiles(v.run)
	v.background(func() resume {
		changes, err := v.session.Changes(v.ctx, wanted.From, wanted.To)
		files := diffview.Prepare(changes, locked...)
		return func() {
			if v.shown.From != wanted.From || v.shown.To != wanted.To {
				return
			}
			if v.loading = false; err != nil {
				v.complain(err)
			}
			v.diff.SetFiles(files)
			v.goToPlace()
		}
	})
}

func lockedFiles(run *state.Run) (files []string) {
	for _, slice := range run.Slices {
		if slice.Gate != nil {
			files = append(files, slice.Gate.Files...)
		}
	}
	return files
}

func (v *reviewView) goToPlace() {
	if v.place != nil {
		v.diff.Show(v.place.File, v.place.Line)
		v.place = nil
	}
}

// colour starts the next piece of highlighting. One at a time leaves a core for the keys.
func (v *reviewView) colour() {
	if v.colouring {
		return
	}
	if job := v.diff.Job(); job != nil {
		v.colouring = true
		v.background(func() resume {
			job.Run()
			return func() {
				job.Apply()
				v.colouring = false
				v.diff.Repaint()
			}
		})
	}
}

// findings returns those whose lines belong to the tree on screen.
func (v *reviewView) findings() (findings []detail.Finding) {
	for _, slice := range v.run.Slices {
		findings = append(findings, detail.Findings(v.run, slice)...)
	}
	return slices.DeleteFunc(findings, func(f detail.Finding) bool { return f.Tree != v.shown.To })
}

func (v *reviewView) notes() (notes []diffview.Note) {
	for _, finding := range v.findings() {
		notes = append(notes, diffview.Note{File: finding.File, Line: finding.Line, Role: finding.Role, Text: finding.Describe(v.run), Target: finding})
	}
	for _, comment := range v.comments {
		said := paint.Cat(paint.In(themes.Back, "you, "+commentLines(*comment)).Bold(), paint.Plain("  "+comment.Text))
		notes = append(notes, diffview.Note{File: comment.File, Line: max(comment.Line, comment.EndLine), Old: comment.Old, Role: themes.Back, Text: said, Target: comment})
	}
	return notes
}

// act carries out the diff's own actions, and reports whether this was one.
func (v *reviewView) act(action keys.Action) bool {
	switch action {
	case keys.DiffScope:
		if !v.nextScope(v.run) {
			v.tell("There is no other scope yet.")
		}
	case keys.Split:
		v.flipSplit = !v.flipSplit
	case keys.Files:
		v.flipFiles = !v.flipFiles
	case keys.Comment, keys.CommentFile:
		v.comment(action == keys.CommentFile)
	case keys.ToTester:
		v.sendToTester()
	case keys.Edit:
		v.editFile()
	case keys.Copy:
		v.copy(v.diff.Copied())
		v.diff.Deselect()
	case keys.NextNote, keys.PrevNote:
		if !v.diff.Act(action) {
			v.tell("This diff has no findings or comments.")
		}
	case keys.Open:
		return v.focused() == &v.diff.View && v.diff.Act(action)
	default:
		return v.diff.Act(action)
	}
	v.focus = nil
	return true
}

func (v *reviewView) hints() (hints []keys.Hint) {
	if v.diff.Selecting() {
		return []keys.Hint{hint(keys.Down, "extend"), hint(keys.Comment, "comment"), hint(keys.Copy, "copy"), hint(keys.Leave, "cancel")}
	}
	if len(v.comments) > 0 {
		hints = append(hints, hint(keys.Send, "send"))
	}
	if !v.ended {
		hints = append(hints, hint(keys.Comment, "comment"))
	}
	if v.diff.Noted() {
		hints = append(hints, hint(keys.NextNote, "finding"))
	}
	hints = append(hints, hint(keys.NextHunk, "hunk"), hint(keys.DiffScope, "scope"))
	if !v.ended {
		hints = append(hints, hint(keys.Edit, "edit"))
	}
	return append(hints, hint(keys.Reviewed, "reviewed"), hint(keys.Split, "split"), hint(keys.Files, "files"),
		hint(keys.Stages[0], "stage"), hint(keys.Zoom, "zoom"), hint(keys.Search, "search"))
}
