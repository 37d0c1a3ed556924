package diffview

import (
	"slices"

	"loopgate/loop/view/diff"
)

type rowKind uint8

const (
	blankRow rowKind = iota
	headerRow
	remarkRow
	gapRow
	sameRow
	changeRow
	noteRow
)

const (
	// noFile is the file of a note that is on no file of the diff.
	noFile = -1
	// minGap is 2, because a gap for a single line would take as much room as the line.
	minGap = 2
)

// row is one item of the view. It holds only numbers, so a long diff is laid out at once.
type row struct {
	// Row is a line or a gap. A note has the line numbers of the row that it is on.
	diff.Row
	kind rowKind
	file int
	// index says which note or remark the row is.
	index int
}

func (r row) isCode() bool { return r.kind == sameRow || r.kind == changeRow }

// notesByLine holds the indexes of a file's notes, by side and line.
type notesByLine [2]map[int][]int

// layOut makes the rows anew: the notes that are on no file, and then each file.
func (m *Model) layOut() {
	m.rows, m.headers = m.rows[:0], m.headers[:0]
	m.notesOn = map[string][]int{}
	for _, f := range m.files {
		m.notesOn[f.Path] = nil
	}
	for i, note := range m.notes {
		if _, inDiff := m.notesOn[note.File]; inDiff {
			m.notesOn[note.File] = append(m.notesOn[note.File], i)
		} else {
			m.rows = append(m.rows, row{kind: noteRow, file: noFile, index: i})
		}
	}
	for i, f := range m.files {
		if n := len(m.rows); n > 0 && m.rows[n-1].kind != headerRow {
			m.rows = append(m.rows, row{kind: blankRow, file: m.rows[n-1].file})
		}
		m.headers = append(m.headers, len(m.rows))
		m.rows = append(m.rows, row{kind: headerRow, file: i})
		if !m.isFolded(f) {
			m.layOutFile(i)
		}
	}
}

func (m *Model) layOutFile(file int) {
	f := m.files[file]
	for i := range f.remarks() {
		m.rows = append(m.rows, row{kind: remarkRow, file: file, index: i})
	}
	notes := notesByLine{{}, {}}
	for _, i := range m.notesOn[f.Path] {
		side, line := m.notes[i].place()
		if f.Has(side, line) {
			notes[side][line] = append(notes[side][line], i)
		} else {
			m.rows = append(m.rows, row{kind: noteRow, file: file, index: i})
		}
	}
	lines := m.visibleLines(f, notes)
	m.rows = slices.Grow(m.rows, len(lines))
	for _, line := range lines {
		m.rows = append(m.rows, row{Row: line, kind: kindOf(line), file: file})
		if line.Skipped > 0 {
			continue
		}
		for side, number := range line.Lines {
			for _, note := range notes[side][number] {
				m.rows = append(m.rows, row{Row: diff.Row{Lines: line.Lines}, kind: noteRow, file: file, index: note})
			}
		}
	}
}

// visibleLines returns the changes with their context, the lines near a note and those that were asked for.
func (m *Model) visibleLines(f *File, notes notesByLine) []diff.Row {
	layOut := f.Unified
	if m.split {
		layOut = f.SideBySide
	}
	layout := layOut()
	for i, line := range layout.Rows {
		switch {
		case line.Changed:
			layout.Show(i, m.context)
		case f.revealed[line.Lines[diff.New]], notes.near(line.Lines):
			layout.Show(i, 0)
		}
	}
	return layout.Folded(minGap)
}

// near reports whether a line has a note, or is next to one on the new side.
func (n notesByLine) near(lines [2]int) bool {
	for number := lines[diff.New] - 1; number <= lines[diff.New]+1; number++ {
		if n[diff.New][number] != nil {
			return true
		}
	}
	return n[diff.Old][lines[diff.Old]] != nil
}

func kindOf(line diff.Row) rowKind {
	switch {
	case line.Skipped > 0:
		return gapRow
	case line.Changed:
		return changeRow
	}
	return sameRow
}
