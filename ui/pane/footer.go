package pane

import (
	"slices"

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
	hints     hintLine
}

// hintLine is a line of hints with what it was made from. It is kept because it is slow to lay out and seldom changes.
type hintLine struct {
	room          int
	hints, pinned []keys.Hint
	line          paint.Line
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
	room := width - 1 - lead.Width()
	if !f.hints.isFor(room, content) {
		f.hints = newHintLine(keyMap, room, content)
	}
	return []paint.Line{paint.Cat(lead, f.hints.line).Fit(width)}
}

func newHintLine(keyMap keys.Map, room int, content FooterContent) hintLine {
	pinned := widget.Hints(keyMap, content.Pinned...)
	left := room
	if !pinned.Empty() {
		left -= len(widget.HintGap) + pinned.Width()
	}
	line := paint.Join(paint.Plain(widget.HintGap), widget.HintsWithin(left, keyMap, content.Hints...), pinned)
	return hintLine{room: room, hints: content.Hints, pinned: content.Pinned, line: line}
}

func (l hintLine) isFor(room int, content FooterContent) bool {
	return l.room == room && slices.Equal(l.hints, content.Hints) && slices.Equal(l.pinned, content.Pinned)
}
