package runner

import (
	"context"
	"slices"

	"loopgate/gate"
	"loopgate/loop"
	"loopgate/state"
)

// mayLend reports whether the run has an agents' workspace, and a journal that would keep what happens there.
func (r *Runner) mayLend() bool { return r.run.Start != nil && r.run.Judge == nil && !r.rebasing }

// lend leaves the agents' workspace to the person, who may edit there until the run needs it again.
func (r *Runner) lend(ctx context.Context) error {
	if !r.mayLend() || r.run.Working() != nil {
		return nil
	}
	if err := r.openWorkspaces(ctx); err != nil {
		return err
	}
	r.agentsAt = readiness{}
	return r.agents.Lend(ctx, r.run.Tree, r.run.Head)
}

// waitsForPerson reports whether the step may leave the run to a person for any length of time.
func (r *Runner) waitsForPerson(step loop.Step) bool {
	switch step := step.(type) {
	case loop.Ask:
		return !r.run.Unattended
	case loop.End:
		return step.Status != state.StatusPass
	case loop.Hold, loop.Sleep:
		return true
	}
	return false
}

// wouldLoseEdits reports whether the step overwrites the agents' workspace, or settles what the work is.
func wouldLoseEdits(step loop.Step) bool {
	switch step.(type) {
	case loop.Turn, loop.Commit, loop.End:
		return true
	}
	return false
}

// reclaim takes the workspace back before the step. It reports whether the person's edits have changed what comes next.
func (r *Runner) reclaim(ctx context.Context, next loop.Step) (bool, error) {
	if !r.mayLend() {
		return false, nil
	}
	if err := r.openWorkspaces(ctx); err != nil || r.agents.LentAt() == "" {
		return false, err
	}
	tree, leftOut, err := r.lentWorkspace(ctx)
	if err != nil {
		return false, err
	}
	if err := r.setAsideEdits(ctx, leftOut); err != nil {
		return false, err
	}
	edit, err := r.workspaceEdit(ctx, tree)
	if err != nil {
		return false, err
	}
	edited := len(edit.Files) > 0
	if edited {
		if err := r.recordFreezing(ctx, loop.TakeEdit(r.run, next, edit)); err != nil {
			return false, err
		}
	}
	return edited, r.agents.Reclaim()
}

// lentWorkspace returns the tree that the person has made of the workspace, and what they wrote there that it lacks.
func (r *Runner) lentWorkspace(ctx context.Context) (tree string, leftOut []state.LeftOut, err error) {
	lent := r.agents.LentAt()
	taken, err := r.agents.Snapshot(ctx, lent)
	if err != nil {
		return "", nil, err
	}
	var strays []state.LeftOut
	if tree = taken.Tree; tree != lent {
		if wiped, err := r.agents.Wiped(ctx, lent, tree); err != nil || wiped {
			return lent, nil, err
		}
		// Editors and trial runs leave files of their own.
		tidying := gate.Tidying{Base: lent, Claimed: []string{"**"}, Worktrees: taken.Worktrees}
		if tree, strays, err = tidying.Tidy(ctx, r.repo, tree); err != nil {
			return "", nil, err
		}
	}
	leftOut = slices.Concat(taken.LeftOut, r.editedCopies(ctx, taken.Tree), strays)
	for _, file := range taken.TooLarge {
		leftOut = append(leftOut, state.LeftOut{File: file, Why: state.OmitTooLarge})
	}
	return tree, slices.DeleteFunc(leftOut, func(left state.LeftOut) bool { return isByproduct(left) || r.hasCopyOf(left.File) }), nil
}

func (r *Runner) workspaceEdit(ctx context.Context, tree string) (edit loop.WorkspaceEdit, err error) {
	lent := r.agents.LentAt()
	if tree == lent {
		return edit, nil
	}
	if edit.Whole, edit.Files, err = gate.Transplant(ctx, r.repo, lent, tree, r.run.Tree, func(string) bool { return true }); err != nil {
		return edit, err
	}
	if edit.Whole == r.run.Tree {
		return loop.WorkspaceEdit{}, nil
	}
	var lock gate.Lock
	if r.run.Stage() != state.StageGate {
		lock = r.makersLock()
	}
	allowed, err := lock.Enforce(ctx, r.repo, r.run.Tree, edit.Whole)
	if err != nil {
		return edit, err
	}
	edit.Allowed = &state.Moved{Why: state.MoveEdit, Tree: allowed.Tree, Files: allowed.Changed}
	return edit, r.keep(ctx, allowed.Tree, "The person's edit in the workspace")
}
