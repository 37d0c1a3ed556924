package diffview

import (
	"fmt"
	"slices"

	"loopgate/loop/view/diff"
	"loopgate/themes"
	"loopgate/ui/paint"
)

// looks is how each side's changed lines are drawn.
var looks = [2]struct {
	sign             string
	mark, back, word themes.Role
}{
	diff.Old: {"-", themes.Bad, themes.Removed, themes.RemovedWord},
	diff.New: {"+", themes.Good, themes.Added, themes.AddedWord},
}

// isSideBySide reports how a file is drawn. One with a single side is always unified.
func (m *Model) isSideBySide(f *File) bool { return m.split && !f.oneSided() }

// halfWidths shares a width between the two sides, with a cell between them.
func halfWidths(width int) [2]int {
	left := (width - 1) / 2
	return [2]int{left, width - 1 - left}
}

func (m *Model) drawCode(item, width int) []paint.Line {
	r := m.rows[item]
	f := m.files[r.file]
	if !m.isSideBySide(f) {
		side, _ := r.Line()
		return m.drawLine(item, side, f.unifiedGutter(r.Row), width)
	}
	widths := halfWidths(width)
	var halves [2][]paint.Line
	for side, number := range r.Lines {
		if number > 0 {
			halves[side] = m.drawLine(item, diff.Side(side), f.gutter(number), widths[side])
		}
	}
	height := max(len(halves[diff.Old]), len(halves[diff.New]))
	divider := slices.Repeat([]paint.Line{paint.Rule(themes.Border, "│", 1)}, height)
	return paint.Beside(
		paint.Block(halves[diff.Old], widths[diff.Old], height),
		divider,
		paint.Block(halves[diff.New], widths[diff.New], height),
	)
}

// gutter is a line number and the space after it. It is blank for 0.
func (f *File) gutter(number int) string {
	if number == 0 {
		return fmt.Sprintf("%*s ", f.digits, "")
	}
	return fmt.Sprintf("%*d ", f.digits, number)
}

// unifiedGutter has a column for each side that the file has.
func (f *File) unifiedGutter(r diff.Row) string {
	if f.oneSided() {
		_, number := r.Line()
		return f.gutter(number)
	}
	return f.gutter(r.Lines[diff.Old]) + f.gutter(r.Lines[diff.New])
}

// drawLine draws one side of a row. The gutter has no background, so that the cursor's shows.
func (m *Model) drawLine(item int, side diff.Side, numbers string, width int) []paint.Line {
	r := m.rows[item]
	f, number := m.files[r.file], r.Lines[side]
	code := m.coloured(f, side, number)
	gutter, sign, back := paint.Muted(numbers), paint.Space(2), themes.Text
	if r.Changed {
		gutter = gutter.Tinted(looks[side].mark)
		sign, back = f.changeMarks(side)
		code = f.markChangedWords(code, r.Row, side)
	}
	if m.selected(item) {
		gutter = gutter.Tinted(themes.OnBadge).On(themes.Accent)
	}
	if extra := len(f.Line(side, number)) - maxLine; extra > 0 {
		code = paint.Cat(code, paint.Warn(fmt.Sprintf(" … %d more bytes", extra)))
	}
	room := max(width-len(numbers), 3)
	rows := code.Break(room - sign.Width())
	for i, part := range rows {
		rows[i] = paint.Cat(gutter, paint.Cat(sign, part).Fit(room).On(back))
		gutter, sign = paint.Space(len(numbers)), paint.Muted("↩ ")
	}
	return rows
}

// changeMarks returns a changed line's sign and background.
func (f *File) changeMarks(side diff.Side) (sign paint.Line, back themes.Role) {
	look := looks[side]
	if f.oneSided() { // every line has changed, so a background on all would only hinder reading
		return paint.Cat(paint.In(look.mark, look.sign).On(look.back), paint.Space(1)), themes.Text
	}
	return paint.In(look.mark, look.sign+" "), look.back
}

// markChangedWords highlights where a changed line differs from its partner, if it has one.
func (f *File) markChangedWords(code paint.Line, r diff.Row, side diff.Side) paint.Line {
	partner := f.Partner(r.Hunk, side, r.Lines[side])
	if partner == 0 {
		return code
	}
	var pair [2]string
	pair[side], pair[side.Other()] = code.String(), f.code(side.Other(), partner).String()
	var ranges []paint.Range
	for _, span := range diff.ChangedWords(pair)[side] {
		ranges = append(ranges, paint.Range{From: span.From, To: span.To, Role: looks[side].word})
	}
	return code.Marked(ranges, func(style *paint.Style, role themes.Role) { style.Fore, style.Back = themes.Text, role })
}
