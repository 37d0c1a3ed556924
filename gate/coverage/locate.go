package coverage

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// pair is a name in a profile that may be a changed file.
type pair struct {
	file *file
	name string
	// shared counts the last parts of the path that they have in common; ours and theirs are the parts before those.
	shared       int
	ours, theirs []string
	// misfits counts the record's lines that have no code in the file.
	misfits int
}

// locate finds the changed files' records. A profile's names may be absolute, import
// paths, or relative to a subfolder, so names are compared from their ends.
func (p profile) locate(files []*file) map[*file]*record {
	byBase := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		byBase[path.Base(name)] = append(byBase[path.Base(name)], name)
	}
	rootDepth := p.commonDepth()
	var pairs []pair
	for _, f := range files {
		for _, name := range byBase[path.Base(f.Path)] {
			if pair := pairUp(f, name); pair.plausible(rootDepth) && p[name].fits(f) {
				pair.misfits = p[name].misfits(f)
				pairs = append(pairs, pair)
			}
		}
	}
	// Two packages' profiles may both say src/index.js. Then the file with no record yet is the likelier.
	slices.SortStableFunc(pairs, func(a, b pair) int {
		return cmp.Or(b.shared-a.shared, len(a.ours)+len(a.theirs)-len(b.ours)-len(b.theirs),
			a.misfits-b.misfits, len(a.file.lines)-len(b.file.lines))
	})
	records, taken := map[*file]*record{}, map[string]bool{}
	for _, pair := range pairs {
		if !taken[pair.name] && records[pair.file] == nil {
			taken[pair.name], records[pair.file] = true, p[pair.name]
		}
	}
	return records
}

func pairUp(f *file, name string) pair {
	p := pair{file: f, name: name, ours: strings.Split(f.Path, "/"), theirs: strings.Split(name, "/")}
	for len(p.ours) > 0 && len(p.theirs) > 0 && p.ours[len(p.ours)-1] == p.theirs[len(p.theirs)-1] {
		p.shared, p.ours, p.theirs = p.shared+1, p.ours[:len(p.ours)-1], p.theirs[:len(p.theirs)-1]
	}
	return p
}

// plausible tells the file from another of the same name. What the profile puts before the shared
// part can only be the place of the project, which lies within the rootDepth folders that all its names share.
func (p pair) plausible(rootDepth int) bool {
	isGo := path.Ext(p.name) == ".go"
	switch {
	case !slices.ContainsFunc(p.theirs, func(part string) bool { return part != ".." }):
		return true
	case !isGo && !path.IsAbs(p.name):
		return false
	case len(p.ours) == 0:
		return len(p.theirs) <= rootDepth || p.shared > 1
	case !isGo || len(p.theirs) > rootDepth:
		return false
	}
	// A module in a subfolder has an import path that leaves the folder out. A package named after its folder is no such root.
	folder := p.ours[len(p.ours)-1]
	return p.shared > 1 || p.file.goPackage() != folder || strings.HasSuffix(path.Dir(p.name), folder)
}

func (f *file) goPackage() string {
	for number := range len(f.starts) + 1 {
		if tokens := f.code[number]; len(tokens) > 1 {
			return tokens[1].Text
		}
	}
	return ""
}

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

// fits is false for a record of places that the file does not have: it is of another file.
func (r *record) fits(f *file) bool {
	for number := range r.lines {
		if number > len(f.starts)+1 {
			return false
		}
	}
	return !slices.ContainsFunc(r.blocks, func(b block) bool { return b.last.line > len(f.starts) })
}

func (r *record) misfits(f *file) int {
	count := 0
	for number := range r.lines {
		if len(f.code[number]) == 0 {
			count++
		}
	}
	return count
}
