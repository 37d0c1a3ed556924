package runner

import (
	"cmp"
	"context"

	"loopgate/adapters/proc"
	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/state"
)

// recover clears up after an owner that was killed: its processes first, since they may still be writing.
func (r *Runner) recover(ctx context.Context) error {
	if r.crashed {
		proc.EndOwned(r.Dir())
		r.repo.RemoveRefLocks(loop.RefPrefix(r.id), "refs/heads/"+branchName(r.run.Request, r.id))
	}
	ctx = context.WithoutCancel(ctx)
	if err := r.endTamperWatch(ctx); err != nil {
		return err
	}
	// An owner that let go in good order may have left a turn open too, if the disk was full.
	for _, turn := range r.run.OpenTurns() {
		if err := r.recoverTurn(ctx, turn); err != nil {
			return err
		}
	}
	return nil
}

// recoverTurn closes a turn that was left open, and keeps its edits.
func (r *Runner) recoverTurn(ctx context.Context, turn *state.Turn) error {
	lease, err := r.leaseAgents(ctx, cmp.Or(turn.Workspace, workspace.FirstAgents))
	if err != nil {
		return err
	}
	defer lease.Release()
	ended := r.outcomeOf(turn.TurnStarted, lease.Space)
	if turn.Role.Writes() && !lease.Space.IsFilled() {
		ended = &state.TurnEnded{N: turn.N, Void: true, Lost: true, Usage: ended.Usage}
	}
	if err := r.snapshotOf(r.run.Lane(turn.SliceID), turn.TurnStarted, lease.Space).take(ctx, ended); err != nil {
		return err
	}
	return r.recordAs(state.Origin{Lane: turn.SliceID, Step: turn.Step}, ended)
}
