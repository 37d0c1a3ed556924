package diffview

import (
	"strings"

	"loopgate/loop/view/diff"
	"loopgate/state"
)

// noAnchor is the anchor while nothing is selected.
const noAnchor = -1

func (m *Model) toggleSelection() bool {
	if m.Deselect() {
		return true
	}
	if m.cursorRow().isCode() {
		m.anchor = m.View.Cursor()
	}
	return m.Selecting()
}

// Selecting reports whether a range is being selected.
func (m *Model) Selecting() bool { return m.anchor != noAnchor }

// Deselect ends the selection, and reports whether there was one.
func (m *Model) Deselect() bool {
	was := m.Selecting()
	m.anchor = noAnchor
	m.Repaint()
	return was
}

// selectionEnds returns the anchor and the cursor, in order.
func (m *Model) selectionEnds() (first, last int) {
	return min(m.anchor, m.View.Cursor()), max(m.anchor, m.View.Cursor())
}

// selected reports whether a row is code between the anchor and the cursor, in the anchor's file.
func (m *Model) selected(item int) bool {
	if !m.Selecting() {
		return false
	}
	first, last := m.selectionEnds()
	if item < first || item > last {
		return false
	}
	return m.rows[item].isCode() && m.rows[item].file == m.rows[m.anchor].file
}

// chosen returns the selected rows, or else the cursor's.
func (m *Model) chosen() (rows []row) {
	if !m.Selecting() {
		return []row{m.cursorRow()}
	}
	first, last := m.selectionEnds()
	for i := first; i <= last; i++ {
		if m.selected(i) {
			rows = append(rows, m.rows[i])
		}
	}
	return rows
}

// Where returns the chosen lines as a comment with no text. A range that touches
// the new side is given on that side. File is empty when the cursor is in none.
func (m *Model) Where() (where state.Comment) {
	rows := m.chosen()
	if rows[0].file == noFile {
		return where
	}
	where.File = m.files[rows[0].file].Path
	numbers := lineNumbers(rows, diff.New)
	if len(numbers) == 0 {
		numbers = lineNumbers(rows, diff.Old)
		where.Old = len(numbers) > 0
	}
	if len(numbers) > 0 {
		where.Line = numbers[0]
	}
	if len(numbers) > 1 {
		where.EndLine = numbers[len(numbers)-1]
	}
	return where
}

func lineNumbers(rows []row, side diff.Side) (numbers []int) {
	for _, r := range rows {
		if r.Lines[side] > 0 && r.kind != gapRow {
			numbers = append(numbers, r.Lines[side])
		}
	}
	return numbers
}

// Copied returns the chosen lines as the file has them, or the text of a header or note.
func (m *Model) Copied() string {
	if len(m.rows) == 0 {
		return ""
	}
	if !m.Selecting() && !m.cursorRow().isCode() {
		return strings.TrimSpace(m.Text(m.View.Cursor()))
	}
	var lines []string
	for _, r := range m.chosen() {
		lines = append(lines, m.files[r.file].Line(r.Line()))
	}
	return strings.Join(lines, "\n")
}

// Editable returns the cursor's file and the nearest line of its new side, or nil if it has no text there.
func (m *Model) Editable() (*File, int) {
	r := m.cursorRow()
	if r.file == noFile {
		return nil, 0
	}
	f := m.files[r.file]
	if f.Binary || f.Huge || f.Status == state.Deleted {
		return nil, 0
	}
	line := r.Lines[diff.New]
	if line == 0 && len(f.Hunks) > 0 {
		line = f.Hunks[r.Hunk].NewStart // for a row of no hunk, that is the first
	}
	return f, max(line, 1)
}
