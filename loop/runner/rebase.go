package runner

import (
	"context"
	"errors"

	"loopgate/adapters/git"
	"loopgate/loop"
	"loopgate/state"
)

// Deliverable opens a run whose result may be handed over. With accept, that includes one that still needs review.
// The caller must Drive it, after any Rebase.
func Deliverable(repo *git.Repo, name string, accept bool) (*Runner, error) {
	r, err := reopen(repo, name)
	if err != nil {
		return nil, err
	}
	if err := r.MayDeliver(accept); err != nil {
		return nil, errors.Join(err, r.letGo())
	}
	return r, nil
}

// MayDeliver says why the run's result may not be handed over, if it may not.
func (r *Runner) MayDeliver(accept bool) error {
	switch result, rebase := r.run.Result, r.run.Rebase; {
	case result == nil || !result.Status.Verdict():
		return state.Hinted("finish it with `loopgate resume "+r.id+"`", "run %s has no verdict yet", r.id)
	case result.Status == state.StatusFail:
		return state.Hinted("`loopgate resume "+r.id+"` goes on with it", "run %s is a FAIL, and is not delivered", r.id)
	case result.Branch == "":
		return state.Hinted("`loopgate status` shows its answer", "run %s changed nothing", r.id)
	case r.rebasing && rebase.Failed != "":
		return state.Hinted("the branch is as it was; merge it by hand and mend that, or start a new run",
			"your code has moved on, and the result no longer holds on it: %s", rebase.Failed)
	case result.Status == state.StatusNeedsReview && !accept:
		return state.Hinted("read `loopgate status`, then add --accept", "run %s needs review: %s", r.id, result.Reasons[0].Text)
	}
	return nil
}

// RebaseOnCheckout moves the result onto the user's working state, if that has changed since the run began.
func (r *Runner) RebaseOnCheckout(ctx context.Context) error {
	start := *r.run.Start
	tree, err := WorkingTree(ctx, r.repo, r.run.Config)
	if err != nil || tree == start.Tree && r.repo.Resolve(ctx, "HEAD") == start.Origin {
		return err
	}
	if r.repo.Contains(ctx, "HEAD", r.run.Head) {
		return ErrApplied
	}
	if err := r.takeWorkingState(ctx, &start, tree); err != nil {
		return err
	}
	return r.rebase(ctx, &start, r.run.Start.Commit)
}

// RebaseOnBranch moves the result, with whatever was carried in, onto the tip of the branch that it was started from.
func (r *Runner) RebaseOnBranch(ctx context.Context) error {
	start := *r.run.Start
	tip := r.repo.Resolve(ctx, "refs/heads/"+start.From)
	if upstream := r.repo.Resolve(ctx, start.From+"@{upstream}"); upstream != "" && r.repo.Contains(ctx, upstream, tip) {
		tip = upstream
	}
	if start.From == "" || start.Origin == "" || tip == "" || r.repo.Contains(ctx, r.run.Head, tip) || r.repo.Contains(ctx, tip, r.run.Head) {
		return nil
	}
	carried, err := r.repo.Replay(ctx, start.Origin, start.Commit, tip)
	if err != nil {
		return conflictHint(err, start.Branch)
	}
	start.Origin, start.Commit, start.Tree = tip, carried, r.repo.Resolve(ctx, carried+"^{tree}")
	if start.Carried, err = r.repo.Changed(ctx, tip, carried); err != nil {
		return err
	}
	return r.rebase(ctx, &start, r.run.Start.Commit)
}

// ErrApplied means that the code which the result would go onto has the change already.
var ErrApplied = errors.New("the change is there already")

func (r *Runner) rebase(ctx context.Context, start *state.Prepared, oldBase string) error {
	head, err := r.repo.Replay(ctx, oldBase, r.run.Head, start.Commit)
	if err != nil {
		return conflictHint(err, start.Branch)
	}
	if head == start.Commit {
		return ErrApplied
	}
	if err := r.mayMoveBranch(ctx, r.run.Head); err != nil {
		return err
	}
	tree := r.repo.Resolve(ctx, head+"^{tree}")
	// Both tips are kept, whichever of them the branch ends up on.
	for _, tip := range []string{r.run.Head, head} {
		if err := r.repo.SetRef(ctx, r.tipRef(tip), tip); err != nil {
			return err
		}
	}
	before := &state.Rebased{Start: *r.run.Start, Commit: r.run.Head, Tree: r.run.HeadTree}
	if earlier := r.run.Rebase; earlier != nil {
		before.Before = earlier.Before
	}
	r.rebasing = true
	return r.open(state.Opened{Unattended: true}, nil, &state.Rebased{Start: *start, Commit: head, Tree: tree, Before: before})
}

func (r *Runner) tipRef(commit string) string { return loop.RefPrefix(r.id) + "tips/" + commit }

// Push sends the run's branch. After a rebase it replaces a tip of the run's own, never anyone else's commit.
func (r *Runner) Push(ctx context.Context, remote string) error {
	branch := r.run.Start.Branch
	pushed := r.repo.Resolve(ctx, "refs/remotes/"+remote+"/"+branch)
	return r.repo.Push(ctx, remote, branch, r.repo.Resolve(ctx, r.tipRef(pushed)))
}

func conflictHint(err error, branch string) error {
	if _, ok := errors.AsType[*git.ConflictError](err); ok {
		return state.Hinted("resolve it yourself with `git merge "+branch+"`, or start a new run", "nothing was changed: %w", err)
	}
	return err
}

// Rebasing reports whether Drive has a rebased result to prove.
func (r *Runner) Rebasing() bool { return r.rebasing }

// Release lets go of a run that will not be driven.
func (r *Runner) Release() { _ = r.letGo() }

// Apply brings the result into the checkout: as its commits where the checkout is
// clean, and otherwise as changes to the files. It reports whether it made commits.
func (r *Runner) Apply(ctx context.Context) (committed bool, err error) {
	start := r.run.Start
	// A proof takes time, in which the user may have typed on.
	if tree, err := WorkingTree(ctx, r.repo, r.run.Config); err != nil || tree != start.Tree {
		return false, errors.Join(err, state.Hinted("apply it again", "nothing was changed: the checkout changed during the proof"))
	}
	if committed = len(start.Carried) == 0; committed {
		err = r.repo.FastForward(ctx, r.run.Head)
	} else {
		err = r.repo.ApplyToFiles(ctx, start.Tree, r.run.HeadTree)
	}
	if err != nil {
		return false, state.Hinted("move that out of the way, or use `git merge "+start.Branch+"`", "nothing was changed: %w", err)
	}
	return committed, nil
}
