package runner

import (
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
