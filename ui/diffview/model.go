// Package diffview shows a change for review: every file in one scroll, with
// findings and comments at their lines.
package diffview

import (
	"slices"

	"loopgate/themes"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

const (
	usualContext = 3
	contextStep  = 10
)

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

func (n Note) place() (side, int) {
	if n.Old {
		return before, n.Line
	}
	return after, n.Line
}

// Model is the diff and the reader's place in it.
type Model struct {
	View scroll.View

	files []*File
	notes []Note
	// notesOn holds the notes of each file of the diff, by its path.
	notesOn map[string][]int
	rows    []row
	headers []int
	context int
	split   bool
	// anchor is the row where a selection began, or -1.
	anchor int
	// reviewed and shut are by a file's version, so they last across scopes and rounds.
	reviewed, shut map[string]bool

	drawn      map[int][]paint.Line
	drawnWidth int
	jobs       []*Job
}

// New returns an empty diff.
func New() *Model {
	m := &Model{context: usualContext, anchor: -1, reviewed: map[string]bool{}, shut: map[string]bool{}}
	m.View.Source, m.View.Pointing = m, true
	return m
}

// SetFiles shows another change, from its start.
func (m *Model) SetFiles(files []*File) {
	m.files, m.jobs, m.anchor = files, nil, -1
	m.layOut()
	m.Repaint()
	m.View.Jump(0)
}

// SetNotes replaces the notes.
func (m *Model) SetNotes(notes []Note) { m.change(func() { m.notes = notes }) }

// SetSplit chooses between side by side and unified.
func (m *Model) SetSplit(split bool) {
	if split != m.split {
		m.change(func() { m.split = split })
	}
}

// Split reports whether the diff is side by side.
func (m *Model) Split() bool { return m.split }

// Repaint forgets what was drawn.
func (m *Model) Repaint() { m.drawnWidth = -1 }

func (m *Model) folded(f *File) bool { return m.shut[f.version] }

// here is the cursor's row.
func (m *Model) here() row {
	if at := m.View.Cursor(); at >= 0 {
		return m.rows[at]
	}
	return row{file: -1}
}

// change lays the diff out anew, with the cursor on the same line and at the same height.
func (m *Model) change(apply func()) {
	was, at := m.here(), max(m.View.Cursor(), 0)
	apply()
	m.layOut()
	m.Repaint()
	m.anchor = -1
	now := slices.Index(m.rows, was)
	if now < 0 {
		s, line := was.line()
		now = m.find(was.file, s, line)
	}
	if at > 0 {
		m.View.Shift(now - at)
	}
}

// find returns the row of a line, or the last before it that is shown.
func (m *Model) find(file int, s side, line int) int {
	if file < 0 || file >= len(m.headers) {
		return 0
	}
	found := m.headers[file]
	for i := found; i < len(m.rows) && m.rows[i].file == file; i++ {
		if r := m.rows[i]; r.kind != noteRow && r.lines[s] > 0 && r.lines[s] <= line {
			found = i
		}
	}
	return found
}

// Show goes to a line of the new side, or with 0 to the file.
func (m *Model) Show(file string, line int) {
	if i := slices.IndexFunc(m.files, func(f *File) bool { return f.Path == file }); i >= 0 {
		if line > 0 {
			m.change(func() { delete(m.shut, m.files[i].version) })
		}
		m.View.Jump(m.find(i, after, line))
	}
}

// ShowFile goes to a file by its place in the list.
func (m *Model) ShowFile(index int) {
	if index >= 0 && index < len(m.headers) {
		m.View.Jump(m.headers[index])
	}
}

// Act carries out an action on the view. It reports false when there was nothing to act on.
func (m *Model) Act(action keys.Action) bool {
	switch action {
	case keys.NextHunk, keys.PrevHunk:
		return m.seek(action == keys.NextHunk, m.startsHunk)
	case keys.NextFile, keys.PrevFile:
		return m.seek(action == keys.NextFile, func(i int) bool { return m.rows[i].kind == headerRow })
	case keys.NextNote, keys.PrevNote:
		m.unfoldNoted()
		return m.seek(action == keys.NextNote, func(i int) bool { return m.rows[i].kind == noteRow })
	case keys.MoreContext:
		m.change(func() { m.context += contextStep })
	case keys.LessContext:
		m.change(func() { m.context = max(m.context-contextStep, 0) })
	case keys.Select:
		return m.toggleSelection()
	case keys.Reviewed:
		return m.toggleReviewed()
	case keys.Open:
		return m.open()
	default:
		return false
	}
	return true
}

func (m *Model) startsHunk(i int) bool {
	earlier := i - 1
	for earlier > 0 && m.rows[earlier].kind == noteRow {
		earlier--
	}
	return m.rows[i].kind == changeRow && m.rows[earlier].kind != changeRow
}

// seek goes to the nearest wanted row in a direction, and wraps at the ends.
func (m *Model) seek(forward bool, wanted func(row int) bool) bool {
	count, by := len(m.rows), -1
	if forward {
		by = 1
	}
	for distance := 1; distance <= count; distance++ {
		if i := (m.View.Cursor() + by*distance + count) % count; wanted(i) {
			m.View.Jump(i)
			return true
		}
	}
	return false
}

func (m *Model) unfoldNoted() {
	for _, f := range m.files {
		if m.folded(f) && len(m.notesOn[f.Path]) > 0 {
			m.change(func() { delete(m.shut, f.version) })
		}
	}
}

func (m *Model) toggleReviewed() bool {
	index := m.here().file
	if index < 0 {
		return false
	}
	version := m.files[index].version
	m.change(func() { m.reviewed[version], m.shut[version] = !m.reviewed[version], !m.reviewed[version] })
	if m.reviewed[version] {
		m.ShowFile(index + 1)
	}
	return true
}

// open folds a file at its header, and reveals lines from both ends of a gap.
func (m *Model) open() bool {
	r := m.here()
	switch r.kind {
	case headerRow:
		m.change(func() { m.shut[m.files[r.file].version] = !m.folded(m.files[r.file]) })
	case gapRow:
		m.change(func() {
			for i := range min(contextStep, r.n) {
				m.files[r.file].revealed[r.lines[after]+i] = true
				m.files[r.file].revealed[r.lines[after]+r.n-1-i] = true
			}
		})
	default:
		return false
	}
	return true
}

// Target returns that of the selected note, or of the first note on the selected line.
func (m *Model) Target(item int) any {
	if m.rows[item].isCode() && item+1 < len(m.rows) {
		item++
	}
	if m.rows[item].kind == noteRow {
		return m.notes[m.rows[item].n].Target
	}
	return nil
}

// OnNote reports whether the cursor is on a note itself.
func (m *Model) OnNote() bool { return m.here().kind == noteRow }

// Noted reports whether there is any note.
func (m *Model) Noted() bool { return len(m.notes) > 0 }
