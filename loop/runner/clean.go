package runner

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"loopgate/adapters/git"
	"loopgate/gate"
	"loopgate/state"
	"loopgate/state/journal"
)

// Kept is a run whose workspaces Clean left, and why.
type Kept struct{ Run, Why string }

// Clean removes the workspaces that can be rebuilt from snapshots, and returns how many runs' those were.
func Clean(ctx context.Context, repo *git.Repo) (removed int, kept []Kept, err error) {
	dirs, _ := os.ReadDir(workspacesDir(repo)) // there may be none
	for _, dir := range dirs {
		root := filepath.Join(workspacesDir(repo), dir.Name())
		if why := whyKeep(ctx, repo, dir.Name(), root); why != "" {
			kept = append(kept, Kept{dir.Name(), why})
			continue
		}
		err = errors.Join(err, removeAll(root))
		removed++
	}
	_ = os.Remove(workspacesDir(repo)) // only once it is empty
	return removed, kept, err
}

func whyKeep(ctx context.Context, repo *git.Repo, id, root string) string {
	store := journal.Runs(repo.CommonDir)
	if store.Owned(id) || journal.Judgements(repo.CommonDir).Owned(id) {
		return "it is running"
	}
	entries, err := store.Read(id)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return ""
	} else if err != nil {
		return err.Error()
	}
	run := state.Fold(entries)
	if turn := run.Working(); turn != nil && turn.Role.Writes() {
		return "a turn's edits are in no snapshot yet; `loopgate resume` saves them"
	}
	space, err := gate.OpenWorkspace(ctx, repo, run.Config, root, agentsWorkspace)
	if err != nil {
		return err.Error()
	}
	unsaved, err := space.Unsaved(ctx, baselineProducts(run))
	if err != nil {
		return err.Error()
	} else if len(unsaved) > 0 {
		return space.Dir() + " has changes that are nowhere else: " + state.Some(unsaved)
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
