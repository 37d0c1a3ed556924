package runner

import (
	"context"

	"loopgate/adapters/git"
	"loopgate/gate"
	"loopgate/state"
)

// startingPoint makes the run's branch at the user's working state.
func (r *Runner) startingPoint(ctx context.Context, started state.Started) (*state.Prepared, error) {
	if judge := started.Judge; judge != nil {
		return &state.Prepared{Commit: judge.Base, Tree: r.repo.Resolve(ctx, judge.Base+"^{tree}")}, nil
	}
	start := &state.Prepared{Branch: branchName(started.Request, started.ID)}
	tree, err := WorkingTree(ctx, r.repo, started.Config)
	if err == nil {
		err = r.takeWorkingState(ctx, start, tree)
	}
	if err != nil {
		return nil, err
	}
	if err := r.repo.SetRef(ctx, "refs/heads/"+start.Branch, start.Commit); err != nil {
		return nil, state.Hinted("a branch named just loopgate is in the way, if there is one; rename it", "%w", err)
	}
	return start, nil
}

// takeWorkingState makes a start of the checkout's tree. Uncommitted changes become a commit of their own.
func (r *Runner) takeWorkingState(ctx context.Context, start *state.Prepared, tree string) (err error) {
	start.Origin, start.From = r.repo.Resolve(ctx, "HEAD^{commit}"), r.repo.Branch(ctx)
	start.Commit, start.Tree = start.Origin, tree
	committed := start.Origin
	if committed == "" {
		if committed, err = r.repo.EmptyTree(ctx); err != nil {
			return err
		}
	}
	switch start.Carried, err = r.repo.Changed(ctx, committed, tree); {
	case err != nil:
	case len(start.Carried) > 0:
		start.Commit, err = r.repo.Commit(ctx, tree, start.Origin, "Carry in uncommitted changes")
	case start.Origin == "":
		start.Commit, err = r.repo.Commit(ctx, tree, "", "Start the repository")
	}
	return err
}

// WorkingTree is the user's checkout as it is, without the files that the configuration only copies.
func WorkingTree(ctx context.Context, repo *git.Repo, config state.Config) (string, error) {
	copies, err := gate.Copies(repo.Top, config.Copy)
	if err != nil {
		return "", err
	}
	return repo.WorkingTree(ctx, git.Patterns(copies))
}
