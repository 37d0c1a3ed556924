package scroll

import "loopgate/ui/keys"

// Point puts the cursor on an item, leaving the window alone if the item is in it.
func (v *View) Point(item int) { v.pointAt(position{item: item}) }

func (v *View) pointAt(p position) {
	v.cursor = p
	v.setFollowing(false)
}

// setFollowing starts or stops following the end. The cursor shows only while that is stopped.
func (v *View) setFollowing(following bool) {
	v.Following, v.Pointing = following, !following
}

// Jump puts the cursor on an item, and the item in the upper part of the window.
func (v *View) Jump(item int) {
	v.Point(item)
	v.top = v.step(v.cursor, -v.height/4)
}

// Shift keeps the window on the same text after n items came (or went) above it.
func (v *View) Shift(n int) {
	v.top.item = max(v.top.item+n, 0)
	v.cursor.item = max(v.cursor.item+n, 0)
}

// Move carries out a moving action, and reports whether it was one.
func (v *View) Move(action keys.Action) bool {
	switch action {
	case keys.Down:
		v.moveCursor(1)
	case keys.Up:
		v.moveCursor(-1)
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
		v.cursor = v.end()
		v.setFollowing(v.Follows)
	default:
		return false
	}
	return true
}

// moveCursor goes to the next item that is not blank, or through a tall item row by row.
// Moving down from the last row follows the end.
func (v *View) moveCursor(direction int) {
	down := direction > 0
	if v.Source.Len() == 0 {
		return
	}
	if v.Following && down {
		return
	}
	from := v.cursor.item
	for {
		next := v.step(v.cursor, direction)
		if next == v.cursor {
			v.setFollowing(v.Follows && down)
			return
		}
		v.pointAt(next)
		if v.isTall(v.itemHeight(next.item)) {
			return
		}
		if next.item != from && v.Source.Text(next.item) != "" {
			return
		}
	}
}

// Scroll moves the window and the cursor together.
func (v *View) Scroll(rows int) {
	v.top, v.cursor = v.step(v.top, rows), v.step(v.cursor, rows)
	v.Following = v.Follows && rows > 0 && v.showsEnd()
}

// Click puts the cursor on a row of the window, and reports whether it was on that item already.
func (v *View) Click(row int) (again bool) {
	if row < 0 || row >= len(v.shown) {
		return false
	}
	again = v.Pointing && v.cursor.item == v.shown[row].item
	v.pointAt(v.shown[row])
	return again
}
