package pane

import (
	"image"
	"slices"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/action"
	"loopgate/ui/detail"
	"loopgate/ui/dialog"
	"loopgate/ui/diffview"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/widget"
)

const (
	// splitFrom is the width of the diff's own window from which it starts side by side.
	splitFrom = 140
	// evidenceFrom is the height of the sidebar from which it has the evidence below the files.
	evidenceFrom = 12
	// staleNotes is a version that no run has.
	staleNotes = -1
)

// Review is the view of the diff, with its findings and comments, and the files and the evidence beside it.
type Review struct {
	// Diff is the change itself. The screen runs its highlighting.
	Diff *diffview.Model
	// Shown is the change that was last asked for.
	Shown detail.Diff

	files    scroll.View
	evidence *widget.List
	scope    diffScope
	comments []*state.Comment

	// read asks for Shown, until the screen takes it. loading is set until the change is there.
	read    action.Action
	loading bool
	// onScreen is set while the review stays in view. Only then does it keep its place as the work changes.
	onScreen bool
	// goTo is where to put the cursor once the change is there.
	goTo *state.Place
	// notesVersion is the version of the run for which the diff's notes were made.
	notesVersion int
	// flipSplit and flipSidebar turn round what the width would choose.
	flipSplit, flipSidebar bool
	// lastFile is where the file list's cursor was when it was last drawn.
	lastFile int
}

func newReview() *Review {
	diff := diffview.New()
	return &Review{Diff: diff, files: scroll.View{Source: diffview.FileList{Diff: diff}}, evidence: widget.NewList()}
}

// Comments returns those that the maker has not seen.
func (v *Review) Comments() []*state.Comment { return v.comments }

// SetComment gives a comment its text and puts it last. An empty text removes it.
func (v *Review) SetComment(comment *state.Comment, text string) {
	v.DropComments(comment)
	comment.Text = text
	if text != "" {
		v.comments = append(v.comments, comment)
	}
}

// DropComments removes comments.
func (v *Review) DropComments(dropped ...*state.Comment) {
	v.comments = slices.DeleteFunc(v.comments, func(comment *state.Comment) bool { return slices.Contains(dropped, comment) })
	v.notesVersion = staleNotes
}

// SetFiles shows what was read for a request, and reports whether that change is still wanted.
func (v *Review) SetFiles(request action.ReadDiff, files []*diffview.File) bool {
	if !v.shows(request.From, request.To) {
		return false
	}
	v.loading = false
	v.Diff.SetFiles(files)
	v.moveToPlace()
	return true
}

func (v *Review) shows(from, to string) bool { return v.Shown.From == from && v.Shown.To == to }

// followScope asks for the scope's change if it is not the one on screen.
func (v *Review) followScope(c Context) {
	wanted := v.scope.diff(c)
	if v.shows(wanted.From, wanted.To) {
		v.Shown = wanted
		if !v.loading {
			v.moveToPlace()
		}
		return
	}
	workChangedInView := v.onScreen && wanted.Title == v.Shown.Title
	if workChangedInView && v.goTo == nil && v.Diff.View.Cursor() > 0 {
		where := v.Diff.Where()
		v.goTo = &state.Place{File: where.File, Line: where.Line}
	}
	v.Shown = wanted
	v.loading = true
	v.notesVersion = staleNotes
	v.Diff.SetFiles(nil)
	v.read = action.ReadDiff{From: wanted.From, To: wanted.To, Locked: view.LockedFiles(c.Run)}
}

func (v *Review) takeRead() action.Action {
	read := v.read
	v.read = nil
	return read
}

func (v *Review) moveToPlace() {
	if v.goTo != nil {
		v.Diff.Show(v.goTo.File, v.goTo.Line)
		v.goTo = nil
	}
}

func (v *Review) arrange(c Context, space space) []window {
	v.followScope(c)
	if v.notesVersion != c.Version {
		v.notesVersion = c.Version
		v.Diff.SetNotes(v.notes(c.Run))
	}
	area := space.area
	var side []window
	wantsSidebar := (area.Dx() >= sidebarFrom) != v.flipSidebar
	if wantsSidebar && !space.zoomed {
		sidebar, rest := cutSidebar(area)
		side = v.sidebar(c, sidebar, space.focus == &v.files)
		area = rest
	}
	v.Diff.SetSplit((area.Dx() >= splitFrom) != v.flipSplit)
	return append([]window{{&v.Diff.View, v.box(), area}}, side...)
}

