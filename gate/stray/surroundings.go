package stray

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/source"
	"loopgate/gate/usage"
	"loopgate/state"
)

// surroundings is what a new file is compared with: the files from before, and the rest of the change.
type surroundings struct {
	old    map[string]git.Entry
	deltas []git.Delta
	uses   *usage.Tree
}

// isSpareCopy reports whether the file is a backup of one that was edited: it has that
// file's content from before or after the edit, or that file's name with a suffix.
func (s surroundings) isSpareCopy(added git.Delta) bool {
	if source.IsTest(added.Path) && !source.IsCode(added.Path) {
		return false // data may well repeat
	}
	return slices.ContainsFunc(s.deltas, func(edited git.Delta) bool {
		if edited.Status != state.Modified || !source.IsCode(edited.Path) || strings.HasPrefix(path.Base(edited.Path), "__") {
			return false
		}
		if added.New.ID == edited.Old.ID || added.New.ID == edited.New.ID {
			return true
		}
		suffix, extendsName := strings.CutPrefix(added.Path, edited.Path)
		isCompanion := source.IsCode(added.Path) || slices.Contains([]string{".map", ".flow", ".md", ".in"}, suffix)
		return extendsName && !isCompanion
	})
}

// copiedFolders lists the new folders at the root that hold source, and nothing but copies of files which are still in their places.
// That is what a clone, a backup or a plain build leaves.
func (s surroundings) copiedFolders() []string {
	type version struct{ name, id string }
	originals, oldFolders := map[version]bool{}, map[string]bool{"": true}
	for file, entry := range s.old {
		originals[version{path.Base(file), entry.ID}] = true
		oldFolders[topFolder(file)] = true
	}
	for _, delta := range s.deltas {
		if delta.Status == state.Deleted {
			delete(originals, version{path.Base(delta.Path), delta.Old.ID})
		}
	}
	inNewFolder := map[string][]git.Delta{}
	for _, delta := range s.deltas {
		if folder := topFolder(delta.Path); oldFolders[folder] {
			originals[version{path.Base(delta.Path), delta.New.ID}] = true
		} else {
			inNewFolder[folder] = append(inNewFolder[folder], delta)
		}
	}
	isNew := func(delta git.Delta) bool { return !originals[version{path.Base(delta.Path), delta.New.ID}] }
	// An empty __init__.py is the same in every package.
	isSource := func(delta git.Delta) bool { return source.IsCode(delta.Path) && path.Base(delta.Path) != "__init__.py" }
	maps.DeleteFunc(inNewFolder, func(_ string, files []git.Delta) bool {
		return slices.ContainsFunc(files, isNew) || !slices.ContainsFunc(files, isSource)
	})
	return slices.Sorted(maps.Keys(inNewFolder))
}

// hasOldSibling reports whether the file's folder had files of its type before, which something may well load together.
func (s surroundings) hasOldSibling(file string) bool {
	for other := range s.old {
		if path.Dir(other) == path.Dir(file) && path.Ext(other) == path.Ext(file) {
			return true
		}
	}
	return false
}

// mayBeOutput reports whether a file in a folder is the first of its kind there, and nothing knows of the folder as a place for data.
func (s surroundings) mayBeOutput(ctx context.Context, file string) bool {
	isDocumentation := source.Matches([]string{"docs", "doc", ".github"}, file)
	if isDocumentation || source.IsFixture(file) || s.hasOldSibling(file) {
		return false
	}
	// Code that names a folder of its own may load whatever lies in it.
	return s.holdsCode(path.Dir(file)) || !s.uses.NamesFolder(ctx, path.Dir(file))
}

func (s surroundings) holdsCode(folder string) bool {
	for other := range s.old {
		if path.Dir(other) == folder && source.IsCode(other) {
			return true
		}
	}
	return false
}
