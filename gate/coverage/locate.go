package coverage

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// places says where a profile's files lie in the repository.
type places struct {
	records  map[*file][]string
	families map[string]bool
}

// inReach reports whether the profile measured files of this one's language.
func (p places) inReach(f *file) bool { return p.families[family(f.Path)] }

// locate pairs changed files with the profile's names. Those may be absolute, import
// paths, or relative to a subfolder, so names are compared from their ends.
func (p profile) locate(files []*file) places {
	found := places{records: map[*file][]string{}, families: map[string]bool{}}
	byBase := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		found.families[family(name)] = true
		byBase[path.Base(name)] = append(byBase[path.Base(name)], name)
	}
	root := p.commonFolder()
	var pairs []pair
	for _, f := range files {
		for _, name := range byBase[path.Base(f.Path)] {
			if pair, ok := pairUp(f, name, root); ok && p[name].fits(f) {
				pairs = append(pairs, pair)
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int {
		if a.shared != b.shared {
			return b.shared - a.shared
		}
		return a.spare - b.spare
	})
	taken := map[string]bool{}
	for _, pair := range pairs {
		if !taken[pair.name] && found.records[pair.file] == nil {
			taken[pair.name], found.records[pair.file] = true, []string{pair.name}
		}
	}
	return found
}

// pair is a name in a profile that may be a changed file.
type pair struct {
	file *file
	name string
	// shared counts the last parts that they have in common, and spare the other parts of both.
	shared, spare int
}

// pairUp allows a name to differ from the file's path only within root, the folder that all the
// profile's names share. Below that, a folder that differs means another file of the same name.
func pairUp(f *file, name string, root []string) (pair, bool) {
	ours, theirs := strings.Split(f.Path, "/"), strings.Split(name, "/")
	shared := 0
	for shared < min(len(ours), len(theirs)) && ours[len(ours)-1-shared] == theirs[len(theirs)-1-shared] {
		shared++
	}
	return pair{f, name, shared, len(ours) + len(theirs) - 2*shared}, len(theirs)-shared <= len(root) || shared == len(ours) && shared > 1
}

func (p profile) commonFolder() []string {
	var common []string
	first := true
	for name := range p {
		parts := strings.Split(name, "/")
		if parts = parts[:len(parts)-1]; first {
			common, first = parts, false
		}
		same := 0
		for same < min(len(common), len(parts)) && common[same] == parts[same] {
			same++
		}
		common = common[:same]
	}
	return common
}

// fits is false for a record of lines that the file does not have: it is of another file, or stale.
func (r *record) fits(f *file) bool {
	for number := range r.lines {
		if number > len(f.starts)+1 {
			return false
		}
	}
	return !slices.ContainsFunc(r.blocks, func(b block) bool { return b.last.line > len(f.starts) })
}
