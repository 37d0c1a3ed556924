package runner

import (
	"context"

	"loopgate/adapters/git"
	"loopgate/state"
	"loopgate/state/config"
)

// CheckedChange returns the working tree as a change to be judged. The configuration
// is the base's, so that a change cannot loosen its own judge.
func CheckedChange(ctx context.Context, repo *git.Repo, base string) (*state.CheckedChange, state.Config, error) {
	commit, err := repo.Base(ctx, base)
	if err != nil {
		return nil, state.Config{}, err
	}
	name := commit + ":" + config.File
	blobs, err := repo.Blobs(ctx, []string{name})
	if err != nil {
		return nil, state.Config{}, err
	}
	judge, err := config.LoadFrom(config.File+" on the base", blobs[name])
	if err != nil {
		return nil, judge, err
	}
	subject := &state.CheckedChange{Base: commit}
	if subject.Tree, err = judgedTree(ctx, repo, judge); err != nil {
		return nil, judge, err
	}
	subject.Files, err = repo.Changed(ctx, commit, subject.Tree)
	return subject, judge, err
}
