package coverage

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

// file is a changed source file and what the profiles say of it.
type file struct {
	state.FileChange
	parsed *source.Code
	// code holds, by line, the tokens that are neither punctuation nor part of an inline test.
	code      map[int][]source.Token
	lineCount int
	// changed marks the changed lines that have code on them.
	changed map[int]bool
	// lines is nil until a profile names the file.
	lines map[int]*line
	// expected is set if a profile measures other files of its language, and so should have named it.
	expected bool
}

func productFiles(changes []state.FileChange) []*file {
	var files []*file
	for _, change := range changes {
		if source.IsCode(change.Path) && source.IsProductChange(change) {
			files = append(files, newFile(change))
		}
	}
	slices.SortFunc(files, func(a, b *file) int { return cmp.Compare(a.Path, b.Path) })
	return files
}

func newFile(change state.FileChange) *file {
	f := &file{FileChange: change, code: map[int][]source.Token{}, changed: map[int]bool{}}
	f.parsed = source.Parse(source.LanguageOf(change.Path), change.After)
	tests := source.InlineTests(change.Path, change.After)
	for _, token := range f.parsed.Tokens {
		for len(tests) > 0 && tests[0].End <= token.Offset {
			tests = tests[1:]
		}
		inTest := len(tests) > 0 && tests[0].Start <= token.Offset
		isPunctuation := strings.Trim(token.Text, "(){}[];,") == ""
		if !inTest && !isPunctuation {
			f.code[token.Line] = append(f.code[token.Line], token)
		}
	}
	for range bytes.Lines(change.After) {
		f.lineCount++
	}
	for _, hunk := range change.Hunks {
		for number := hunk.NewStart; number < min(hunk.NewStart+hunk.NewLines, f.lineCount+1); number++ {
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
	// A Go block begins on the line of its header, which may have run although the block has not.
	// So a line belongs to a block only if some of its code lies inside.
	for _, block := range record.blocks {
		for number := block.first.line; number <= min(block.last.line, f.lineCount); number++ {
			if f.changed[number] && f.hasCodeIn(block, number) {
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

// languageOf names a file's language, or else gives its extension. One coverage tool measures one language.
func languageOf(name string) string { return cmp.Or(string(source.LanguageOf(name)), path.Ext(name)) }

func (f *file) hasCodeIn(b block, line int) bool {
	return slices.ContainsFunc(f.code[line], func(token source.Token) bool {
		return b.holds(position{line, f.parsed.Column(token) + 1})
	})
}
