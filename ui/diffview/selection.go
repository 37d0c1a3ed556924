package diffview

import (
	"strings"

	"loopgate/state"
)

func (m *Model) toggleSelection() bool {
	if m.Deselect() {
		return true
	}
	if m.here().isCode() {
		m.anchor = m.View.Cursor()
	}
	return m.Selecting()
}

// Selecting reports whether a range is being selected.
func (m *Model) Selecting() bool { return m.anchor >= 0 }

// Deselect ends the selection, and reports whether there was one.
func (m *Model) Deselect() bool {
	was := m.Selecting()
	m.anchor = -1
	m.Repaint()
	return was
}

// selected reports whether a row is between the anchor and the cursor, in the anchor's file.
func (m *Model) selected(item int) bool {
	at := m.View.Cursor()
	return m.Selecting() && item >= min(at, m.anchor) && item <= max(at, m.anchor) &&
		m.rows[item].file == m.rows[m.anchor].file && m.rows[item].isCode()
}

// chosen returns the selected rows, or else the cursor's.
func (m *Model) chosen() (rows []row) {
	if !m.Selecting() {
		return []row{m.here()}
	}
	for i := min(m.anchor, m.View.Cursor()); i <= max(m.anchor, m.View.Cursor()); i++ {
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
	if rows[0].file < 0 {
		return where
	}
	where.File = m.files[rows[0].file].Path
	for _, s := range []side{after, before} {
		for _, r := range rows {
			switch line := r.lines[s]; {
			case line == 0 || r.kind == gapRow:
			case where.Line == 0:
				where.Line, where.Old = line, s == before
			default:
				where.EndLine = line
			}
		}
		if where.Line > 0 {
			break
		}
	}
	return where
}

// Copied returns the chosen lines as the file has them, or the text of a header or note.
func (m *Model) Copied() string {
	if m.View.Cursor() >= 0 && !m.Selecting() && !m.here().isCode() {
		return strings.TrimSpace(m.Text(m.View.Cursor()))
	}
	var lines []string
	for _, r := range m.chosen() {
		if r.isCode() {
			lines = append(lines, m.files[r.file].raw(r.line()))
		}
	}
	return strings.Join(lines, "\n")
}

// Editable returns the cursor's file and the nearest line of its new side, or nil if it has no text there.
func (m *Model) Editable() (*File, int) {
	r := m.here()
	if r.file < 0 {
		return nil, 0
	}
	f, line := m.files[r.file], r.lines[after]
	if f.Binary || f.Huge || f.Status == state.Deleted {
		return nil, 0
	}
	if line == 0 && r.kind == changeRow {
		line = f.Hunks[r.n].NewStart
	} else if line == 0 && len(f.Hunks) > 0 {
		line = f.Hunks[0].NewStart
	}
	return f, max(line, 1)
}
