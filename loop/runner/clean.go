package runner

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"loopgate/adapters/git"
	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/state/words"
)

// Kept is a run whose workspaces Clean left, and why.
type Kept struct{ Run, Why string }

// Clean removes the workspaces that can be rebuilt from snapshots, and returns how many runs' those were.
func Clean(ctx context.Context, repo *git.Repo) (removed int, kept []Kept, err error) {
	for _, dir := range workspacesDirs(repo) {
		runs, _ := os.ReadDir(dir) // there may be none
		before := removed
		for _, run := range runs {
			root := filepath.Join(dir, run.Name())
			if !ownsWorkspaces(repo, root) {
				continue
			}
			if why := whyKeep(ctx, repo, run.Name(), root); why != "" {
				kept = append(kept, Kept{run.Name(), why})
				continue
			}
			err = errors.Join(err, removeAll(root))
			removed++
		}
		if removed > before || dir == workspacesDir(repo) {
			_ = os.Remove(dir) // only once it is empty
		}
	}
	return removed, kept, err
}

func whyKeep(ctx context.Context, repo *git.Repo, id, root string) string {
	store, hasRun := storeWith(repo.CommonDir, id)
	switch {
	case !hasRun:
		return "this repository has no such run, but one that was moved from here may; if not, remove " + root
	case store.Owned(id):
		return "it is running"
	case store == journal.CheckRuns(repo.CommonDir):
		return "" // no agent edits there
	}
	entries, err := store.Read(id)
	if err != nil {
		return err.Error() + ", so " + root + " may hold work that is nowhere else"
	}
	run := state.Fold(entries)
	if slices.ContainsFunc(run.OpenTurns(), func(turn *state.Turn) bool { return turn.Role.Writes() }) {
		return "a turn's edits are in no snapshot yet; `loopgate resume` saves them"
	}
	space, err := workspace.Open(ctx, repo, run.Config, root, workspace.FirstAgents)
	if err != nil {
		return err.Error()
	}
	unsaved, err := space.Unsaved(ctx, loop.BaselineArtifacts(run))
	if err == nil && len(unsaved) == 0 && space.ManualEditsBase() != "" {
		unsaved, err = newLeftOutKeeper(run, store.Dir(id), space).unsavedEdits(ctx)
	}
	if err != nil {
		return err.Error()
	} else if len(unsaved) > 0 {
		return space.Dir() + " has changes that are nowhere else: " + words.List(unsaved)
	}
	return ""
}

// removeAll also removes the read-only folders that some tools leave.
func removeAll(root string) error {
	if os.RemoveAll(root) == nil {
		return nil
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(root)
}
