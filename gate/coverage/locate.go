package coverage

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// match is a name in a profile that may be that of a changed file.
type match struct {
	file *file
	name string
	// shared counts the last parts that the two paths have in common. filePrefix and namePrefix are the parts before those.
	shared                 int
	filePrefix, namePrefix []string
	// linesWithoutCode counts the record's lines that have no code in the file.
	linesWithoutCode int
}

// locate finds the changed files' records. A profile's names may be absolute, import
// paths, or relative to a subfolder, so names are compared from their ends.
func (p profile) locate(files []*file) map[*file]*record {
	byBase := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		byBase[path.Base(name)] = append(byBase[path.Base(name)], name)
	}
	rootDepth := p.commonDepth()
	var matches []match
	for _, f := range files {
		for _, name := range byBase[path.Base(f.Path)] {
			if m := newMatch(f, name); m.isPlausible(rootDepth) && p[name].fits(f) {
				m.linesWithoutCode = p[name].linesWithoutCode(f)
				matches = append(matches, m)
			}
		}
	}
	slices.SortStableFunc(matches, likelierFirst)
	records, taken := map[*file]*record{}, map[string]bool{}
	for _, m := range matches {
		if !taken[m.name] && records[m.file] == nil {
			taken[m.name] = true
			records[m.file] = p[m.name]
		}
	}
	return records
}

func likelierFirst(a, b match) int {
	unshared := func(m match) int { return len(m.filePrefix) + len(m.namePrefix) }
	return cmp.Or(
		b.shared-a.shared,
		unshared(a)-unshared(b),
		a.linesWithoutCode-b.linesWithoutCode,
		// Two packages' profiles may both say src/index.js. Then the file with no record yet is the likelier.
		len(a.file.lines)-len(b.file.lines),
	)
}

func newMatch(f *file, name string) match {
	fileParts, nameParts := strings.Split(f.Path, "/"), strings.Split(name, "/")
	i, j := len(fileParts), len(nameParts)
	for min(i, j) > 0 && fileParts[i-1] == nameParts[j-1] {
		i--
		j--
	}
	return match{file: f, name: name, shared: len(fileParts) - i, filePrefix: fileParts[:i], namePrefix: nameParts[:j]}
}

// isPlausible tells the file from another of the same name. What the profile puts before the shared part
// can only be the place of the project, which lies within the rootDepth folders that all its names share.
func (m match) isPlausible(rootDepth int) bool {
	isGo := path.Ext(m.name) == ".go"
	onlyGoesUp := !slices.ContainsFunc(m.namePrefix, func(part string) bool { return part != ".." })
	prefixMayBeRoot, sharesFolder := len(m.namePrefix) <= rootDepth, m.shared > 1
	switch {
	case onlyGoesUp:
		return true
	case !isGo && !path.IsAbs(m.name):
		return false
	case len(m.filePrefix) == 0:
		return prefixMayBeRoot || sharesFolder
	case !isGo || !prefixMayBeRoot:
		return false
	}
	// The import path of a Go module in a subfolder may leave that folder out.
	// A folder whose package is named after it is not taken for a module's root.
	folder := m.filePrefix[len(m.filePrefix)-1]
	return sharesFolder || m.file.goPackage() != folder || strings.HasSuffix(path.Dir(m.name), folder)
}

// goPackage returns the name in a Go file's package clause.
func (f *file) goPackage() string { return f.parsed.Tokens.Text(1) }

// commonDepth counts the folders with which all the profile's names begin.
func (p profile) commonDepth() int {
	var common []string
	for name := range p {
		parts := strings.Split(path.Dir(name), "/")
		if common == nil {
			common = parts
		}
		same := 0
		for same < min(len(common), len(parts)) && common[same] == parts[same] {
			same++
		}
		common = common[:same]
	}
	return len(common)
}

// fits is false for a record with lines past the file's end, which must be that of another file.
func (r *record) fits(f *file) bool {
	for number := range r.lines {
		if number > f.lineCount+1 {
			return false
		}
	}
	return !slices.ContainsFunc(r.blocks, func(b block) bool { return b.last.line > f.lineCount })
}

func (r *record) linesWithoutCode(f *file) int {
	count := 0
	for number := range r.lines {
		if len(f.code[number]) == 0 {
			count++
		}
	}
	return count
}