func (v *Review) box() paint.Box {
	box := paint.Box{Title: paint.Dotted(paint.Strong("Diff"), paint.Plain(v.Shown.Title)), Note: v.Diff.Totals(), Foot: v.Diff.Position()}
	switch {
	case v.loading:
		box.Note = paint.Muted("reading…")
	case v.Diff.Len() == 0:
		box.Note = paint.Warn("no change")
	}
	if len(v.comments) > 0 {
		box.Foot = paint.Dotted(paint.In(themes.Back, words.Plural(len(v.comments), "comment")+" to send"), box.Foot)
	}
	return box
}

func (v *Review) sidebar(c Context, area image.Rectangle, filesHaveFocus bool) []window {
	// The file list and the diff follow whichever of them has the keys.
	if filesHaveFocus && v.files.Cursor() != v.lastFile {
		v.Diff.ShowFile(v.files.Cursor())
	}
	v.files.Point(max(v.Diff.File(), 0))
	v.lastFile = v.files.Cursor()

	v.evidence.Refresh(c.Version, func() []scroll.Item { return detail.Evidence(c.Run, c.Lane.Slice) })
	filesBox := paint.Box{Title: paint.Strong("Files")}
	if v.evidence.Len() == 0 || area.Dy() < evidenceFrom {
		return []window{{&v.files, filesBox, area}}
	}
	filesHeight := min(max(v.files.Source.Len(), 1)+2, area.Dy()/2)
	above, below := cutBottom(area, area.Dy()-filesHeight)
	return []window{{&v.files, filesBox, above}, {&v.evidence.View, paint.Box{Title: paint.Strong("Evidence")}, below}}
}

// findings returns those whose lines belong to the tree on screen.
func (v *Review) findings(run *state.Run) []detail.Finding {
	var findings []detail.Finding
	for _, slice := range run.Slices {
		findings = append(findings, detail.Findings(run, slice)...)
	}
	return slices.DeleteFunc(findings, func(f detail.Finding) bool { return f.Tree != v.Shown.To })
}

func (v *Review) notes(run *state.Run) []diffview.Note {
	var notes []diffview.Note
	for _, finding := range v.findings(run) {
		notes = append(notes, diffview.Note{File: finding.File, Line: finding.Line, Role: finding.Role, Text: finding.Describe(run), Target: finding})
	}
	for _, comment := range v.comments {
		said := paint.Cat(paint.In(themes.Back, "you, "+dialog.CommentLines(*comment)).Bold(), paint.Plain("  "+comment.Text))
		notes = append(notes, diffview.Note{
			File: comment.File, Line: max(comment.Line, comment.EndLine), Old: comment.Old, Role: themes.Back, Text: said, Target: comment,
		})
	}
	return notes
}

func (v *Review) hints(c Context) []keys.Hint {
	if v.Diff.Selecting() {
		return []keys.Hint{keys.Down.Hint("extend"), keys.Comment.Hint("comment"), keys.Copy.Hint("copy"), keys.Leave.Hint("cancel")}
	}
	var hints []keys.Hint
	if len(v.comments) > 0 {
		hints = append(hints, keys.Send.Hint("send"))
	}
	if !c.Ended {
		hints = append(hints, keys.Comment.Hint("comment"))
	}
	if v.Diff.Noted() {
		hints = append(hints, keys.NextNote.Hint("finding"))
	}
	hints = append(hints, keys.NextHunk.Hint("hunk"), keys.DiffScope.Hint("scope"))
	if !c.Ended {
		hints = append(hints, keys.Edit.Hint("edit"))
	}
	return append(hints, keys.Reviewed.Hint("reviewed"), keys.Split.Hint("split"), keys.Files.Hint("files"),
		keys.Stages[0].Hint("stage"), keys.Zoom.Hint("zoom"), keys.Search.Hint("search"))
}
