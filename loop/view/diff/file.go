// Package diff lays out a changed file for reading: the order of its rows, the gaps between
// them, which removed line became which added one, and the words that differ in such a pair.
// The screen and the HTML report both draw from it. It does no I/O.
package diff

import (
	"bytes"
	"strings"

	"loopgate/state"
)

// Side is one of a file's two versions. It indexes the arrays of two in this package.
type Side int

// The sides.
const (
	Old Side = iota
	New
)

// Other returns the opposite side.
func (s Side) Other() Side { return 1 - s }

// File is a change, split into lines. Lines are numbered from 1.
type File struct {
	state.FileChange
	lines [2][]string
	// aligned remembers, by hunk, the lines that were paired by likeness.
	aligned map[int]pairs
}

// NewFile splits a change into lines.
func NewFile(change state.FileChange) *File {
	// A carriage return is only worth showing where one side has them and the other has not.
	ending := "\n"
	if usesCRLF(change.Before) && usesCRLF(change.After) {
		ending = "\r\n"
	}
	return &File{
		FileChange: change,
		lines:      [2][]string{split(change.Before, ending), split(change.After, ending)},
		aligned:    map[int]pairs{},
	}
}

func usesCRLF(content []byte) bool {
	return bytes.Count(content, []byte("\r\n")) == bytes.Count(content, []byte("\n"))
}

func split(content []byte, ending string) []string {
	if len(content) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(content), ending), ending)
}

// Len is the number of lines on a side.
func (f *File) Len(side Side) int { return len(f.lines[side]) }

// Has reports whether a side has a line of that number.
func (f *File) Has(side Side, number int) bool { return number >= 1 && number <= f.Len(side) }

// Line returns a line without its ending, or "" if the side has no such line.
func (f *File) Line(side Side, number int) string {
	if !f.Has(side, number) {
		return ""
	}
	return f.lines[side][number-1]
}

// starts returns the number of a hunk's first line on each side.
func starts(h state.Hunk) [2]int { return [2]int{h.OldStart, h.NewStart} }

// ends returns the number of the line that follows a hunk on each side.
func ends(h state.Hunk) [2]int { return [2]int{h.OldStart + h.OldLines, h.NewStart + h.NewLines} }
