package skill

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/state/words"
)

// Node is a skill's place in the graph. Skills go by their folders.
type Node struct {
	Skill  string   `json:"skill"`
	Uses   []string `json:"uses"`
	UsedBy []string `json:"used_by"`
	// Cases counts the cases that it declares.
	Cases int `json:"cases"`

	inputs []string
}

// Graph says which of the skills in the folders use which.
func Graph(ctx context.Context, root string, dirs []string) ([]Node, error) {
	lib, err := open(ctx, root, dirs)
	if err != nil {
		return nil, err
	}
	nodes := []Node{}
	for _, s := range lib.skills {
		node := Node{Skill: s.dir, Uses: append([]string{}, s.upstream()...), UsedBy: []string{}, Cases: len(s.cases), inputs: s.inputs()}
		for _, other := range lib.skills {
			if _, ok := other.uses[s.dir]; ok {
				node.UsedBy = append(node.UsedBy, other.dir)
			}
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

func (s *skill) upstream() []string { return slices.Sorted(maps.Keys(s.uses)) }

func (l *library) asked() []*skill {
	return slices.DeleteFunc(slices.Clone(l.skills), func(s *skill) bool { return s.bystander })
}

// addBystanders loads the skills beside a changed one, which may use it, and all that the loaded ones use.
func (l *library) addBystanders(ctx context.Context, changed []string) error {
	var dirs []string
	shelves := set{}
	for _, s := range l.skills {
		dirs = append(dirs, s.upstream()...)
		if shelf := path.Join(s.dir, ".."); len(s.changes(changed)) > 0 && !shelves[shelf] {
			shelves[shelf] = true
			for _, name := range slices.Sorted(maps.Keys(s.neighbours())) {
				dirs = append(dirs, path.Join(shelf, name))
			}
		}
	}
	for len(dirs) > 0 {
		known := len(l.skills)
		for _, dir := range dirs {
			l.addBystander(dir)
		}
		if err := each(ctx, l.skills[known:], (*skill).load); err != nil {
			return err
		}
		dirs = nil
		for _, s := range l.skills[known:] {
			dirs = append(dirs, s.upstream()...)
		}
	}
	return nil
}

func (l *library) addBystander(dir string) {
	folder := filepath.Join(l.root, dir)
	if l.byDir[dir] != nil || !exists(filepath.Join(folder, manifest)) {
		return
	}
	if folder == l.root { // the root, as a skill beside it names it
		l.byDir[dir] = l.byDir["."]
		return
	}
	l.add(&skill{lib: l, dir: dir, files: listFiles(folder), bystander: true})
}

// changes returns those of the files that are the skill's, from its folder.
func (s *skill) changes(changed []string) (own []string) {
	for _, file := range changed {
		if rest, ok := below(s.dir, file); ok {
			own = append(own, rest)
		}
	}
	return own
}

// ancestors lists the skills that this one uses, directly or not, nearest first.
func (s *skill) ancestors() []*skill {
	queue := []*skill{s}
	seen := map[*skill]bool{s: true}
	for i := 0; i < len(queue); i++ {
		for _, dir := range queue[i].upstream() {
			if next := s.lib.byDir[dir]; !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return queue[1:]
}

// checkCycles notes two skills that use each other. Many only point at each other, so it blocks nothing.
func (l *library) checkCycles() {
	for _, s := range l.skills {
		for _, dir := range s.upstream() {
			if other := l.byDir[dir]; s.dir < other.dir && slices.Contains(other.ancestors(), s) {
				s.report(p2, ruleCycle, s.uses[dir], "uses %s, which leads back to this skill", other.label())
			}
		}
	}
}

// changedUpstream says which of the skills that this one uses have changed, or is "".
func (s *skill) changedUpstream(changed []string) string {
	var causes []string
	for _, other := range s.ancestors() {
		if files := other.changes(changed); len(files) > 0 {
			causes = append(causes, fmt.Sprintf("%s changed %s", other.label(), words.List(files)))
		}
	}
	return strings.Join(causes, "; ")
}

// nameCauses ties findings to the skills upstream. A bystander keeps only what a change upstream may have caused.
func (l *library) nameCauses(changed []string) {
	for _, s := range l.skills {
		var kept []finding
		for _, f := range s.found {
			cause, fresh := l.cause(s, f, changed)
			if fresh && f.rule == ruleDependency && slices.Contains(changed, f.upstream) {
				f.priority = min(f.priority, p1) // the skill was here, and is gone
			}
			if cause != "" {
				f.detail += " (upstream: " + cause + ")"
			}
			if fresh || !s.bystander {
				kept = append(kept, f)
			}
		}
		s.found = kept
	}
	for _, s := range l.asked() {
		for _, dir := range s.upstream() {
			other := l.byDir[dir]
			if i := slices.IndexFunc(other.found, func(f finding) bool { return f.priority == p0 }); i >= 0 {
				s.report(p2, ruleUpstream, s.uses[dir], "uses %s, which has a P0 finding: %s", other.label(), other.found[i].name())
			}
		}
	}
}

// cause names what lies upstream of a finding, and says whether that has changed.
func (l *library) cause(s *skill, f finding, changed []string) (cause string, fresh bool) {
	if f.test != "" {
		cause = s.changedUpstream(changed)
		return cause, cause != ""
	}
	if f.upstream == "" {
		return "", false
	}
	for _, other := range s.ancestors() {
		if _, ok := below(other.abs("."), filepath.Join(l.root, f.upstream)); ok {
			if files := other.changes(changed); len(files) > 0 {
				return other.label() + " changed " + words.List(files), true
			}
			return other.label(), false
		}
	}
	if slices.Contains(changed, f.upstream) {
		return f.upstream + " changed", true
	}
	return "", false
}
