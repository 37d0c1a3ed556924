// Package stray finds the scratch files that an author left in its work.
package stray

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/lock"
	"loopgate/gate/source"
	"loopgate/gate/usage"
	"loopgate/state"
)

// Filter finds the new files that an author left lying about, and that no maintainer would want in the change.
// A wrong guess costs little: the author is told of the file and may claim it, and the checks run without it.
type Filter struct {
	// Base is the tree before the author's first turn.
	Base string
	// Planned lists the files of the plan, which always stay.
	Planned []string
	// Claimed lists the files that the author says it changed.
	Claimed []string
	// Listed is set when Claimed is meant to be complete, which makes any other new file suspect.
	Listed bool
	// Worktrees lists folders that were another git worktree.
	Worktrees []string
}

// Apply returns the tree without its strays, and names them.
func (f Filter) Apply(ctx context.Context, repo *git.Repo, tree string) (string, []state.LeftOut, error) {
	deltas, err := repo.Deltas(ctx, f.Base, tree)
	if err != nil {
		return "", nil, err
	}
	added := slices.DeleteFunc(slices.Clone(deltas), func(delta git.Delta) bool { return delta.Status != state.Added })
	if len(added) == 0 && len(f.Worktrees) == 0 {
		return tree, nil, nil
	}
	old, err := repo.Files(ctx, f.Base)
	if err != nil {
		return "", nil, err
	}
	around := surroundings{old: old, deltas: deltas, uses: usage.In(repo, tree)}
	var strays []state.LeftOut
	removed := map[string]git.Entry{}
	for _, folder := range f.strayFolders(around) {
		strays = append(strays, state.LeftOut{File: folder + "/", Why: state.OmitStray})
		for _, delta := range added {
			if strings.HasPrefix(delta.Path, folder+"/") {
				removed[delta.Path] = git.Entry{}
			}
		}
	}
	added = slices.DeleteFunc(added, func(delta git.Delta) bool {
		_, isRemoved := removed[delta.Path]
		return isRemoved
	})
	for _, file := range f.unused(ctx, around.uses, f.candidates(ctx, repo, added, around), removed) {
		removed[file] = git.Entry{}
		strays = append(strays, state.LeftOut{File: file, Why: state.OmitStray})
	}
	if err := around.uses.Err(); err != nil {
		return "", nil, err
	}
	tree, err = repo.Edit(ctx, tree, removed)
	return tree, strays, err
}

// strayFolders lists the folders to remove whole: other worktrees, and copies of the project in which the author named no file.
func (f Filter) strayFolders(around surroundings) []string {
	copies := slices.DeleteFunc(around.copiedFolders(), func(folder string) bool {
		return slices.Contains(f.Worktrees, folder) || f.namesAnyIn(folder, around.deltas)
	})
	return slices.Concat(f.Worktrees, copies)
}

// candidates lists those of the added files that are strays unless something uses them.
func (f Filter) candidates(ctx context.Context, repo *git.Repo, added []git.Delta, around surroundings) []string {
	var leftovers, doubtful []string
	for _, delta := range added {
		file := delta.Path
		switch {
		case slices.Contains(f.Planned, file), lock.IsConfiguration(file):
			continue
		case IsLeftover(file):
			leftovers = append(leftovers, file)
		case f.names(file), wasMoved(delta, around.deltas):
			continue
		case around.isSpareCopy(delta), f.mustBeUsed(ctx, repo, delta, around):
			doubtful = append(doubtful, file)
		}
	}
	if len(doubtful) > maxDoubtful {
		return leftovers
	}
	return append(doubtful, leftovers...)
}

// maxDoubtful bounds the searches for uses. More new files than this are a generated scaffold, not scratch files.
const maxDoubtful = 40

// names reports whether the plan or the author names the file.
// A name is tried as it is written and as a glob, since app/[id]/page.js could be either.
func (f Filter) names(file string) bool {
	named := slices.Concat(f.Planned, f.Claimed)
	return slices.Contains(named, file) || source.Matches(named, file)
}

func (f Filter) namesAnyIn(folder string, deltas []git.Delta) bool {
	return slices.ContainsFunc(deltas, func(delta git.Delta) bool {
		return strings.HasPrefix(delta.Path, folder+"/") && f.names(delta.Path)
	})
}

// unused returns those of the files that are used only by each other, or by files that are gone.
func (f Filter) unused(ctx context.Context, uses *usage.Tree, files []string, gone map[string]git.Entry) []string {
	users := map[string][]string{}
	for _, file := range files[:min(len(files), 2*maxDoubtful)] {
		users[file] = uses.Users(ctx, file)
		// Code names the log that it writes, which is no reason to keep one.
		if IsLeftover(file) && !slices.Contains(f.Claimed, file) {
			users[file] = slices.DeleteFunc(users[file], func(user string) bool { return !source.IsTest(user) })
		}
	}
	stays := func(user string) bool {
		_, isGone := gone[user]
		return !isGone && !slices.Contains(files, user)
	}
	for {
		used := slices.IndexFunc(files, func(file string) bool { return slices.ContainsFunc(users[file], stays) })
		if used < 0 {
			slices.Sort(files)
			return files
		}
		files = slices.Delete(files, used, used+1)
	}
}

func wasMoved(added git.Delta, deltas []git.Delta) bool {
	return slices.ContainsFunc(deltas, func(other git.Delta) bool {
		if other.Status != state.Deleted {
			return false
		}
		return other.Old.ID == added.New.ID || strings.EqualFold(path.Base(other.Path), path.Base(added.Path))
	})
}

// mustBeUsed reports whether a file that nobody named belongs in the project only if another file refers to it.
// That is false for the many files that a compiler, a framework or a tool finds by their place.
func (f Filter) mustBeUsed(ctx context.Context, repo *git.Repo, added git.Delta, around surroundings) bool {
	file := added.Path
	folder := topFolder(file)
	nested, isScratch := folder != "", scratchName.MatchString(file)
	switch {
	case strings.HasPrefix(folder, ".") && folder != ".github":
		return repo.Resolve(ctx, f.Base+":"+folder) == "" // another tool's own folder
	case source.IsTest(file) && path.Ext(file) == ".log":
		return around.mayBeOutput(ctx, file)
	case source.IsTest(file):
		looksTemporary := isScratch || isUncollectedScript(file)
		return f.Listed && looksTemporary
	case isSetting(file), source.IsStandardDoc(file):
		return false
	case source.LanguageOf(file) == source.Go:
		suspect := f.Listed || isScratch
		return suspect && isGoProgram(ctx, repo, added)
	case isScratch:
		return true
	case source.IsCode(file):
		suspect := f.Listed || !nested
		return suspect && isScript(file)
	case nested:
		return isLooseData(file) && outputWord.MatchString(file) && around.mayBeOutput(ctx, file)
	case isLooseData(file):
		return true
	}
	return hasNoType(file) && added.New.Mode == git.ModeFile
}

var goMain = regexp.MustCompile(`(?m)^func main\(\)|^//go:build ignore`)

func isGoProgram(ctx context.Context, repo *git.Repo, added git.Delta) bool {
	blobs, _ := repo.Blobs(ctx, []string{added.New.ID}) // a file that cannot be read stays
	return goMain.Match(blobs[added.New.ID])
}
