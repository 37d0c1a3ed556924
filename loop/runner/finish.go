package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"loopgate/loop"
	"loopgate/loop/report"
	"loopgate/state"
	"loopgate/state/journal"
)

// commit runs to its end without taking commands, so that none can fall between the branch and the journal.
func (r *Runner) commit(ctx context.Context, lane *state.Lane, step loop.Commit) error {
	ctx = context.WithoutCancel(ctx)
	run := r.run
	ref := "refs/heads/" + run.Start.Branch
	if err := r.mayMoveBranch(ctx, run.Head, lane.Tree); err != nil {
		return err
	}
	commit := run.Head
	if lane.Tree != run.HeadTree {
		var err error
		// The message quotes the gate's command, which may set a password.
		if commit, err = r.repo.Commit(ctx, lane.Tree, run.Head, r.mask.String(step.Message)); err != nil {
			return err
		}
	}
	if err := r.repo.SetRef(ctx, ref, commit); err != nil {
		return err
	}
	return r.record(lane, &state.Committed{Slice: lane.Place, Commit: commit, Tree: lane.Tree, Open: step.Open, Accepted: step.Accepted})
}

// mayMoveBranch refuses once the user has made the run's branch their own. The run last left it at from, and is about to put the tree work on it.
func (r *Runner) mayMoveBranch(ctx context.Context, from, work string) error {
	branch := r.run.Start.Branch
	if checkout := r.repo.CheckedOut(ctx, branch); checkout != "" {
		return state.Hinted("switch that checkout to another branch, then try again or `loopgate resume`",
			"%s is checked out in %s, and moving it would change that under you", branch, checkout)
	}
	// A crash may have left the work's very commit on the branch; anything else there is the user's.
	tip := r.repo.Resolve(ctx, "refs/heads/"+branch)
	moved := tip != "" && tip != from
	if moved && r.repo.Resolve(ctx, tip+"^{tree}") != work {
		return state.Hinted("rename that branch, then try again or `loopgate resume`", "%s has commits that this run did not make", branch)
	}
	return nil
}

// end gives the verdict. The package is whole before the journal says that there is one.
func (r *Runner) end(ctx context.Context, lane *state.Lane, end loop.End) error {
	ctx = context.WithoutCancel(ctx)
	if err := r.recordFreezing(ctx, lane, end.Events); err != nil {
		return err
	}
	run := r.run
	if err := r.followRebase(ctx); err != nil {
		return err
	}
	result := report.Result(run, end.Status, end.Reasons)
	result.Hint, result.Package = cmp.Or(end.Hint, result.Hint), filepath.Join(r.Dir(), "package")
	if err := report.Write(ctx, r.repo, run, result, r.Dir(), r.mask); err != nil {
		return err
	}
	if run.Mode == state.ModeCheck {
		return errors.Join(r.record(nil, result), removeAll(r.workspaceRoot()))
	}
	if result.Branch == "" {
		if err := r.dropBranch(ctx); err != nil {
			return err
		}
	}
	return errors.Join(journal.Remember(r.repo.CommonDir, report.Lessons(run)), r.record(nil, result))
}

// followRebase moves the branch to the rebased work. An older loopgate journaled
// a rebase before it was proved, so a resumed run may have one to finish.
func (r *Runner) followRebase(ctx context.Context) error {
	rebase := r.run.Rebase
	if rebase == nil || rebase.Before == nil || rebase.Failed != "" || rebase.Commit != r.run.Head {
		return nil
	}
	if err := r.mayMoveBranch(ctx, rebase.Before.Commit, r.run.HeadTree); err != nil {
		return err
	}
	return r.repo.SetRef(ctx, "refs/heads/"+r.run.Start.Branch, r.run.Head)
}

// suspend leaves the run for `resume`: parked if a decision waits, else interrupted.
func (r *Runner) suspend(ctx context.Context) error {
	result := report.Unfinished(r.run, false)
	if r.run.Start != nil {
		result.ChangedFiles = r.repo.CountChanged(ctx, r.run.Start.Tree, r.run.Focus().Tree)
	}
	if r.run.Mode == state.ModeCheck {
		result.Hint = ""
		return errors.Join(r.record(nil, result), removeAll(r.workspaceRoot()))
	}
	return r.record(nil, result)
}

// abort journals an error. A run that has had no turn and no answer leaves nothing behind.
func (r *Runner) abort(ctx context.Context, cause error) error {
	hint := cmp.Or(state.HintOf(cause), fmt.Sprintf("mend that, then `loopgate resume %s`", r.id))
	fresh := len(r.run.Turns)+len(r.run.Decisions) == 0 && !r.Detached.Load()
	if fresh && state.HintOf(cause) == "" {
		hint = "mend that, and run it again"
	}
	if strings.Contains(strings.ToLower(cause.Error()), syscall.ENOSPC.Error()) {
		hint = "free some disk space, then `loopgate resume`"
		if fresh {
			hint = "free some disk space, and run it again"
		}
	}
	_ = r.record(nil, &state.Errored{Text: cause.Error(), Hint: hint}) // the journal itself may be what failed
	if fresh {
		_ = errors.Join(r.dropBranch(ctx), r.repo.DeleteRefs(ctx, loop.RefPrefix(r.id)), removeAll(r.workspaceRoot()), os.RemoveAll(r.Dir()))
	}
	return &state.HintError{Err: cause, Hint: hint}
}

// dropBranch removes the run's branch while it holds nothing but the start.
func (r *Runner) dropBranch(ctx context.Context) error {
	name := branchName(r.run.Request, r.id)
	tip := r.repo.Resolve(ctx, "refs/heads/"+name)
	hasWork := r.run.Start != nil && tip != r.run.Start.Commit
	if r.run.Mode == state.ModeCheck || hasWork || r.repo.CheckedOut(ctx, name) != "" {
		return nil
	}
	return r.repo.DeleteRefs(ctx, "refs/heads/"+name)
}
