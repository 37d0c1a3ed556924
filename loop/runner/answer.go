package runner

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"loopgate/adapters/git"
	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/journal"
)

// answersPipe is a named pipe in the run's folder, by which another process reaches the run's owner.
const answersPipe = "answers"

// listen passes on the answers that arrive by the pipe, until the returned function is called.
func (r *Runner) listen() (stop func()) {
	path := filepath.Join(r.Dir(), answersPipe)
	_ = os.Remove(path) // a killed owner leaves its pipe
	if syscall.Mkfifo(path, 0o600) != nil {
		return func() {} // Answer explains itself where the file system has no pipes
	}
	// Holding the writing end too keeps the pipe open between senders.
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return func() {}
	}
	go func() {
		for decoder := json.NewDecoder(pipe); ; {
			var answer state.Answer
			if decoder.Decode(&answer) != nil {
				return
			}
			answer.Assumed = false
			_ = r.Send(answer) // the sender watches the journal
		}
	}()
	return func() {
		_ = os.Remove(path)
		_ = pipe.Close()
	}
}

// Answered says where an answer went.
type Answered struct {
	state.Answer
	Run string
	// Running is false when the run must be resumed.
	Running bool
}

// Answer answers a run's waiting decision.
func Answer(ctx context.Context, repo *git.Repo, name string, answer state.Answer) (Answered, error) {
	r, err := reopen(repo, name)
	running := errors.Is(err, journal.ErrOwned)
	if running {
		r, err = Replay(repo, name)
	} else if err == nil {
		defer r.journal.Close()
	}
	if err != nil {
		return Answered{}, err
	}
	if r.run.Waiting == nil {
		return Answered{}, state.Hinted("`loopgate status` shows where it stands", "run %s has no decision waiting", r.id)
	}
	answer.ID = r.run.Waiting.ID
	events, err := loop.Obey(r.run, answer)
	switch {
	case err != nil:
	case running:
		err = r.relay(ctx, answer)
	default:
		err = r.record(events...)
	}
	return Answered{answer, r.id, running}, err
}

// relay hands the answer to the run's owner, and waits until the journal shows it.
func (r *Runner) relay(ctx context.Context, answer state.Answer) error {
	const hint = "answer on the run's own screen, or quit that and try again"
	pipe, err := os.OpenFile(filepath.Join(r.Dir(), answersPipe), os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err == nil {
		err = errors.Join(json.NewEncoder(pipe).Encode(answer), pipe.Close())
	}
	if err != nil {
		return state.Hinted(hint, "run %s cannot be reached: %w", r.id, err)
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for poll := time.Tick(10 * time.Millisecond); ; {
		entries, err := r.store.Read(r.id)
		if err != nil {
			return err
		}
		if run := state.Fold(entries); run.Waiting == nil || run.Waiting.ID != answer.ID {
			if slices.ContainsFunc(run.Decisions, func(d *state.Decision) bool {
				return d.ID == answer.ID && d.Answer != nil && d.Answer.Option == answer.Option
			}) {
				return nil
			}
			return state.Hinted("`loopgate status` shows where it stands", "the decision was settled otherwise in the meantime")
		}
		select {
		case <-poll:
		case <-ctx.Done():
			return state.Hinted(hint, "run %s did not take the answer", r.id)
		}
	}
}
