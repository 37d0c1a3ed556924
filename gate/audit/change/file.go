package change

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

// File is a changed file. Its OldPath is never empty.
type File struct {
	state.FileChange
	Old, New Version
	// Product and Tests divide the file's source. Only a Rust file has both.
	Product, Tests Part
	// Generated is set on generated and vendored files, which are not parsed.
	Generated bool
}

// minGeneratedLines is how long a new file must be for its header to be believed.
const minGeneratedLines = 300

// NewFile parses both versions of a file.
func NewFile(change state.FileChange) *File {
	change.OldPath = cmp.Or(change.OldPath, change.Path)
	f := &File{FileChange: change}
	f.Old = NewVersion(f.OldPath, string(f.Before))
	f.New = NewVersion(f.Path, string(f.After))
	for _, hunk := range f.Hunks {
		f.Old.markChanged(hunk.OldStart, hunk.OldLines)
		f.New.markChanged(hunk.NewStart, hunk.NewLines)
	}
	// A header that the change itself puts on an old or a short file exempts nothing.
	isNewOutput := f.Status == state.Added && len(f.New.changed) > minGeneratedLines && SaysGenerated(f.Path, f.After)
	f.Generated = isNewOutput || IsGeneratedPath(f.Path) || SaysGenerated(f.Path, f.Before)
	if f.Generated {
		f.Product = Part{emptyCode(f.Old), emptyCode(f.New)}
		f.Tests = Part{emptyCode(f.Old), emptyCode(f.New)}
		return f
	}
	f.Product.Old, f.Tests.Old = parse(f.Old)
	f.Product.New, f.Tests.New = parse(f.New)
	return f
}

// FirstLine is where the change to the file begins.
func (f *File) FirstLine() int {
	if len(f.Hunks) == 0 {
		return 1
	}
	return max(1, f.Hunks[0].NewStart)
}

// LineAfter returns where a line of the old file, or the gap that it left, is now.
func (f *File) LineAfter(old int) int {
	next := sort.Search(len(f.Hunks), func(i int) bool { return f.Hunks[i].OldStart > old })
	if next == 0 {
		return old
	}
	hunk := f.Hunks[next-1]
	if past := old - hunk.OldStart - hunk.OldLines; past >= 0 {
		return max(1, hunk.NewStart+hunk.NewLines+past)
	}
	return max(1, hunk.NewStart)
}

// IsProduct reports whether the file is hand-written source other than a test.
func (f *File) IsProduct() bool {
	return source.IsCode(f.Path) && !source.IsTest(f.Path) && !f.Generated
}

// ChangesProduct reports whether more changed than tests, documents, comments and layout.
func (f *File) ChangesProduct() bool {
	if source.IsTest(f.Path) || source.IsDoc(f.Path) {
		return false
	}
	isParsed := source.LanguageOf(f.Path) != source.None && !f.Generated && !f.Huge
	if !isParsed || f.Status != state.Modified {
		return true
	}
	return !slices.EqualFunc(f.Product.Old.Tokens, f.Product.New.Tokens, func(a, b source.Token) bool { return a.Text == b.Text })
}

// Version is a file as it was before the change, or as it is after.
type Version struct {
	Path, Text string
	// changed is indexed by line.
	changed []bool
}

// NewVersion returns a version in which no line is changed.
func NewVersion(path, text string) Version {
	return Version{path, text, make([]bool, strings.Count(text, "\n")+2)}
}

func (v Version) markChanged(start, count int) {
	for line := max(start, 0); line < min(start+count, len(v.changed)); line++ {
		v.changed[line] = true
	}
}

// Lines yields each line with its number.
func (v Version) Lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(v.Text) {
			number++
			if !yield(number, strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}

// ChangedLines yields the lines that were removed from the old version, or added to the new.
func (v Version) ChangedLines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for number, line := range v.Lines() {
			if v.changed[number] && !yield(number, line) {
				return
			}
		}
	}
}
