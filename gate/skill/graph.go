package skill

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"loopgate/gate/skill/paths"
	"loopgate/gate/source"
)

// Node is a skill's place in the graph. Skills are named by their folders.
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

// upstream lists the folders of the skills that this one uses directly.
func (s *skill) upstream() []string { return slices.Sorted(maps.Keys(s.uses)) }

// addRelated loads the skills beside a changed one, which may use it, and all that the loaded ones use.
func (l *library) addRelated(ctx context.Context, changed []string) error {
	var dirs []string
	listed := source.Set{}
	for _, s := range l.skills {
		dirs = append(dirs, s.upstream()...)
		parent := path.Join(s.dir, "..")
		if listed[parent] || len(s.changes(changed)) == 0 {
			continue
		}
		listed[parent] = true
		for _, name := range slices.Sorted(maps.Keys(s.neighbours())) {
			dirs = append(dirs, path.Join(parent, name))
		}
	}
	for len(dirs) > 0 {
		known := len(l.skills)
		for _, dir := range dirs {
			l.addUnrequested(dir)
		}
		added := l.skills[known:]
		if err := each(ctx, added, (*skill).load); err != nil {
			return err
		}
		dirs = nil
		for _, s := range added {
			dirs = append(dirs, s.upstream()...)
		}
	}
	return nil
}

func (l *library) addUnrequested(dir string) {
	folder := filepath.Join(l.root, dir)
	if l.byDir[dir] != nil || !exists(filepath.Join(folder, manifest)) {
		return
	}
	if folder == l.root { // a skill beside the root calls it ../name
		l.byDir[dir] = l.byDir["."]
		return
	}
	l.add(&skill{lib: l, dir: dir, files: listFiles(folder), unrequested: true})
}

// changes returns those of the files that are the skill's, from its folder.
func (s *skill) changes(changed []string) (own []string) {
	for _, file := range changed {
		if rest, ok := paths.Below(s.dir, file); ok {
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
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return queue[1:]
}
