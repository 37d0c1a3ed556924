package pane

import (
	"image"

	"loopgate/ui/action"
	"loopgate/ui/keys"
)

// Click gives the keys to what is at a cell. A second click on a line opens it.
func (b *Body) Click(c Context, at image.Point) action.Action {
	if b.decisionIsAt(at) {
		// A click marks an option. Only a key takes one.
		if !b.decision.Options.MarkRow(at.Y - b.decision.optionsTop) {
			b.focus = b.decision.window()
		}
		return nil
	}
	defer b.Review.Diff.Repaint()
	clicked, found := b.windowAt(at)
	if !found {
		return nil
	}
	b.focus = clicked.View
	wasSelected := clicked.Click(at.Y - clicked.area.Min.Y - 1)
	if wasSelected {
		return b.route(c, keys.Open)
	}
	return nil
}

// Scroll moves the text at a cell by some rows.
func (b *Body) Scroll(at image.Point, rows int) {
	if b.decisionIsAt(at) {
		b.decision.text.Scroll(rows)
		return
	}
	if scrolled, found := b.windowAt(at); found {
		scrolled.Scroll(rows)
		b.Review.Diff.Repaint()
	}
}
