package audit

import (
	"bytes"
	"cmp"
	"iter"
	"path"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

// file is a changed file, with its source parted into product and tests.
type file struct {
	state.FileChange
	old, new       version
	product, tests versions
	generated      bool
}

// version is one side of a change.
type version struct {
	path, text string
	// changed is indexed by line.
	changed []bool
}

// versions are the same part of a file before and after. Where there is no such part, they are empty.
type versions struct{ old, new *code }

func newFile(change state.FileChange) *file {
	change.OldPath = cmp.Or(change.OldPath, change.Path)
	f := &file{FileChange: change, old: newVersion(change.OldPath, change.Before), new: newVersion(change.Path, change.After)}
	for _, hunk := range change.Hunks {
		f.old.mark(hunk.OldStart, hunk.OldLines)
		f.new.mark(hunk.NewStart, hunk.NewLines)
	}
	// A header that the change itself puts on a file exempts nothing.
	f.generated = isGeneratedPath(f.Path) || saysGenerated(f.Path, f.Before) ||
		f.Status == state.Added && saysGenerated(f.Path, f.After) && len(f.new.changed) > 300
	f.product.old, f.tests.old = parse(&f.old, f.Before, f.generated)
	f.product.new, f.tests.new = parse(&f.new, f.After, f.generated)
	return f
}

func newVersion(name string, content []byte) version {
	return version{name, string(content), make([]bool, bytes.Count(content, []byte("\n"))+2)}
}

func (v *version) mark(start, count int) {
	for line := max(start, 0); line < min(start+count, len(v.changed)); line++ {
		v.changed[line] = true
	}
}

// lines yields each line with its number.
func (v *version) lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(v.text) {
			if number++; !yield(number, strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}

// changedLines yields the lines that were removed from, or added to, this side.
func (v *version) changedLines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for number, line := range v.lines() {
			if v.changed[number] && !yield(number, line) {
				return
			}
		}
	}
}

// firstLine is where the change to the file begins.
func (f *file) firstLine() int {
	if len(f.Hunks) == 0 {
		return 1
	}
	return max(1, f.Hunks[0].NewStart)
}

// lineAfter returns where a line of the old file, or the gap that it left, is now.
func (f *file) lineAfter(old int) int {
	low, high := 0, len(f.Hunks)
	for low < high {
		if middle := (low + high) / 2; f.Hunks[middle].OldStart <= old {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == 0 {
		return old
	}
	hunk := f.Hunks[low-1]
	if past := old - hunk.OldStart - hunk.OldLines; past >= 0 {
		return max(1, hunk.NewStart+hunk.NewLines+past)
	}
	return max(1, hunk.NewStart)
}

// isProduct reports whether the file is hand-written source other than a test.
func (f *file) isProduct() bool {
	return source.IsCode(f.Path) && !source.IsTest(f.Path) && !f.generated
}

func inFolder(name string, folders set) bool {
	return folders.hasAny(strings.Split(path.Dir(name), "/"))
}

var (
	generatedFolders = setOf("vendor node_modules third_party dist __generated__ generated .yarn")
	dataFolders      = setOf("testdata fixtures __fixtures__ __snapshots__ snapshots golden test_data test-data")
	sideFolders      = setOf("docs doc examples example samples benchmarks benches bench scripts tools")
	lockFiles        = setOf(`go.sum go.work.sum package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb
		gradle.lockfile packages.lock.json`)
)

func isGeneratedPath(name string) bool {
	base := path.Base(name)
	return inFolder(name, generatedFolders) || containsAny(base, ".min.", ".pb.", "_pb2", ".gen.", "_gen.", ".generated.", "_generated.")
}

func isLockFile(name string) bool { return lockFiles[path.Base(name)] || path.Ext(name) == ".lock" }
