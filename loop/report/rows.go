package report

import (
	"bytes"
	"slices"

	"loopgate/state"
)

const (
	contextLines = 3
	lineLength   = 1000
)

// row is a line of a unified diff, or with Skipped a stretch of lines that are left out.
type row struct {
	// Sign is "+", "−" or "". A line number is 0 on the side that lacks the line.
	Sign     string
	Old, New int
	Text     string
	// kept is how many bytes at its start and its end the line shares with its other version.
	kept  [2]int
	Notes []*note
	// Skipped counts the lines left out, and Changed those of them that changed.
	Skipped, Changed int
}

// rowsOf lays a change out in about room rows. A line with a note is shown
// whatever the room, and the notes that have no line are returned.
func rowsOf(change state.FileChange, notes []*note, room int, scrub func(string) string) (rows []row, unplaced []*note) {
	before, after := slices.Collect(bytes.Lines(change.Before)), slices.Collect(bytes.Lines(change.After))
	byLine := map[int][]*note{}
	for _, n := range notes {
		if n.Line < 1 || n.Line > len(after) {
			unplaced = append(unplaced, n)
		} else {
			byLine[n.Line] = append(byLine[n.Line], n)
		}
	}
	lines := interleave(change.Hunks, len(after))
	for i, shown := range visibleLines(lines, byLine, room) {
		line := lines[i]
		switch {
		case !shown:
			rows = skip(rows, line)
		case line.new == 0:
			rows = append(rows, row{Sign: "−", Old: line.old, Text: lineText(before[line.old-1], scrub)})
		case line.old == 0:
			rows = append(rows, row{Sign: "+", New: line.new, Text: lineText(after[line.new-1], scrub), Notes: byLine[line.new]})
		default:
			rows = append(rows, row{Old: line.old, New: line.new, Text: lineText(after[line.new-1], scrub), Notes: byLine[line.new]})
		}
	}
	emphasize(rows)
	return rows, unplaced
}

// numbers are a line's on both sides.
type numbers struct{ old, new int }

func (n numbers) changed() bool { return n.old == 0 || n.new == 0 }

// interleave lists every line of both sides in the order of a unified diff.
func interleave(hunks []state.Hunk, length int) []numbers {
	lines := make([]numbers, 0, length)
	next := numbers{1, 1}
	keepUntil := func(line int) {
		for ; next.new < line; next = (numbers{next.old + 1, next.new + 1}) {
			lines = append(lines, next)
		}
	}
	for _, hunk := range hunks {
		keepUntil(hunk.NewStart)
		for range hunk.OldLines {
			lines = append(lines, numbers{old: next.old})
			next.old++
		}
		for range hunk.NewLines {
			lines = append(lines, numbers{new: next.new})
			next.new++
		}
	}
	keepUntil(length + 1)
	return lines
}

func visibleLines(lines []numbers, notes map[int][]*note, room int) []bool {
	shown := make([]bool, len(lines))
	for i, line := range lines {
		if notes[line.new] == nil && (room <= 0 || !line.changed()) {
			continue
		}
		for near := max(i-contextLines, 0); near <= min(i+contextLines, len(lines)-1); near++ {
			if !shown[near] {
				shown[near] = true
				room--
			}
		}
	}
	return shown
}

func skip(rows []row, line numbers) []row {
	if len(rows) == 0 || rows[len(rows)-1].Skipped == 0 {
		rows = append(rows, row{})
	}
	gap := &rows[len(rows)-1]
	if gap.Skipped++; line.changed() {
		gap.Changed++
	}
	return rows
}

// lineText cuts a line only once it is scrubbed, so that no cut leaves half a secret.
func lineText(line []byte, scrub func(string) string) string {
	return clip(scrub(string(bytes.TrimRight(line, "\r\n"))), lineLength)
}
