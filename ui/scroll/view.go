// Package scroll shows a window on a long list, and lays out only the items in it.
// So a list that grows, such as an agent's output, costs the same at any length.
package scroll

import "loopgate/ui/paint"

// Source is a list of items, each of one row or more.
type Source interface {
	Len() int
	Rows(item, width int) []paint.Line
	// Text is what a search or a copy sees of the item.
	Text(item int) string
}

// position is a row of an item.
type position struct{ item, row int }

func (p position) before(q position) bool {
	if p.item != q.item {
		return p.item < q.item
	}
	return p.row < q.row
}

// View is a window and a cursor on a source.
type View struct {
	Source Source
	// Follows is set for a source that grows. Following then keeps its end in view.
	Follows, Following bool
	// Pointing shows the cursor. It is off until the person moves.
	Pointing bool

	search
	top, cursor position
	// The rest describes the window as it was last drawn.
	width, height int
	shown         []position
	moreBelow     bool
}

// Cursor returns the item under the cursor, or -1 when there is none.
func (v *View) Cursor() int { return min(v.cursor.item, v.Source.Len()-1) }

// Top returns the first item in the window.
func (v *View) Top() int { return v.top.item }

// More reports whether the last window left rows out below.
func (v *View) More() bool { return v.moreBelow }

func (v *View) itemRows(item int) []paint.Line { return v.Source.Rows(item, max(v.width, 1)) }

func (v *View) itemHeight(item int) int { return len(v.itemRows(item)) }

// isTall reports whether an item of so many rows takes over half the window. The cursor goes through such an item row by row.
func (v *View) isTall(rows int) bool { return rows > v.height/2 }

// step returns the position n rows away, stopping at either end.
func (v *View) step(p position, n int) position {
	last := v.Source.Len() - 1
	if last < 0 {
		return position{}
	}
	if p.item > last {
		p = position{last, v.itemHeight(last)}
	}
	p.row = min(p.row, v.itemHeight(p.item)-1) + n
	for p.row < 0 && p.item > 0 {
		p.item--
		p.row += v.itemHeight(p.item)
	}
	for height := v.itemHeight(p.item); p.row >= height; height = v.itemHeight(p.item) {
		if p.item == last {
			return position{last, height - 1}
		}
		p = position{p.item + 1, p.row - height}
	}
	p.row = max(p.row, 0)
	return p
}

// clamp returns the nearest position that the source has.
func (v *View) clamp(p position) position { return v.step(p, 0) }

// end returns the last row of the last item.
func (v *View) end() position { return v.clamp(position{item: v.Source.Len()}) }

func (v *View) showsEnd() bool { return v.step(v.top, v.height-1) == v.end() }
