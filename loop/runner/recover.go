package runner

import (
	"context"

	"loopgate/adapters/proc"
	"loopgate/loop"
	"loopgate/state"
)

// recover clears up after an owner that was killed: its processes first, since they may still be writing.
func (r *Runner) recover(ctx context.Context) error {
	if r.crashed {
		proc.EndOwned(r.Dir())
		r.repo.RemoveRefLocks(loop.RefPrefix(r.id), "refs/heads/"+branchName(r.run.Request, r.id))
	}
	if err := r.endVigil(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	// An owner that let go in good order may have left a turn open too, if the disk was full.
	return r.recoverTurn(context.WithoutCancel(ctx))
}

// recoverTurn closes a turn that was left open, and keeps its edits.
func (r *Runner) recoverTurn(ctx context.Context) error {
	turn := r.run.Working()
	if turn == nil {
		return nil
	}
	if err := r.openWorkspaces(ctx); err != nil {
		return err
	}
	ended := r.outcomeOf(turn.TurnStarted)
	if turn.Role.Writes() && !r.agents.Holds() {
		ended = &state.TurnEnded{N: turn.N, Void: true, Lost: true, Usage: ended.Usage}
	}
	if err := r.snapshotTurn(turn.TurnStarted)(ctx, ended); err != nil {
		return err
	}
	return r.record(ended)
}
