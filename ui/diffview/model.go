// Package diffview shows a change for review: every file in one scroll, with
// findings and comments at their lines.
package diffview

import (
	"slices"

	"loopgate/loop/view/diff"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// contextStep is how many lines a key adds to the context, or reveals at each end of a gap.
const contextStep = 10

// Note is a finding or a comment. With no Line it is about the whole file.
type Note struct {
	File string
	Line int
	Old  bool
	Role themes.Role
	Text paint.Line
	// Target is what the keys act on while the note is selected.
	Target any
}

func (n Note) place() (diff.Side, int) {
	if n.Old {
		return diff.Old, n.Line
	}
	return diff.New, n.Line
}

// Model is the diff and the reader's place in it.
type Model struct {
	View scroll.View

	files []*File
	notes []Note
	// notesOn holds the notes of each file of the diff, by its path.
	notesOn map[string][]int
	rows    []row
	// headers holds the row of each file's header.
	headers []int
	context int
	split   bool
	// anchor is the row where a selection began, or noAnchor.
	anchor int
	// reviewed and folded are by a file's version, so they last across scopes and rounds.
	reviewed, folded map[string]bool

	// drawn caches items as they were drawn at drawnWidth.
	drawn      map[int][]paint.Line
	drawnWidth int
	jobs       []*Job
}

// New returns an empty diff.
func New() *Model {
	m := &Model{context: diff.Context, anchor: noAnchor, reviewed: map[string]bool{}, folded: map[string]bool{}}
	m.View.Source, m.View.Pointing = m, true
	return m
}

// SetFiles shows another change, from its start.
func (m *Model) SetFiles(files []*File) {
	m.files, m.jobs, m.anchor = files, nil, noAnchor
	m.layOut()
	m.Repaint()
	m.View.Jump(0)
}

// SetNotes replaces the notes.
func (m *Model) SetNotes(notes []Note) { m.relayOut(func() { m.notes = notes }) }

// SetSplit chooses between side by side and unified.
func (m *Model) SetSplit(split bool) {
	if split != m.split {
		m.relayOut(func() { m.split = split })
	}
}

// Split reports whether the diff is side by side.
func (m *Model) Split() bool { return m.split }

// Repaint forgets what was drawn.
func (m *Model) Repaint() { m.drawnWidth = -1 }

func (m *Model) isFolded(f *File) bool { return m.folded[f.version] }

func (m *Model) setFolded(f *File, folded bool) {
	m.relayOut(func() { m.folded[f.version] = folded })
}

// cursorRow returns a row of no file when the diff is empty.
func (m *Model) cursorRow() row {
	if at := m.View.Cursor(); at >= 0 {
		return m.rows[at]
	}
	return row{file: noFile}
}

// relayOut applies a change and lays the diff out anew, with the cursor on the same line and at the same height.
func (m *Model) relayOut(apply func()) {
	oldRow, oldIndex := m.cursorRow(), m.View.Cursor()
	apply()
	m.layOut()
	m.Repaint()
	m.anchor = noAnchor
	if oldIndex <= 0 {
		return
	}
	newIndex := slices.Index(m.rows, oldRow)
	if newIndex < 0 {
		side, line := oldRow.Line()
		newIndex = m.find(oldRow.file, side, line)
	}
	m.View.Shift(newIndex - oldIndex)
}

// find returns the row of a line, or the last before it that is shown.
func (m *Model) find(file int, side diff.Side, line int) int {
	if file < 0 || file >= len(m.headers) {
		return 0
	}
	found := m.headers[file]
	for i := found; i < len(m.rows) && m.rows[i].file == file; i++ {
		number := m.rows[i].Lines[side]
		if m.rows[i].kind != noteRow && number > 0 && number <= line {
			found = i
		}
	}
	return found
}

// Show goes to a line of the new side, or with 0 to the file.
func (m *Model) Show(file string, line int) {
	i := slices.IndexFunc(m.files, func(f *File) bool { return f.Path == file })
	if i < 0 {
		return
	}
	if line > 0 {
		m.setFolded(m.files[i], false)
	}
	m.View.Jump(m.find(i, diff.New, line))
}

// ShowFile goes to a file by its place in the list.
func (m *Model) ShowFile(index int) {
	if index >= 0 && index < len(m.headers) {
		m.View.Jump(m.headers[index])
	}
}

// Target returns that of the selected note, or of the first note on the selected line.
func (m *Model) Target(item int) any {
	if m.rows[item].isCode() && item+1 < len(m.rows) {
		item++
	}
	if m.rows[item].kind == noteRow {
		return m.notes[m.rows[item].index].Target
	}
	return nil
}

// OnNote reports whether the cursor is on a note itself.
func (m *Model) OnNote() bool { return m.cursorRow().kind == noteRow }

// Noted reports whether there is any note.
func (m *Model) Noted() bool { return len(m.notes) > 0 }
