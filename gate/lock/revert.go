package lock

import (
	"context"
	"errors"
	"slices"

	"loopgate/adapters/git"
	"loopgate/gate/source"
	"loopgate/gate/usage"
	"loopgate/state"
)

// Reversal asks for the work with everything that checks it as it was in an earlier tree:
// the tests, their helpers and data, and the runner's settings.
type Reversal struct {
	Work, Earlier string
	// Kept lists the files that stay as the work has them.
	Kept []string
	// Recipes also reverts Makefiles and similar files, which also build the code.
	Recipes bool
}

// Revert returns that tree, and the files in which it differs from the work.
func (r Reversal) Revert(ctx context.Context, repo *git.Repo) (state.Reverted, error) {
	deltas, err := repo.Deltas(ctx, r.Earlier, r.Work)
	if err != nil {
		return state.Reverted{}, err
	}
	before, after := usage.In(repo, r.Earlier), usage.In(repo, r.Work)
	open := slices.DeleteFunc(slices.Clone(deltas), func(delta git.Delta) bool { return slices.Contains(r.Kept, delta.Path) })
	before.ReadAhead(ctx, open) // it passes over the added files, which that tree lacks
	after.ReadAhead(ctx, slices.DeleteFunc(open, func(delta git.Delta) bool { return delta.Status != state.Added }))
	var reverted state.Reverted
	edits := map[string]git.Entry{}
	for _, delta := range deltas {
		if slices.Contains(r.Kept, delta.Path) || IsConfiguration(delta.Path) {
			continue
		}
		uses := before
		if delta.Status == state.Added {
			uses = after
		}
		entry, err := r.entryFor(ctx, repo, delta, uses)
		if err != nil {
			return reverted, err
		}
		if entry != delta.New {
			edits[delta.Path] = entry
			reverted.Files = append(reverted.Files, delta.Path)
		}
	}
	reverted.Tree, err = repo.Edit(ctx, r.Work, edits)
	return reverted, errors.Join(err, before.Err(), after.Err())
}

func (r Reversal) entryFor(ctx context.Context, repo *git.Repo, delta git.Delta, uses *usage.Tree) (git.Entry, error) {
	switch {
	case delta.Status == state.Added && source.LanguageOf(delta.Path) == source.Rust:
		return delta.New, nil // the code may declare it as a module, and Rust lets it change no other test
	case source.IsTest(delta.Path), source.IsRunnerSetting(delta.Path), r.Recipes && source.IsTaskFile(delta.Path):
		return delta.Old, nil
	case isEditedPackageJSON(delta):
		return restoreScripts(ctx, repo, delta, []string{"test*"}, source.RunnerKeys...)
	case source.IsSharedSetting(delta.Path):
		return graftRunnerSettings(ctx, repo, delta.Path, delta.New, delta.Old)
	case uses.IsSupport(ctx, delta.Path):
		return delta.Old, nil
	case delta.Status == state.Modified:
		return graftInlineTests(ctx, repo, delta.Path, delta.New, delta.Old)
	}
	return delta.New, nil
}
