package strength

import (
	"bytes"
	"slices"
	"sort"

	"loopgate/gate/source"
	"loopgate/state"
)

// span is the bytes from start up to end.
type span struct{ start, end int }

// file is a changed source file. The reader of its dialect fills in functions, excluded and edits.
type file struct {
	state.FileChange
	dialect dialect
	code    *code
	// starts holds the offset of each line, and then the file's length.
	starts []int

	functions []function
	// excluded marks the bytes that no mutant may touch: imports, types, logging, inline tests.
	excluded []bool
	edits    []edit
}

type function struct {
	// span runs from the declaration's start to the body's end.
	span
	// body is the offset at which the declaration's header ends.
	body int
}

// readFile returns nil for a change that gets no mutants.
func readFile(change state.FileChange) *file {
	f := &file{FileChange: change, dialect: dialectOf(change.Path, change.After)}
	if f.dialect == notCode || len(change.Hunks) == 0 || !source.IsProductChange(change) {
		return nil
	}
	f.read()
	return f
}

func (f *file) read() {
	f.code = newCode(f.dialect, f.After)
	f.starts = lineStarts(f.After)
	f.excluded = make([]bool, len(f.After)+1)
	for _, tests := range source.InlineTests(f.Path, f.After) {
		f.exclude(span{tests.Start, tests.End})
	}
	switch f.dialect {
	case golang:
		readGo(f)
	case bash:
		readShell(f)
	case otherCode:
	default:
		readTokens(f)
	}
	slices.SortStableFunc(f.functions, func(a, b function) int { return a.start - b.start })
}

func (f *file) exclude(s span) {
	for i := s.start; i < s.end; i++ {
		f.excluded[i] = true
	}
}

func (f *file) text(s span) string { return string(f.After[s.start:s.end]) }

func (f *file) lineAt(offset int) int {
	return max(min(sort.SearchInts(f.starts, offset+1), len(f.starts)-1), 1)
}

func lineStarts(content []byte) []int {
	starts := []int{0}
	for line := range bytes.Lines(content) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}

// lineSpan covers count lines from first, as far as they exist.
func lineSpan(starts []int, first, count int) span {
	at := func(line int) int { return starts[min(max(line-1, 0), len(starts)-1)] }
	return span{at(first), at(first + max(count, 0))}
}

// owners gives each line the number, from 1, of the outermost function that it is in, or topLevel.
func (f *file) owners() []int {
	owners, reached := make([]int, len(f.starts)+1), 0
	for i, function := range f.functions {
		if function.end <= reached {
			continue
		}
		for line := f.lineAt(function.start); line <= f.lineAt(function.end-1); line++ {
			owners[line] = i + 1
		}
		reached = function.end
	}
	return owners
}

// topLevel is the owner of the lines outside all functions.
const topLevel = 0
