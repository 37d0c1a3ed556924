package runner

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"loopgate/adapters/git"
	"loopgate/loop/report"
	"loopgate/state"
	"loopgate/state/journal"
)

// Status returns where a run stands.
func Status(repo *git.Repo, name string) (*state.Result, error) {
	store := journal.Runs(repo.CommonDir)
	id, err := store.Find(name)
	if err != nil {
		return nil, err
	}
	return standing(store, id)
}

// List returns where every run stands, newest first. A journal that cannot be read shows as its error.
func List(repo *git.Repo) ([]state.Result, error) {
	store := journal.Runs(repo.CommonDir)
	ids, err := store.IDs()
	results := make([]state.Result, len(ids))
	for i, id := range ids {
		result, err := standing(store, id)
		if err != nil {
			result = report.Unreadable(id, err)
		}
		results[i] = *result
	}
	return results, err
}

func standing(store journal.Store, id string) (*state.Result, error) {
	if result := store.LastResult(id); result != nil {
		return result, nil
	}
	// Asked first: a run that ends in between has its result in the journal by then.
	owned := store.Owned(id)
	entries, err := store.Read(id)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, state.Hinted("start it again", "run %s was cut off before it began", id)
	}
	run := state.Fold(entries)
	if run.Result != nil && run.Result.Status.Verdict() {
		return run.Result, nil
	}
	return report.Standing(run, owned && run.Result == nil), nil
}

// Clean removes the workspaces that hold nothing of their own, and returns how many.
// Those of a running run stay, and so do those of a turn that a crash left without its snapshot.
func Clean(repo *git.Repo) (removed int, kept []string, err error) {
	store := journal.Runs(repo.CommonDir)
	dirs, _ := os.ReadDir(workspacesDir(repo)) // there may be none
	for _, dir := range dirs {
		id := dir.Name()
		entries, readErr := store.Read(id)
		unknown := readErr != nil && !errors.Is(readErr, fs.ErrNotExist)
		busy := store.Owned(id) || journal.Judgements(repo.CommonDir).Owned(id)
		if turn := state.Fold(entries).Working(); unknown || busy || turn != nil && turn.Role.Writes() {
			kept = append(kept, id)
			continue
		}
		err = errors.Join(err, removeAll(filepath.Join(workspacesDir(repo), id)))
		removed++
	}
	_ = os.Remove(workspacesDir(repo)) // only once it is empty
	return removed, kept, err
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
