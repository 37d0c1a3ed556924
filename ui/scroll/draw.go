package scroll

import (
	"loopgate/themes"
	"loopgate/ui/paint"
)

// maxMargin is how many rows stay in view beyond the cursor, in a window that is high enough.
const maxMargin = 2

// Draw frames the window, with the scroll position and the search in the border.
func (v *View) Draw(box paint.Box, width, height int, focused bool) []paint.Line {
	rows := v.Rows(width-paint.Margins, height-2, focused)
	box.Flush = true
	box.Foot = paint.Dotted(v.searchNote(), box.Foot)
	if focused {
		box.Edge = themes.Accent
	}
	showsAll := !v.moreBelow && v.top == position{}
	if len(rows) > 0 && !showsAll {
		box.Thumb = v.thumb()
	}
	return box.Draw(rows, width, height)
}

// thumb places the scroll bar. It counts items, because the rows of those out of view are not known.
func (v *View) thumb() [2]int {
	height, total := len(v.shown), v.Source.Len()
	itemsShown := v.shown[height-1].item - v.top.item + 1
	size := min(max(height*itemsShown/total, 1), height-1)
	from := height - size
	if v.moreBelow {
		from = min(height*v.top.item/total, from)
	}
	return [2]int{from, from + size}
}

// Rows returns the window. Each row starts with a cell for the cursor, beside width cells of the item.
func (v *View) Rows(width, height int, focused bool) []paint.Line {
	v.width, v.height = width, height
	v.shown, v.moreBelow = v.shown[:0], false
	v.bringCursorIntoView()
	var rows []paint.Line
	for at := v.top; at.item < v.Source.Len(); at = (position{item: at.item + 1}) {
		item := v.itemRows(at.item)
		for ; at.row < len(item); at.row++ {
			if len(rows) >= height {
				v.moreBelow = true
				return rows
			}
			row, bar := v.highlight(item[at.row]), paint.Space(1)
			if focused && v.underCursor(at, len(item)) {
				row, bar = row.Fit(width).On(themes.Selection), paint.Accent("▌").On(themes.Selection)
			}
			rows = append(rows, paint.Cat(bar, row))
			v.shown = append(v.shown, at)
		}
	}
	return rows
}

// underCursor reports whether a row is drawn as selected: all of the cursor's item, or one row of a tall one.
func (v *View) underCursor(at position, itemHeight int) bool {
	if !v.Pointing {
		return false
	}
	if v.isTall(itemHeight) {
		return at == v.cursor
	}
	return at.item == v.cursor.item
}

// bringCursorIntoView moves the window as little as it must, and leaves no empty rows below the end.
func (v *View) bringCursorIntoView() {
	if v.Following {
		v.cursor = v.end()
	}
	v.cursor = v.clamp(v.cursor)
	margin := min(maxMargin, (v.height-1)/3)
	if lastTop := v.step(v.cursor, -margin); lastTop.before(v.top) {
		v.top = lastTop
	} else if firstTop := v.step(v.cursor, margin+1-v.height); v.top.before(firstTop) {
		v.top = firstTop
	}
	v.top = v.clamp(v.top)
	if v.showsEnd() {
		v.top = v.step(v.end(), 1-v.height)
	}
}
