package pane

import (
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/widget"
)

const maxMessageRows = 3

// Footer is the bottom row: key hints, or a message in their place.
type Footer struct {
	message paint.Line
	// messageID counts the messages, so that the expiry of one does not remove a later one.
	messageID int
}

// FooterContent is what a footer shows when it has no message.
type FooterContent struct {
	Badge paint.Line
	// Hints give way from the end as the terminal narrows. Pinned ones follow them, and never do.
	Hints, Pinned []keys.Hint
}

// Show puts up a message, and returns its ID for Expire.
func (f *Footer) Show(message paint.Line) int {
	f.message = message
	f.messageID++
	return f.messageID
}

// Expire removes a message, if it is still the one that shows.
func (f *Footer) Expire(id int) {
	if id == f.messageID {
		f.Clear()
	}
}

// Clear brings the hints back.
func (f *Footer) Clear() { f.message = nil }

// Draw returns one row, or a few for a long message.
func (f *Footer) Draw(keyMap keys.Map, width int, content FooterContent) []paint.Line {
	lead := paint.Cat(content.Badge, paint.Space(1))
	if !f.message.Empty() {
		rows := paint.Hang(lead, f.message, width)
		return paint.Block(rows, width, min(len(rows), maxMessageRows))
	}
	pinned := widget.Hints(keyMap, content.Pinned...)
	room := width - 1 - lead.Width()
	if !pinned.Empty() {
		room -= len(widget.HintGap) + pinned.Width()
	}
	hints := paint.Join(paint.Plain(widget.HintGap), widget.HintsWithin(room, keyMap, content.Hints...), pinned)
	return []paint.Line{paint.Cat(lead, hints).Fit(width)}
}
