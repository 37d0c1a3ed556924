package diffview

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"loopgate/state"
	"loopgate/ui/paint"
	"loopgate/ui/text"
)

type side int

const (
	before side = iota
	after
)

// maxLine is how many bytes of a line are shown.
const maxLine = 2000

// File is a change, made ready to show.
type File struct {
	state.FileChange
	lines          [2][]string
	added, removed int
	inGate         bool
	// digits is the width of a line number.
	digits int
	// version changes with the content, which voids a reviewed mark.
	version string
	// revealed holds unchanged lines that were asked for, by their new number.
	revealed map[int]bool
	colours  map[chunk][][]paint.Range
	partners map[int]partners
}

// Prepare splits the changes into lines, which belongs off the update loop.
// The gate's files come last, because the person has approved them already.
func Prepare(changes []state.FileChange, gate ...string) []*File {
	var work, tests []*File
	for _, change := range changes {
		f := &File{
			FileChange: change,
			revealed:   map[int]bool{}, colours: map[chunk][][]paint.Range{}, partners: map[int]partners{},
		}
		// A carriage return is only worth showing where one side has them and the other has not.
		ending := "\n"
		if usesCRLF(change.Before) && usesCRLF(change.After) {
			ending = "\r\n"
		}
		f.lines = [2][]string{split(change.Before, ending), split(change.After, ending)}
		f.added, f.removed = change.Counts()
		f.digits = max(len(strconv.Itoa(max(len(f.lines[before]), len(f.lines[after])))), 2)
		hash := fnv.New64a()
		_, _ = hash.Write(change.After)
		f.version = fmt.Sprintf("%s %x", change.Path, hash.Sum64())
		if f.inGate = slices.Contains(gate, f.Path); f.inGate {
			tests = append(tests, f)
		} else {
			work = append(work, f)
		}
	}
	return append(work, tests...)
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

// raw returns a line by its number, or "" if the side has no such line.
func (f *File) raw(s side, number int) string {
	if number < 1 || number > len(f.lines[s]) {
		return ""
	}
	return f.lines[s][number-1]
}

// shown returns the line as it is drawn.
func (f *File) shown(s side, number int) paint.Line {
	return paint.Code(text.Head(f.raw(s, number), maxLine))
}

// remarks says what the lines cannot.
func (f *File) remarks() (remarks []string) {
	switch {
	case f.Binary:
		remarks = append(remarks, "binary file or submodule: not shown")
	case f.Huge:
		remarks = append(remarks, "too large to show")
	case len(f.Hunks) == 0 && f.Status == state.Renamed:
		remarks = append(remarks, "renamed, with the same content")
	case len(f.Before)+len(f.After) == 0:
		remarks = append(remarks, "empty file")
	case len(f.Before) > 0 && len(f.After) > 0 && endsLine(f.Before) != endsLine(f.After):
		remarks = append(remarks, "the newline at the end of the file changed")
	}
	if f.OldMode != f.NewMode && f.OldMode != "" && f.NewMode != "" {
		remarks = append(remarks, "mode "+f.OldMode+" → "+f.NewMode)
	}
	return remarks
}

func (f *File) oneSided() bool { return f.Status == state.Added || f.Status == state.Deleted }

func endsLine(content []byte) bool { return bytes.HasSuffix(content, []byte("\n")) }

// heading is the nearest line above that starts a declaration, as git finds it.
func (f *File) heading(number int) string {
	for n := number; n > max(number-500, 0); n-- {
		if line := f.raw(after, n); line != "" && line[0]|0x20 >= 'a' && line[0]|0x20 <= 'z' {
			return text.Head(line, 200)
		}
	}
	return ""
}
