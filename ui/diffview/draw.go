package diffview

import (
	"fmt"
	"path"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// looks is how each side's changed lines are drawn.
var looks = [2]struct {
	sign             string
	mark, back, word themes.Role
}{
	{"-", themes.Bad, themes.Removed, themes.RemovedWord},
	{"+", themes.Good, themes.Added, themes.AddedWord},
}

// Len implements scroll.Source.
func (m *Model) Len() int { return len(m.rows) }

// Text implements scroll.Source. A line of code is never blank, so the cursor stops at each.
func (m *Model) Text(item int) string {
	switch r := m.rows[item]; r.kind {
	case blankRow:
		return ""
	case headerRow:
		return m.files[r.file].Path
	case noteRow:
		return m.notes[r.n].Text.String()
	case gapRow, remarkRow:
		return " "
	default:
		f := m.files[r.file]
		if r.kind == changeRow && r.lines[before] > 0 && r.lines[after] > 0 {
			return f.raw(before, r.lines[before]) + "\n" + f.raw(after, r.lines[after])
		}
		return f.raw(r.line()) + "\n"
	}
}

// Rows implements scroll.Source.
func (m *Model) Rows(item, width int) []paint.Line {
	if rows, drawn := m.drawn[item]; drawn && width == m.drawnWidth {
		return rows
	}
	if width != m.drawnWidth || len(m.drawn) > 1000 {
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
		return m.note(r, width)
	case headerRow:
		return []paint.Line{m.header(m.files[r.file], width)}
	}
	f := m.files[r.file]
	switch {
	case r.kind == remarkRow:
		return paint.Hang(paint.Space(2), paint.Muted(f.remarks()[r.n]), width)
	case r.kind == gapRow:
		gap := paint.Cat(paint.Space(f.digits-1), paint.Accent("⋯ "), paint.Muted(words.Plural(r.n, "unchanged line")))
		if last := r.lines[after] + r.n - 1; last < len(f.lines[after]) {
			gap = paint.Dotted(gap, paint.Muted(f.heading(last)))
		}
		return []paint.Line{gap.Cut(width)}
	case m.sides(f):
		return m.sideBySide(item, width)
	default:
		s, _ := r.line()
		return m.half(item, s, numbers(f, r), width)
	}
}

// numbers is the unified gutter. A file with one side has one column.
func numbers(f *File, r row) string {
	if f.oneSided() {
		_, line := r.line()
		return number(f, line)
	}
	return number(f, r.lines[before]) + number(f, r.lines[after])
}

func number(f *File, n int) string {
	if n == 0 {
		return fmt.Sprintf("%*s ", f.digits, "")
	}
	return fmt.Sprintf("%*d ", f.digits, n)
}

// sides reports whether a file is drawn side by side. One with a single side never is.
func (m *Model) sides(f *File) bool { return m.split && !f.oneSided() }

func (m *Model) sideBySide(item, width int) []paint.Line {
	r, left := m.rows[item], (width-1)/2
	var halves [2][]paint.Line
	for s, room := range [2]int{left, width - 1 - left} {
		if r.lines[s] > 0 {
			halves[s] = m.half(item, side(s), number(m.files[r.file], r.lines[s]), room)
		}
	}
	height := max(len(halves[before]), len(halves[after]))
	rows := paint.Block(halves[before], left, height)
	for i, right := range paint.Block(halves[after], width-1-left, height) {
		rows[i] = paint.Cat(rows[i], paint.Rule(themes.Border, "│", 1), right)
	}
	return rows
}

// half draws one side of a row. The gutter keeps no background, so that the cursor's shows.
func (m *Model) half(item int, s side, figures string, width int) []paint.Line {
	r, look := m.rows[item], looks[s]
	f, line := m.files[r.file], r.lines[s]
	code, gutter, sign, back := m.coloured(f, s, line), paint.Muted(figures), paint.Space(2), themes.Text
	if r.kind == changeRow {
		gutter, sign, back = gutter.Tinted(look.mark), paint.In(look.mark, look.sign+" "), look.back
		if f.oneSided() { // every line has changed, so a tint on all would only hinder reading
			sign, back = paint.Cat(paint.In(look.mark, look.sign).On(back), paint.Space(1)), themes.Text
		}
		if partner := f.partner(r.n, s, line); partner > 0 {
			var pair [2]string
			pair[s], pair[1-s] = code.String(), f.shown(1-s, partner).String()
			code = code.Marked(changedWords(pair)[s], func(style *paint.Style, _ themes.Role) {
				style.Fore, style.Back = themes.Text, look.word
			})
		}
	}
	if m.selected(item) {
		gutter = gutter.Tinted(themes.OnBadge).On(themes.Accent)
	}
	if extra := len(f.raw(s, line)) - maxLine; extra > 0 {
		code = paint.Cat(code, paint.Warn(fmt.Sprintf(" … %d more bytes", extra)))
	}
	room := max(width-len(figures), 3)
	rows := code.Break(room - 2)
	for i, part := range rows {
		rows[i] = paint.Cat(gutter, paint.Cat(sign, part).Fit(room).On(back))
		gutter, sign = paint.Space(len(figures)), paint.Muted("↩ ")
	}
	return rows
}

func (m *Model) header(f *File, width int) paint.Line {
	dir, name := path.Split(f.Path)
	title := paint.Cat(paint.Muted(dir), paint.Strong(name))
	if f.Status == state.Renamed {
		title = paint.Cat(paint.Muted(f.OldPath+" → "), title)
	}
	facts := paint.Join(paint.Space(2), paint.Muted(statusWords[f.Status]), f.counts())
	if f.inGate {
		facts = paint.Join(paint.Space(2), paint.Muted("gate"), facts)
	}
	if m.reviewed[f.version] {
		facts = paint.Join(paint.Space(2), paint.Good("✓ reviewed"), facts)
	}
	title = paint.Widest(width-facts.Width()-4, title, paint.Cat(paint.Muted("…/"), paint.Strong(name)))
	return paint.Spread(paint.Cat(scroll.FoldMark(!m.folded(f)), paint.Space(1), title), paint.Cat(facts, paint.Space(1)), width).On(themes.Band)
}

var statusWords = map[state.ChangeStatus]string{state.Added: "new", state.Deleted: "deleted", state.Renamed: "renamed"}

func (f *File) counts() paint.Line { return counts(f.added, f.removed) }

func counts(added, removed int) paint.Line {
	var plus, minus paint.Line
	if added > 0 {
		plus = paint.Good(fmt.Sprintf("+%d", added))
	}
	if removed > 0 {
		minus = paint.Bad(fmt.Sprintf("−%d", removed))
	}
	return paint.Join(paint.Space(1), plus, minus)
}

func (m *Model) note(r row, width int) []paint.Line {
	note, indent := m.notes[r.n], 0
	body := note.Text
	if r.file >= 0 {
		if f := m.files[r.file]; !m.sides(f) {
			indent = len(numbers(f, r))
		} else if indent = f.digits + 1; !note.Old && r.lines[after] > 0 {
			indent += (width-1)/2 + 1
		}
	} else if note.File != "" {
		body = paint.Cat(body, paint.Muted(" "+words.At(note.File, note.Line)))
	}
	rows := body.Wrap(max(width-indent-3, 1))
	for i, part := range rows {
		rows[i] = paint.Cat(paint.Space(indent), paint.Cat(paint.In(note.Role, "┃ "), part).Fit(width-indent).On(themes.Band))
	}
	return rows
}
