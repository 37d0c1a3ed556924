package diffview

import "loopgate/state"

type kind uint8

const (
	blankRow kind = iota
	headerRow
	remarkRow
	gapRow
	sameRow
	changeRow
	noteRow
)

// row is one item of the view. It holds only numbers, so a long diff is laid out at once.
type row struct {
	kind kind
	// file is -1 for a note on no file of the diff.
	file int
	// lines are the numbers on each side, 0 where there is none. A gap has those of its first line.
	lines [2]int
	// n is a change's hunk, a note's or remark's index, or a gap's length.
	n int
}

// line returns the side and number that stand for the row.
func (r row) line() (side, int) {
	if r.lines[after] == 0 && r.lines[before] > 0 {
		return before, r.lines[before]
	}
	return after, r.lines[after]
}

func (r row) isCode() bool { return r.kind == sameRow || r.kind == changeRow }

// layout lays out one file.
type layout struct {
	*Model
	index int
	// notesAt holds the notes to be placed, by side and line.
	notesAt [2]map[int][]int
}

func (m *Model) layOut() {
	m.rows, m.headers = m.rows[:0], m.headers[:0]
	m.notesOn = map[string][]int{}
	for _, f := range m.files {
		m.notesOn[f.Path] = nil
	}
	for i, note := range m.notes {
		if _, shown := m.notesOn[note.File]; shown {
			m.notesOn[note.File] = append(m.notesOn[note.File], i)
		} else {
			m.rows = append(m.rows, row{kind: noteRow, file: -1, n: i})
		}
	}
	for i, f := range m.files {
		if n := len(m.rows); n > 0 && m.rows[n-1].kind != headerRow {
			m.rows = append(m.rows, row{kind: blankRow, file: m.rows[n-1].file})
		}
		m.headers, m.rows = append(m.headers, len(m.rows)), append(m.rows, row{kind: headerRow, file: i})
		if !m.folded(f) {
			(&layout{Model: m, index: i, notesAt: [2]map[int][]int{{}, {}}}).file(m.notesOn[f.Path])
		}
	}
}

func (l *layout) file(notes []int) {
	f := l.files[l.index]
	for i := range f.remarks() {
		l.rows = append(l.rows, row{kind: remarkRow, file: l.index, n: i})
	}
	for _, i := range notes {
		s, line := l.notes[i].place()
		if line < 1 || line > len(f.lines[s]) {
			l.rows = append(l.rows, row{kind: noteRow, file: l.index, n: i})
		} else {
			l.notesAt[s][line] = append(l.notesAt[s][line], i)
		}
	}
	at := [2]int{1, 1}
	for i, hunk := range f.Hunks {
		l.unchanged(at, hunk.NewStart-at[after], i > 0, true)
		l.hunk(i, hunk)
		at = [2]int{hunk.OldStart + hunk.OldLines, hunk.NewStart + hunk.NewLines}
	}
	l.unchanged(at, len(f.lines[after])+1-at[after], len(f.Hunks) > 0, false)
}

// hunk gives the removed lines and then the added ones. Side by side, it sets each line against the one that it became.
func (l *layout) hunk(index int, h state.Hunk) {
	f := l.files[l.index]
	at, end := [2]int{h.OldStart, h.NewStart}, [2]int{h.OldStart + h.OldLines, h.NewStart + h.NewLines}
	for at != end {
		take := [2]bool{at[before] < end[before], at[after] < end[after]}
		if take[before] && take[after] {
			take[after] = l.split && f.partner(index, after, at[after]) <= at[before]
			take[before] = !l.split || f.partner(index, before, at[before]) <= at[after]
		}
		var lines [2]int
		for s, taken := range take {
			if taken {
				lines[s], at[s] = at[s], at[s]+1
			}
		}
		l.code(changeRow, lines, index)
	}
}

// unchanged shows the lines that are near a hunk or a note, and a gap for each stretch of others.
func (l *layout) unchanged(from [2]int, count int, afterHunk, beforeHunk bool) {
	wanted := func(i int) bool {
		return afterHunk && i < l.context || beforeHunk && i >= count-l.context || l.noted(from, i)
	}
	for i := 0; i < count; {
		lines, hidden := [2]int{from[before] + i, from[after] + i}, 0
		for i+hidden < count && !wanted(i+hidden) {
			hidden++
		}
		if hidden > 1 {
			l.rows, i = append(l.rows, row{kind: gapRow, file: l.index, lines: lines, n: hidden}), i+hidden
		} else {
			l.code(sameRow, lines, 0)
			i++
		}
	}
}

func (l *layout) noted(from [2]int, i int) bool {
	near := l.notesAt[after]
	line := from[after] + i
	return l.files[l.index].revealed[line] || l.notesAt[before][from[before]+i] != nil ||
		near[line-1] != nil || near[line] != nil || near[line+1] != nil
}

func (l *layout) code(k kind, lines [2]int, hunk int) {
	l.rows = append(l.rows, row{kind: k, file: l.index, lines: lines, n: hunk})
	for s, line := range lines {
		for _, note := range l.notesAt[s][line] {
			l.rows = append(l.rows, row{kind: noteRow, file: l.index, lines: lines, n: note})
		}
	}
}
