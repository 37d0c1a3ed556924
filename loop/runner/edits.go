package runner

import (
	"context"
	"errors"
	"fmt"
	"path"

	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/state"
)

// leaseForPerson takes the workspace in which a person may edit. It returns nil if the run has none, if no
// journal would keep what happens there, or if a turn has it.
func (r *Runner) leaseForPerson(ctx context.Context) (*agentsLease, error) {
	if r.run.Start == nil || r.run.Mode == state.ModeCheck || r.rehearsing {
		return nil, nil
	}
	lease, err := r.leaseAgents(ctx, workspace.FirstAgents)
	if errors.Is(err, workspace.ErrAllLeased) {
		return nil, nil
	}
	return lease, err
}

// lend sets that workspace to the lane's work, and leaves it to the person until the run needs it again.
func (r *Runner) lend(ctx context.Context, lane *state.Lane) error {
	if len(r.run.OpenTurns()) > 0 {
		return nil // it may hold a turn's edits that are in no snapshot yet
	}
	lease, err := r.leaseForPerson(ctx)
	if lease == nil {
		return err
	}
	defer lease.Release()
	return lease.Space.StartManualEdits(ctx, lane.Tree, r.run.Head)
}

// leavesRunToPerson reports whether the step may be followed by a wait of any length.
func (r *Runner) leavesRunToPerson(step loop.Step) bool {
	switch step := step.(type) {
	case loop.Ask:
		return !r.run.Unattended
	case loop.End:
		return step.Status != state.StatusPass
	case loop.Sleep:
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
func (r *Runner) reclaim(ctx context.Context, next loop.Task) (bool, error) {
	lease, err := r.leaseForPerson(ctx)
	defer lease.Release()
	if lease == nil || lease.Space.ManualEditsBase() == "" {
		return false, err
	}
	keeper := newLeftOutKeeper(r.run, r.Dir(), lease.Space)
	tree, leftOut, err := keeper.readLent(ctx)
	if err != nil {
		return false, err
	}
	if err := r.setAside(ctx, next.Lane, keeper, leftOut); err != nil {
		return false, err
	}
	edit, err := r.workspaceEdit(ctx, next.Lane, lease.Space.ManualEditsBase(), tree)
	if err != nil {
		return false, err
	}
	edited := len(edit.Files) > 0
	if edited {
		if err := r.recordFreezing(ctx, next.Lane, loop.TakeEdit(r.run, next, edit)); err != nil {
			return false, err
		}
	}
	return edited, lease.Space.EndManualEdits()
}

// setAside keeps copies of what the person wrote and no tree of the work may hold, and names it.
func (r *Runner) setAside(ctx context.Context, lane *state.Lane, keeper leftOutKeeper, written []state.LeftOut) error {
	folder := fmt.Sprintf("edit-%d", len(r.run.Frozen)+1)
	kept, err := keeper.keep(ctx, folder, written)
	if err != nil || len(kept) == 0 {
		return err
	}
	files := fileNames(kept[:min(len(kept), maxLeftOut)])
	return r.recordFreezing(ctx, lane, []state.Event{loop.SetAsideCopies(r.run, lane, files, path.Join(leftOutFolder, folder))})
}

// workspaceEdit lays what the person changed between two trees on the lane's work.
func (r *Runner) workspaceEdit(ctx context.Context, lane *state.Lane, lent, tree string) (edit loop.WorkspaceEdit, err error) {
	if tree == lent {
		return edit, nil
	}
	if edit.Whole, edit.Files, err = r.repo.Transplant(ctx, lent, tree, lane.Tree, func(string) bool { return true }); err != nil {
		return edit, err
	}
	if edit.Whole == lane.Tree {
		return loop.WorkspaceEdit{}, nil
	}
	allowed, err := r.enforce(ctx, loop.AuthorsLock(r.run, lane), lane.Tree, edit.Whole)
	if err != nil {
		return edit, err
	}
	edit.Allowed = &state.Moved{Why: state.MoveEdit, Tree: allowed.Tree, Files: allowed.Changed}
	return edit, r.keep(ctx, allowed.Tree, "The person's edit in the workspace")
}
