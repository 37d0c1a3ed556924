package runner

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"loopgate/adapters/git"
	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/loop/report"
	"loopgate/state"
	"loopgate/state/journal"
)

// Status returns where a run stands.
func Status(repo *git.Repo, name string) (*state.Result, error) {
	id, err := journal.Runs(repo.CommonDir).Find(name)
	if err != nil {
		return nil, err
	}
	return statusOf(repo, id)
}

// List returns where every run stands, newest first. A journal that cannot be read shows as its error.
func List(repo *git.Repo) ([]state.Result, error) {
	ids, err := journal.Runs(repo.CommonDir).IDs()
	results := make([]state.Result, len(ids))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, id := range ids {
		readers.Go(func() error {
			result, err := statusOf(repo, id)
			if err != nil {
				result = report.Unreadable(id, err)
			}
			results[i] = *result
			return nil
		})
	}
	return results, errors.Join(err, readers.Wait())
}

func statusOf(repo *git.Repo, id string) (result *state.Result, err error) {
	// Damage that no checksum covered must cost this run only, and not the list.
	defer func() {
		if cause := recover(); cause != nil {
			err = pointToWork(repo, id, fmt.Errorf("%w: %v", journal.ErrDamaged, cause))
		}
	}()
	store := journal.Runs(repo.CommonDir)
	if result := store.LastResult(id); result != nil {
		locatePackages(store.Dir(id), state.Entry{Event: result})
		return result, nil
	}
	// Asked first: a run that ends in between has its result in the journal by then.
	owned := store.Owned(id)
	entries, err := readRun(repo, id)
	if err != nil {
		return nil, err
	}
	run := state.Fold(entries)
	if run.Result != nil && run.Result.Status.Verdict() {
		return run.Result, nil
	}
	return report.Unfinished(run, owned && run.Result == nil), nil
}

// readRun returns a run's entries without taking it.
func readRun(repo *git.Repo, id string) ([]state.Entry, error) {
	store := journal.Runs(repo.CommonDir)
	entries, err := store.Read(id)
	locatePackages(store.Dir(id), entries...)
	return entries, pointToWork(repo, id, err)
}

// pointToWork gives the error of a damaged journal a hint that says where the run's work is. Other errors pass as they are.
func pointToWork(repo *git.Repo, id string, err error) error {
	if !errors.Is(err, journal.ErrDamaged) {
		return err
	}
	hint := "its commits are on its branch, and each turn's edits are in " + loop.RefPrefix(id) + "snapshots"
	if root, found := findWorkspaceRoot(repo, id); found {
		hint += ", with the latest in " + filepath.Join(root, workspace.FirstAgents)
	}
	hint += "; put back a sound journal in " + journal.Runs(repo.CommonDir).Dir(id) + ", or start a new run"
	return &state.HintError{Err: err, Hint: hint}
}
