// Package scroll shows a window on a long list, and lays out only the items in it.
package scroll

import (
	"loopgate/themes"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
)

// Source is a list of items, each of one row or more.
type Source interface {
	Len() int
	Rows(item, width int) []paint.Line
	// Text is what a search or a copy sees of the item.
	Text(item int) string
}

type place struct{ item, row int }

func (p place) before(q place) bool { return p.item < q.item || p.item == q.item && p.row < q.row }

// View is a window and a cursor on a source.
type View struct {
	Source Source
	// Follows is set for a source that grows. Following then keeps its end in view.
	Follows, Following bool
	// Pointing shows the cursor. It is off until the person moves.
	Pointing bool

	search
	top, cursor   place
	width, height int
	shown         []place
	more          bool
}

// margin is how many rows stay in view beyond the cursor.
const margin = 2

// Cursor returns the item under the cursor, or -1 when there is none.
func (v *View) Cursor() int { return min(v.cursor.item, v.Source.Len()-1) }

// Point puts the cursor on an item, leaving the window alone if the item is in it.
func (v *View) Point(item int) { v.cursor, v.Pointing, v.Following = place{item: item}, true, false }

// Jump puts the cursor on an item, and the item in the upper part of the window.
func (v *View) Jump(item int) {
	v.Point(item)
	v.top = v.step(v.cursor, -v.height/4)
}

// Shift keeps the window on the same text after n items came (or went) above it.
func (v *View) Shift(n int) {
	v.top.item, v.cursor.item = max(v.top.item+n, 0), max(v.cursor.item+n, 0)
}

func (v *View) size(item int) int { return len(v.Source.Rows(item, max(v.width, 1))) }

// step returns the place n rows away, stopping at either end.
func (v *View) step(p place, n int) place {
	last := v.Source.Len() - 1
	if last < 0 {
		return place{}
	}
	if p.item > last {
		p = place{last, v.size(last)}
	}
	p.row = min(p.row, v.size(p.item)-1) + n
	for p.row < 0 && p.item > 0 {
		p.item--
		p.row += v.size(p.item)
	}
	for size := v.size(p.item); p.row >= size; size = v.size(p.item) {
		if p.item == last {
			return place{last, size - 1}
		}
		p.item, p.row = p.item+1, p.row-size
	}
	p.row = max(p.row, 0)
	return p
}

func (v *View) end() place { return v.step(place{item: v.Source.Len()}, 0) }

// Move carries out a moving action, and reports whether it was one.
func (v *View) Move(action keys.Action) bool {
	switch action {
	case keys.Down:
		v.nudge(1)
	case keys.Up:
		v.nudge(-1)
	case keys.HalfDown:
		v.Scroll(max(v.height/2, 1))
	case keys.HalfUp:
		v.Scroll(-max(v.height/2, 1))
	case keys.PageDown:
		v.Scroll(max(v.height-1, 1))
	case keys.PageUp:
		v.Scroll(-max(v.height-1, 1))
	case keys.Top:
		v.Point(0)
	case keys.Bottom:
		v.cursor, v.Following, v.Pointing = v.end(), v.Follows, !v.Follows
	default:
		return false
	}
	return true
}

// nudge moves to the next item that is not blank, or through a tall item row by row.
func (v *View) nudge(by int) {
	if v.Source.Len() == 0 || v.Following && by > 0 {
		return
	}
	for from := v.cursor.item; ; {
		next := v.step(v.cursor, by)
		stuck := next == v.cursor
		v.cursor = next
		if stuck || v.size(next.item) > v.height/2 || next.item != from && v.Source.Text(next.item) != "" {
			v.Following = v.Follows && stuck && by > 0
			v.Pointing = !v.Following
			return
		}
	}
}

// Scroll moves the window and the cursor together.
func (v *View) Scroll(rows int) {
	v.top, v.cursor = v.step(v.top, rows), v.step(v.cursor, rows)
	v.Following = v.Follows && rows > 0 && v.step(v.top, v.height-1) == v.end()
}

// Click puts the cursor on a row of the window, and reports whether it was on that item already.
func (v *View) Click(row int) (again bool) {
	if row < 0 || row >= len(v.shown) {
		return false
	}
	again = v.Pointing && v.cursor.item == v.shown[row].item
	v.cursor, v.Pointing, v.Following = v.shown[row], true, false
	return again
}

func (v *View) settle() {
	if v.Following {
		v.cursor = v.end()
	}
	v.cursor = v.step(v.cursor, 0)
	keep := min(margin, (v.height-1)/3)
	if highest := v.step(v.cursor, -keep); highest.before(v.top) {
		v.top = highest
	} else if lowest := v.step(v.cursor, keep+1-v.height); v.top.before(lowest) {
		v.top = lowest
	}
	if v.top = v.step(v.top, 0); v.step(v.top, v.height-1) == v.end() {
		v.top = v.step(v.end(), 1-v.height)
	}
}

// Rows returns the window. Each row starts with a cell for the cursor, beside width cells of the item.
func (v *View) Rows(width, height int, focused bool) []paint.Line {
	v.width, v.height, v.shown, v.more = width, height, v.shown[:0], false
	v.settle()
	var rows []paint.Line
	for at := v.top; at.item < v.Source.Len(); at = (place{item: at.item + 1}) {
		item := v.Source.Rows(at.item, max(width, 1))
		for ; at.row < len(item); at.row++ {
			if v.more = len(rows) >= height; v.more {
				return rows
			}
			row, bar := v.highlight(item[at.row]), paint.Space(1)
			if focused && v.Pointing && at.item == v.cursor.item && (len(item) <= height/2 || at == v.cursor) {
				row, bar = row.Fit(width).On(themes.Selection), paint.Accent("▌").On(themes.Selection)
			}
			rows, v.shown = append(rows, paint.Cat(bar, row)), append(v.shown, at)
		}
	}
	return rows
}

// Top returns the first item in the window.
func (v *View) Top() int { return v.top.item }

// More reports whether the last window left rows out below.
func (v *View) More() bool { return v.more }

// Draw frames the window, with the scroll position and the search in the border.
func (v *View) Draw(box paint.Box, width, height int, focused bool) []paint.Line {
	rows := v.Rows(width-paint.Margins, height-2, focused)
	box.Flush, box.Foot = true, paint.Dotted(v.searchNote(), box.Foot)
	if focused {
		box.Edge = themes.Accent
	}
	if len(rows) > 0 && (v.more || v.top != place{}) {
		total := v.Source.Len()
		size := min(max(len(rows)*(v.shown[len(rows)-1].item-v.top.item+1)/total, 1), len(rows)-1)
		from := len(rows) - size
		if v.more {
			from = min(len(rows)*v.top.item/total, from)
		}
		box.Thumb = [2]int{from, from + size}
	}
	return box.Draw(rows, width, height)
}
