package coverage

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/gate/strength"
	"loopgate/state"
)

// file is a changed source file and what the profiles say of it.
type file struct {
	state.FileChange
	// code holds the tokens that are neither comments nor brackets, by line.
	code map[int][]source.Token
	// starts holds the offset of each line.
	starts []int
	// changed marks the changed lines that have code on them.
	changed map[int]bool
	// lines is nil until a profile names the file.
	lines map[int]*line
	// expected is whether a profile should have named it.
	expected bool
}

// line is an executable line.
type line struct {
	hit bool
	// taken holds lcov's branches by name. Cobertura only counts them.
	taken   map[string]bool
	counted state.Ratio
}

func (l *line) branches() state.Ratio {
	hit := 0
	for _, taken := range l.taken {
		if taken {
			hit++
		}
	}
	return state.Ratio{Hit: max(hit, l.counted.Hit), Total: max(len(l.taken), l.counted.Total)}
}

func productFiles(changes []state.FileChange) []*file {
	var files []*file
	for _, change := range changes {
		if source.IsCode(change.Path) && strength.Guardable(change) {
			files = append(files, newFile(change))
		}
	}
	slices.SortFunc(files, func(a, b *file) int { return cmp.Compare(a.Path, b.Path) })
	return files
}

func newFile(change state.FileChange) *file {
	f := &file{FileChange: change, code: map[int][]source.Token{}, changed: map[int]bool{}}
	tests := source.InlineTests(change.Path, change.After)
	for _, token := range source.Tokens(source.LanguageOf(change.Path), change.After) {
		for len(tests) > 0 && tests[0].End <= token.Offset {
			tests = tests[1:]
		}
		inTest := len(tests) > 0 && tests[0].Start <= token.Offset
		if !inTest && token.Kind != source.Comment && strings.Trim(token.Text, "(){}[];,") != "" {
			f.code[token.Line] = append(f.code[token.Line], token)
		}
	}
	offset := 0
	for text := range bytes.Lines(change.After) {
		f.starts = append(f.starts, offset)
		offset += len(text)
	}
	for _, hunk := range change.Hunks {
		for number := hunk.NewStart; number < hunk.NewStart+hunk.NewLines && number <= len(f.starts); number++ {
			f.changed[number] = len(f.code[number]) > 0
		}
	}
	return f
}

// merge adds a profile's record. A line counts as run if any profile ran it.
func (f *file) merge(record *record) {
	if f.lines == nil {
		f.lines = map[int]*line{}
	}
	for number, from := range record.lines {
		f.mergeLine(number, from)
	}
	// A Go block takes in the line that opens it, which has run even if the block has not.
	for _, block := range record.blocks {
		for number := block.first.line; number <= min(block.last.line, len(f.starts)); number++ {
			if f.changed[number] && slices.ContainsFunc(f.code[number], func(token source.Token) bool {
				return block.holds(position{number, token.Offset - f.starts[number-1] + 1})
			}) {
				f.mergeLine(number, &line{hit: block.hit})
			}
		}
	}
}

func (f *file) mergeLine(number int, from *line) {
	into := lineOf(f.lines, number)
	into.hit = into.hit || from.hit
	into.count(from.counted)
	for branch, taken := range from.taken {
		into.take(branch, taken)
	}
}

func (l *line) count(branches state.Ratio) {
	l.counted = state.Ratio{Hit: max(l.counted.Hit, branches.Hit), Total: max(l.counted.Total, branches.Total)}
}

func (l *line) take(branch string, taken bool) {
	if l.taken == nil {
		l.taken = map[string]bool{}
	}
	l.taken[branch] = l.taken[branch] || taken
}

func lineOf(lines map[int]*line, number int) *line {
	if lines[number] == nil {
		lines[number] = &line{}
	}
	return lines[number]
}

// family groups the files that one coverage tool measures.
func family(name string) string { return cmp.Or(string(source.LanguageOf(name)), path.Ext(name)) }
