package runner

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"loopgate/adapters/agent"
	"loopgate/gate/workspace"
	"loopgate/state"
)

// receiptRoom is the space that is set aside for a turn's outcome before the turn is paid for.
const receiptRoom = 512 << 10

// receipt keeps a turn's outcome from the agent's exit until the journal has it, through a full disk or a kill.
type receipt struct {
	file *os.File
	// spool holds the agent's own output until the outcome is written.
	spool string
}

func (r *Runner) receiptPaths(turn state.TurnStarted) (outcome, spool string) {
	stem := filepath.Join(r.Dir(), strings.TrimSuffix(turn.Log, ".jsonl"))
	return stem + ".receipt.json", stem + ".spool"
}

// reserveReceipt takes the space for a turn's outcome. Without it the turn does not begin.
func (r *Runner) reserveReceipt(turn state.TurnStarted) (*receipt, error) {
	path, spool := r.receiptPaths(turn)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	_ = os.Remove(spool) // the turn's start may have been torn from the journal
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	// Zeros would take no room on a disk that compresses.
	if _, err := io.CopyN(file, rand.NewChaCha8([32]byte{}), receiptRoom); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	return &receipt{file, spool}, nil
}

// write puts the outcome in the reserved space, and gives the rest back for the snapshot and the journal.
func (c *receipt) write(ended *state.TurnEnded) {
	outcome, err := json.Marshal(ended)
	if err != nil {
		return
	}
	if _, err = c.file.WriteAt(outcome, 0); err != nil {
		// A disk that copies on write needs the old blocks back first.
		_ = c.file.Truncate(0)
		_, err = c.file.WriteAt(outcome, 0)
	}
	if err == nil {
		_, _ = c.file.Truncate(int64(len(outcome))), os.Remove(c.spool) // a reader stops at the outcome's end
	}
}

func (c *receipt) close() { _ = c.file.Close() }

// outcomeOf returns what a turn that was left open came to: by its receipt, or else by the agent's own output. With neither it is void.
func (r *Runner) outcomeOf(turn state.TurnStarted, space *workspace.Workspace) *state.TurnEnded {
	path, spool := r.receiptPaths(turn)
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return &state.TurnEnded{N: turn.N, Void: true}
	}
	kept := &receipt{file, spool}
	defer kept.close()
	ended := &state.TurnEnded{}
	if json.NewDecoder(file).Decode(ended) != nil || ended.N != turn.N {
		ended = r.recall(turn, space.Dir(), spool)
	}
	kept.write(ended)
	return ended
}

func (r *Runner) recall(turn state.TurnStarted, dir, spool string) *state.TurnEnded {
	ended := &state.TurnEnded{N: turn.N, Void: true}
	worker, err := agent.Find(turn.Agent, r.run.Config, r.repo.Top)
	if err != nil {
		return ended
	}
	response, finished := agent.Recall(worker, agent.Request{TurnStarted: turn, Dir: dir, Spool: spool})
	ended.Usage = response.Usage
	if finished {
		ended.Void, ended.Reply = false, r.masked(response.Reply)
	}
	return ended
}
