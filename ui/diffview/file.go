package diffview

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"loopgate/loop/view/diff"
	"loopgate/state"
	"loopgate/ui/paint"
	"loopgate/ui/text"
)

// maxLine is how many bytes of a line are shown.
const maxLine = 2000

// File is a change, made ready to show.
type File struct {
	*diff.File
	added, removed int
	inGate         bool
	// digits is the width of a line number.
	digits int
	// version is the path and a hash of the content, so that an edit clears a reviewed mark.
	version string
	// revealed holds unchanged lines that were asked for, by their new number.
	revealed map[int]bool
	// colours has an entry for each chunk that was asked for. It is nil until the job is applied.
	colours map[chunk][][]paint.Range
}

// Prepare splits the changes into lines, which belongs off the update loop.
// The gate's files come last, because the person has approved them already.
func Prepare(changes []state.FileChange, gate ...string) []*File {
	var work, tests []*File
	for _, change := range changes {
		f := newFile(change)
		f.inGate = slices.Contains(gate, f.Path)
		if f.inGate {
			tests = append(tests, f)
		} else {
			work = append(work, f)
		}
	}
	return append(work, tests...)
}

func newFile(change state.FileChange) *File {
	f := &File{File: diff.NewFile(change), revealed: map[int]bool{}, colours: map[chunk][][]paint.Range{}}
	f.added, f.removed = change.Counts()
	lastNumber := max(f.Len(diff.Old), f.Len(diff.New))
	f.digits = max(len(strconv.Itoa(lastNumber)), 2)
	hash := fnv.New64a()
	_, _ = hash.Write(change.After)
	f.version = fmt.Sprintf("%s %x", change.Path, hash.Sum64())
	return f
}

// code returns a line as it is drawn, before any colours.
func (f *File) code(side diff.Side, number int) paint.Line {
	return paint.Code(text.Head(f.Line(side, number), maxLine))
}

// remarks describes the changes that the lines do not show.
func (f *File) remarks() (remarks []string) {
	bothHaveText := len(f.Before) > 0 && len(f.After) > 0
	switch {
	case f.Binary:
		remarks = append(remarks, "binary file or submodule: not shown")
	case f.Huge:
		remarks = append(remarks, "too large to show")
	case len(f.Hunks) == 0 && f.Status == state.Renamed:
		remarks = append(remarks, "renamed, with the same content")
	case len(f.Before)+len(f.After) == 0:
		remarks = append(remarks, "empty file")
	case bothHaveText && endsInNewline(f.Before) != endsInNewline(f.After):
		remarks = append(remarks, "the newline at the end of the file changed")
	}
	bothHaveModes := f.OldMode != "" && f.NewMode != ""
	if bothHaveModes && f.OldMode != f.NewMode {
		remarks = append(remarks, "mode "+f.OldMode+" → "+f.NewMode)
	}
	return remarks
}

func (f *File) oneSided() bool { return f.Status == state.Added || f.Status == state.Deleted }

func endsInNewline(content []byte) bool { return bytes.HasSuffix(content, []byte("\n")) }

// declarationAbove is the nearest line, from a number up, that starts with a letter. git heads its hunks so.
func (f *File) declarationAbove(number int) string {
	const maxDistance, maxBytes = 500, 200
	for n := number; n > max(number-maxDistance, 0); n-- {
		line := f.Line(diff.New, n)
		first, _ := utf8.DecodeRuneInString(line)
		if first < utf8.RuneSelf && unicode.IsLetter(first) {
			return text.Head(line, maxBytes)
		}
	}
	return ""
}
