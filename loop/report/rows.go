package report

import (
	"strings"

	"loopgate/loop/view/diff"
	"loopgate/state"
	"loopgate/state/words"
)

// lineLength is how many characters of a line are shown.
const lineLength = 1000

// row is a line of a unified diff, or with Skipped a stretch of lines that are left out.
type row struct {
	// Sign is "+", "−" or "". A line number is 0 on the side that lacks the line.
	Sign     string
	Old, New int
	Text     string
	// changedWords are the stretches of Text that differ from the line's other version.
	changedWords []diff.Span
	Notes        []*note
	// Skipped counts the lines left out, and Changed those of them that changed.
	Skipped, Changed int
}

var signs = [2]string{diff.Old: "−", diff.New: "+"}

// rowsOf lays a change out in about room rows. A line with a note is shown
// whatever the room, and the notes that have no line are returned.
func rowsOf(change state.FileChange, notes []*note, room int, scrub func(string) string) (rows []row, unplaced []*note) {
	file := diff.NewFile(change)
	byLine := map[int][]*note{}
	for _, n := range notes {
		if file.Has(diff.New, n.Line) {
			byLine[n.Line] = append(byLine[n.Line], n)
		} else {
			unplaced = append(unplaced, n)
		}
	}
	layout := file.Unified()
	for i, line := range layout.Rows {
		fits := line.Changed && room > 0
		if fits || byLine[line.Lines[diff.New]] != nil {
			room -= layout.Show(i, diff.Context)
		}
	}
	for _, line := range layout.Folded(1) {
		if line.Skipped > 0 {
			rows = append(rows, row{Skipped: line.Skipped, Changed: line.SkippedChanges})
			continue
		}
		r := lineRow(file, line, scrub)
		r.Notes = byLine[r.New]
		rows = append(rows, r)
	}
	return rows, unplaced
}

func lineRow(file *diff.File, line diff.Row, scrub func(string) string) row {
	// A line is cut only once it is scrubbed, so that no cut leaves half a secret.
	text := func(side diff.Side, number int) string {
		return words.Clip(scrub(strings.TrimRight(file.Line(side, number), "\r")), lineLength)
	}
	side, number := line.Line()
	r := row{Old: line.Lines[diff.Old], New: line.Lines[diff.New], Text: text(side, number)}
	if !line.Changed {
		return r
	}
	r.Sign = signs[side]
	if partner := file.Partner(line.Hunk, side, number); partner > 0 {
		var pair [2]string
		pair[side], pair[side.Other()] = r.Text, text(side.Other(), partner)
		r.changedWords = diff.ChangedWords(pair)[side]
	}
	return r
}

// piece is a part of a row's text.
type piece struct {
	Text    string
	Changed bool
}

// Pieces divides the line at the words that changed in it. It is nil for a line with none.
func (r row) Pieces() (pieces []piece) {
	if len(r.changedWords) == 0 {
		return nil
	}
	at := 0
	for _, span := range r.changedWords {
		pieces = append(pieces, piece{Text: r.Text[at:span.From]}, piece{Text: r.Text[span.From:span.To], Changed: true})
		at = span.To
	}
	return append(pieces, piece{Text: r.Text[at:]})
}
