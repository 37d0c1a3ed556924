package diffview

import (
	"fmt"
	"path"

	"loopgate/loop/view/diff"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// maxDrawn bounds the cache of drawn items.
const maxDrawn = 1000

// Len implements scroll.Source.
func (m *Model) Len() int { return len(m.rows) }

// Text implements scroll.Source. A line of code is never blank, so the cursor stops at each.
func (m *Model) Text(item int) string {
	r := m.rows[item]
	switch r.kind {
	case blankRow:
		return ""
	case headerRow:
		return m.files[r.file].Path
	case noteRow:
		return m.notes[r.index].Text.String()
	case gapRow, remarkRow:
		return " "
	}
	f := m.files[r.file]
	onBothSides := r.Lines[diff.Old] > 0 && r.Lines[diff.New] > 0
	if r.Changed && onBothSides {
		return f.Line(diff.Old, r.Lines[diff.Old]) + "\n" + f.Line(diff.New, r.Lines[diff.New])
	}
	return f.Line(r.Line()) + "\n"
}

// Rows implements scroll.Source.
func (m *Model) Rows(item, width int) []paint.Line {
	if rows, drawn := m.drawn[item]; drawn && width == m.drawnWidth {
		return rows
	}
	if width != m.drawnWidth || len(m.drawn) > maxDrawn {
		m.drawn, m.drawnWidth = map[int][]paint.Line{}, width
	}
	m.drawn[item] = m.draw(item, width)
	return m.drawn[item]
}

func (m *Model) draw(item, width int) []paint.Line {
	r := m.rows[item]
	switch r.kind {
	case blankRow:
		return []paint.Line{nil}
	case noteRow:
		return m.drawNote(r, width)
	case headerRow:
		return []paint.Line{m.drawHeader(m.files[r.file], width)}
	case remarkRow:
		return paint.Hang(paint.Space(2), paint.Muted(m.files[r.file].remarks()[r.index]), width)
	case gapRow:
		return []paint.Line{m.files[r.file].drawGap(r.Row).Cut(width)}
	}
	return m.drawCode(item, width)
}

func (f *File) drawGap(gap diff.Row) paint.Line {
	line := paint.Cat(paint.Space(f.digits-1), paint.Accent("⋯ "), paint.Muted(words.Plural(gap.Skipped, "unchanged line")))
	last := gap.Lines[diff.New] + gap.Skipped - 1
	if last >= f.Len(diff.New) {
		return line
	}
	return paint.Dotted(line, paint.Muted(f.declarationAbove(last)))
}

var statusWords = map[state.ChangeStatus]string{state.Added: "new", state.Deleted: "deleted", state.Renamed: "renamed"}

func (m *Model) drawHeader(f *File, width int) paint.Line {
	var facts []paint.Line
	if m.reviewed[f.version] {
		facts = append(facts, paint.Good("✓ reviewed"))
	}
	if f.inGate {
		facts = append(facts, paint.Muted("gate"))
	}
	facts = append(facts, paint.Muted(statusWords[f.Status]), drawCounts(f.added, f.removed))
	right := paint.Cat(paint.Join(paint.Space(2), facts...), paint.Space(1))

	dir, name := path.Split(f.Path)
	long := paint.Cat(paint.Muted(dir), paint.Strong(name))
	if f.Status == state.Renamed {
		long = paint.Cat(paint.Muted(f.OldPath+" → "), long)
	}
	short := paint.Cat(paint.Muted("…/"), paint.Strong(name))
	mark := paint.Cat(scroll.FoldMark(!m.isFolded(f)), paint.Space(1))
	title := paint.Widest(width-mark.Width()-1-right.Width(), long, short)
	return paint.Spread(paint.Cat(mark, title), right, width).On(themes.Band)
}

func drawCounts(added, removed int) paint.Line {
	var plus, minus paint.Line
	if added > 0 {
		plus = paint.Good(fmt.Sprintf("+%d", added))
	}
	if removed > 0 {
		minus = paint.Bad(fmt.Sprintf("−%d", removed))
	}
	return paint.Join(paint.Space(1), plus, minus)
}

func (m *Model) drawNote(r row, width int) []paint.Line {
	note := m.notes[r.index]
	body := note.Text
	if r.file == noFile && note.File != "" {
		body = paint.Cat(body, paint.Muted(" "+words.At(note.File, note.Line)))
	}
	indent := m.noteIndent(r, width)
	rows := body.Wrap(max(width-indent-3, 1))
	for i, part := range rows {
		band := paint.Cat(paint.In(note.Role, "┃ "), part).Fit(width - indent).On(themes.Band)
		rows[i] = paint.Cat(paint.Space(indent), band)
	}
	return rows
}

// noteIndent sets a note under the code that it is about, past the line numbers.
func (m *Model) noteIndent(r row, width int) int {
	if r.file == noFile {
		return 0
	}
	f := m.files[r.file]
	if !m.isSideBySide(f) {
		return len(f.unifiedGutter(r.Row))
	}
	indent := len(f.gutter(0))
	if !m.notes[r.index].Old && r.Lines[diff.New] > 0 {
		indent += halfWidths(width)[diff.Old] + 1
	}
	return indent
}
