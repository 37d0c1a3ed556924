package runner

import (
	"context"

	"loopgate/adapters/git"
	"loopgate/gate/leak"
	"loopgate/state"
)

// startingPoint makes the run's branch at the user's working state.
func (r *Runner) startingPoint(ctx context.Context, started state.Started) (*state.Prepared, error) {
	if started.Mode == state.ModeCheck {
		base := started.Change.Base
		return &state.Prepared{Commit: base, Tree: r.repo.Resolve(ctx, base+"^{tree}")}, nil
	}
	start := &state.Prepared{Branch: branchName(started.Request, started.ID)}
	if err := r.takeWorkingState(ctx, start, started.Config); err != nil {
		return nil, err
	}
	if err := r.carryIn(ctx, start); err != nil {
		return nil, err
	}
	if err := r.repo.SetRef(ctx, "refs/heads/"+start.Branch, start.Commit); err != nil {
		return nil, state.Hinted("a branch named just loopgate is in the way, if there is one; rename it", "%w", err)
	}
	return start, nil
}

// takeWorkingState fills in where the checkout stands: its commit, its branch and its tree.
func (r *Runner) takeWorkingState(ctx context.Context, start *state.Prepared, config state.Config) (err error) {
	start.Origin, start.From = r.repo.Resolve(ctx, "HEAD^{commit}"), r.repo.Branch(ctx)
	start.Tree, start.Withheld, err = workingTree(ctx, r.repo, config)
	return err
}

// carryIn gives a start its commit. What its tree has beyond its origin becomes a commit of its own.
func (r *Runner) carryIn(ctx context.Context, start *state.Prepared) error {
	committed, err := r.repo.TreeOf(ctx, start.Origin)
	if err != nil {
		return err
	}
	start.Commit = start.Origin
	start.Carried, err = r.repo.Changed(ctx, committed, start.Tree)
	switch {
	case err != nil:
	case len(start.Carried) > 0:
		start.Commit, err = r.repo.Commit(ctx, start.Tree, start.Origin, "Carry in uncommitted changes")
	case start.Origin == "":
		start.Commit, err = r.repo.Commit(ctx, start.Tree, "", "Start the repository")
	}
	return err
}

// WorkingTree is the user's checkout as it is, without the files that the
// configuration only copies, and without the uncommitted changes that hold a secret.
func WorkingTree(ctx context.Context, repo *git.Repo, config state.Config) (string, error) {
	tree, _, err := workingTree(ctx, repo, config)
	return tree, err
}

func workingTree(ctx context.Context, repo *git.Repo, config state.Config) (tree string, withheld []string, err error) {
	private, err := leak.FindPrivate(ctx, repo, config)
	if err != nil {
		return "", nil, err
	}
	tree, err = repo.WorkingTree(ctx, git.Patterns(private.Copies), private.Withheld...)
	return tree, private.Withheld, err
}

// judgedTree keeps the files that hold a secret. Nothing commits this tree, and the audit must see them.
func judgedTree(ctx context.Context, repo *git.Repo, config state.Config) (string, error) {
	copies, err := leak.FilesToCopy(repo.Top, config.Copy)
	if err != nil {
		return "", err
	}
	return repo.WorkingTree(ctx, git.Patterns(copies))
}
