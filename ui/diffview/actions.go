package diffview

import (
	"loopgate/loop/view/diff"
	"loopgate/ui/keys"
)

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
		m.relayOut(func() { m.context += contextStep })
	case keys.LessContext:
		m.relayOut(func() { m.context = max(m.context-contextStep, 0) })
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
	direction := -1
	if forward {
		direction = 1
	}
	count := len(m.rows)
	for distance := 1; distance <= count; distance++ {
		i := (m.View.Cursor() + direction*distance + count) % count
		if wanted(i) {
			m.View.Jump(i)
			return true
		}
	}
	return false
}

func (m *Model) unfoldNoted() {
	for _, f := range m.files {
		if m.isFolded(f) && len(m.notesOn[f.Path]) > 0 {
			m.setFolded(f, false)
		}
	}
}

func (m *Model) toggleReviewed() bool {
	index := m.cursorRow().file
	if index == noFile {
		return false
	}
	f := m.files[index]
	reviewed := !m.reviewed[f.version]
	m.reviewed[f.version] = reviewed
	m.setFolded(f, reviewed)
	if reviewed {
		m.ShowFile(index + 1)
	}
	return true
}

// open folds a file at its header, and reveals lines from both ends of a gap.
func (m *Model) open() bool {
	r := m.cursorRow()
	switch r.kind {
	case headerRow:
		f := m.files[r.file]
		m.setFolded(f, !m.isFolded(f))
	case gapRow:
		m.relayOut(func() { m.files[r.file].revealEnds(r.Row) })
	default:
		return false
	}
	return true
}

func (f *File) revealEnds(gap diff.Row) {
	first := gap.Lines[diff.New]
	last := first + gap.Skipped - 1
	for i := range min(contextStep, gap.Skipped) {
		f.revealed[first+i] = true
		f.revealed[last-i] = true
	}
}
