package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"loopgate/adapters/files"
	"loopgate/adapters/git"
	"loopgate/gate/leak"
	"loopgate/gate/source"
	"loopgate/state"
)

// Snapshot is the content of a workspace, stored in git.
type Snapshot struct {
	Tree string
	// LeftOut lists what was written there and is not in Tree.
	LeftOut []state.LeftOut
	// TooLarge lists the new files that were deleted for their size.
	TooLarge []string
	// Worktrees lists the folders in Tree that were another git worktree.
	Worktrees []string
}

func (s *Snapshot) leaveOut(why state.Omission, files ...string) {
	for _, file := range files {
		s.LeftOut = append(s.LeftOut, state.LeftOut{File: file, Why: why})
	}
}

// Snapshot stores the workspace, which was set to the tree from, as a new tree. It leaves out copied files, known secrets,
// traces of hidden cases, and the programs and objects that a build has left, unless they are test data.
func (w *Workspace) Snapshot(ctx context.Context, from string) (Snapshot, error) {
	var taken Snapshot
	defer func() { w.hidden = nil }()
	undone, err := w.undoTracesInOldFiles(ctx, from)
	if err != nil {
		return taken, err
	}
	taken.leaveOut(state.OmitHidden, undone...)
	tree, err := w.worktree.Snapshot(ctx, func(found git.NewFiles) []string {
		taken.TooLarge, taken.Worktrees = git.TooLarge(w.Dir(), found.Added), found.Worktrees
		taken.leaveOut(state.OmitIgnored, found.Excluded...)
		admitted := slices.DeleteFunc(found.Added, func(name string) bool { return !w.admit(name, &taken) })
		traces := w.traces(admitted)
		taken.leaveOut(state.OmitHidden, traces...)
		return slices.DeleteFunc(admitted, func(name string) bool { return slices.Contains(traces, name) })
	})
	if err != nil {
		return taken, err
	}
	if taken.Tree, err = w.withoutSecrets(ctx, from, tree, &taken); err != nil {
		return taken, err
	}
	if err := w.moveView(ctx, taken.Tree); err != nil {
		return taken, err
	}
	edited, err := w.worktree.SubmoduleEdits(ctx, w.view.Entries)
	taken.leaveOut(state.OmitSubmodule, edited...)
	return taken, err
}

// admit reports whether a new file belongs in the snapshot, and notes why if it does not.
func (w *Workspace) admit(name string, taken *Snapshot) bool {
	path := filepath.Join(w.Dir(), name)
	_, copied := slices.BinarySearch(w.copies, name)
	switch {
	case copied: // the user's own file, so there is nothing to report
	case slices.Contains(taken.TooLarge, name):
		_ = os.Remove(path) // if it stays, the next snapshot leaves it out again
	case isCompiled(path) && !source.IsFixture(name):
		taken.leaveOut(state.OmitCompiled, name)
	case w.holdsSecret(name):
		taken.leaveOut(state.OmitSecret, name)
	default:
		return true
	}
	return false
}

func (w *Workspace) holdsSecret(name string) bool {
	return w.secrets != nil && leak.InFile(w.secrets, w.Dir(), name)
}

// withoutSecrets undoes the edits that put a known secret in a file.
func (w *Workspace) withoutSecrets(ctx context.Context, from, tree string, taken *Snapshot) (string, error) {
	deltas, err := w.Repo.Deltas(ctx, from, tree)
	if err != nil {
		return "", err
	}
	edits := map[string]git.Entry{}
	for _, delta := range deltas {
		if delta.Status == state.Modified && w.holdsSecret(delta.Path) {
			edits[delta.Path] = delta.Old
			taken.leaveOut(state.OmitSecret, delta.Path)
		}
	}
	return w.Repo.Edit(ctx, tree, edits)
}

// Ignored returns those of the files that are in the workspace and not in its last snapshot, as git ignores them.
func (w *Workspace) Ignored(names []string) []state.LeftOut {
	var ignored []state.LeftOut
	for _, file := range names {
		info, err := os.Lstat(filepath.Join(w.Dir(), file))
		exists := err == nil && !info.IsDir() && filepath.IsLocal(file)
		if exists && !w.isTracked(file) && !slices.Contains(w.copies, file) {
			ignored = append(ignored, state.LeftOut{File: file, Why: state.OmitIgnored})
		}
	}
	return ignored
}

// KeepCopies saves files that are left out of the work below dir, with their secrets masked, before the workspace is set again.
func (w *Workspace) KeepCopies(dir string, leftOut []state.LeftOut) error {
	for _, left := range leftOut {
		path := filepath.Join(w.Dir(), left.File)
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() || info.Size() > git.MaxText {
			continue
		}
		content, err := os.ReadFile(path)
		if err != nil {
			continue // its name is all that can be kept
		}
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		if err := files.Replace(dir, left.File, w.Mask.Bytes(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// DirtySubmodules lists the submodules of the workspace's tree in which the user's checkout has changes that no tree can hold.
func (w *Workspace) DirtySubmodules(ctx context.Context) []string {
	return w.Repo.DirtySubmodules(ctx, w.view.Entries)
}

// Wiped reports whether the change from one tree to the next is the removal of every file but dot files, and nothing else.
func (w *Workspace) Wiped(ctx context.Context, from, to string) (bool, error) {
	deltas, err := w.Repo.Deltas(ctx, from, to)
	if err != nil {
		return false, err
	}
	onlyDeletes := !slices.ContainsFunc(deltas, func(delta git.Delta) bool { return delta.Status != state.Deleted })
	if len(deltas) < 2 || !onlyDeletes {
		return false, nil
	}
	left, err := w.Repo.Files(ctx, to)
	for name, entry := range left {
		if name[0] != '.' && entry.Mode != git.ModeSubmodule {
			return false, err
		}
	}
	return true, err
}

// Unsaved lists what has changed in the workspace since its last checkout or snapshot.
func (w *Workspace) Unsaved(ctx context.Context, artifacts []string) ([]string, error) {
	if err := w.IgnoreArtifacts(artifacts); err != nil {
		return nil, err
	}
	if !w.IsFilled() {
		return nil, nil
	}
	modified, added, err := w.worktree.Changes(ctx, nil)
	return append(modified, added...), err
}
