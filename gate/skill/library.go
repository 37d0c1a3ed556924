package skill

import (
	"context"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"loopgate/gate/source"
)

// library is the skills under judgement.
type library struct {
	root   string
	skills []*skill
	byDir  map[string]*skill
	byName map[string][]*skill
	python python
	// teamRules holds the rule files that were read, by folder.
	teamRules map[string]*teamRules
	// packageLists caches the text of each folder's package lists, and skillNames the names of the skills in each folder.
	packageLists folderCache[string]
	skillNames   folderCache[source.Set]
	// findings holds those that belong to no skill.
	findings []finding
}

// folderCache reads something of each folder once. It is safe for concurrent use.
type folderCache[T any] struct{ readers sync.Map }

func (c *folderCache[T]) get(folder string, read func(folder string) T) T {
	reader, _ := c.readers.LoadOrStore(folder, sync.OnceValue(func() T { return read(folder) }))
	return reader.(func() T)()
}

// open reads the skills in the folders.
func open(ctx context.Context, root string, dirs []string) (*library, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	lib := &library{root: root, byDir: map[string]*skill{}, byName: map[string][]*skill{}, teamRules: map[string]*teamRules{}}
	for _, dir := range dirs {
		lib.discover(path.Clean(filepath.ToSlash(dir)))
	}
	return lib, each(ctx, lib.skills, (*skill).load)
}

func (l *library) add(s *skill) {
	l.skills = append(l.skills, s)
	l.byDir[s.dir] = s
	l.byName[s.folder()] = append(l.byName[s.folder()], s)
}

// report adds a finding that belongs to no skill. The file is from the root.
func (l *library) report(priority, rule string, at place, text string) {
	l.findings = append(l.findings, finding{priority: priority, rule: rule, file: at.file, line: max(at.line, 1), text: text})
}

func (l *library) requested() []*skill {
	return slices.DeleteFunc(slices.Clone(l.skills), func(s *skill) bool { return s.unrequested })
}

// each calls do for every skill, on all cores.
func each(ctx context.Context, skills []*skill, do func(*skill)) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range skills {
		group.Go(func() error {
			if ctx.Err() == nil {
				do(s)
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
