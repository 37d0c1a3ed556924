package runner

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"loopgate/adapters/proc"
	"loopgate/loop"
	"loopgate/state"
)

// recover clears up after an owner that was killed: its processes first, since they may still be writing.
func (r *Runner) recover(ctx context.Context) error {
	if !r.crashed {
		return nil
	}
	proc.EndOwned(r.Dir())
	r.repo.RemoveRefLocks(loop.RefPrefix(r.id), "refs/heads/"+branchName(r.run.Request, r.id))
	return r.recoverTurn(ctx)
}

// receiptPath is where a turn's outcome waits between the agent's exit and the journal.
func (r *Runner) receiptPath(turn state.TurnStarted) string {
	return filepath.Join(r.Dir(), strings.TrimSuffix(turn.Log, ".jsonl")+".receipt.json")
}

// writeReceipt makes sure that a finished turn is not paid for again, should its snapshot be cut short.
func (r *Runner) writeReceipt(turn state.TurnStarted, ended *state.TurnEnded) {
	if receipt, err := json.Marshal(ended); err == nil {
		_ = os.WriteFile(r.receiptPath(turn), receipt, 0o600) // without it the turn is only taken again
	}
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
	ended := &state.TurnEnded{}
	receipt, err := os.ReadFile(r.receiptPath(turn.TurnStarted))
	if err != nil || json.Unmarshal(receipt, ended) != nil || turn.Role.Writes() && !r.agents.Holds() {
		ended = &state.TurnEnded{N: turn.N, Void: true, Usage: ended.Usage}
	}
	if err := r.harvestFor(turn.TurnStarted)(ctx, ended); err != nil {
		return err
	}
	return r.record(ended)
}
