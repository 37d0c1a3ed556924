package runner

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net"
	"time"

	"loopgate/adapters/git"
	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/journal"
)

// Remote is a run that another process has open.
type Remote struct {
	id    string
	repo  *git.Repo
	store journal.Store
}

// ErrNotRunning means that no process has the run open.
var ErrNotRunning = errors.New("is not running")

// Reach finds a running run.
func Reach(repo *git.Repo, name string) (*Remote, error) {
	store := journal.Runs(repo.CommonDir)
	id, err := store.Find(name)
	if err == nil && !store.Owned(id) {
		err = state.Hinted("`loopgate status` shows where it stands", "run %s %w", id, ErrNotRunning)
	}
	return &Remote{id, repo, store}, err
}

// ID is the run's.
func (r *Remote) ID() string { return r.id }

// Dir is the run's folder.
func (r *Remote) Dir() string { return r.store.Dir(r.id) }

// Changes returns the difference between two trees.
func (r *Remote) Changes(ctx context.Context, from, to string) ([]state.FileChange, error) {
	return r.repo.Changes(ctx, from, to)
}

// call sends a message. An owner that has only just taken the run, or whose socket was removed, gets a moment to open one.
func (r *Remote) call(asked message) (net.Conn, error) {
	for deadline := time.Now().Add(5 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		conn, err := dialSocket(r.Dir())
		owner := readContact(r.Dir()) // after dialling, since the owner writes it before it listens
		switch {
		case err == nil:
			asked.Key = owner.Key
			return conn, json.NewEncoder(conn).Encode(asked)
		case !r.store.Owned(r.id):
			return nil, state.Hinted("`loopgate status` shows where it stands", "run %s %w", r.id, ErrNotRunning)
		case time.Now().After(deadline):
			return nil, state.Hinted("use the run's own screen, or end its process and resume it", "run %s cannot be reached: %w", r.id, err)
		}
		owner.askToReopen()
	}
}

func (r *Remote) ask(asked message) error {
	conn, err := r.call(asked)
	if err != nil {
		return err
	}
	defer conn.Close()
	var reply message
	// The owner may end before its reply is out; the journal then tells how things went.
	if json.NewDecoder(conn).Decode(&reply) != nil || reply.Refused == nil {
		return nil
	}
	return state.Hinted(reply.Refused.Hint, "%s", reply.Refused.Text)
}

// Send delivers a command and waits until the run has taken or refused it.
func (r *Remote) Send(command state.Command) error {
	return r.ask(message{Command: &state.Wrapped{Command: command}})
}

// Stop interrupts the run, and waits until its owner has let go of it.
func (r *Remote) Stop(ctx context.Context) error {
	err := r.ask(message{Stop: true})
	for err == nil && r.store.Owned(r.id) {
		time.Sleep(5 * time.Millisecond)
		err = ctx.Err()
	}
	return err
}

// Drive shows the run to the watcher until it ends or ctx is cancelled. The run goes on regardless.
func (r *Remote) Drive(ctx context.Context, watch state.Watcher) error {
	shown := 0
	catchUp := func(count int) error {
		entries, err := readRun(r.repo, r.id)
		for ; shown < min(count, len(entries)); shown++ {
			watch.Event(entries[shown])
		}
		return err
	}
	conn, err := r.call(message{Watch: true})
	if errors.Is(err, ErrNotRunning) {
		return catchUp(math.MaxInt)
	} else if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	for decoder := json.NewDecoder(conn); err == nil; {
		switch m := new(message); {
		case decoder.Decode(m) != nil:
			return catchUp(math.MaxInt)
		case m.Refused != nil:
			return state.Hinted(m.Refused.Hint, "%s", m.Refused.Text)
		case m.Entry != nil:
			shown++
			watch.Event(*m.Entry)
		case m.Output == nil:
			err = catchUp(m.Past)
		case watch.Output != nil:
			watch.Output(m.Turn, *m.Output)
		}
	}
	return err
}

// Answered says where an answer went.
type Answered struct {
	state.Answer
	Run string
	// Running is false when the run must be resumed.
	Running bool
}

// Answer answers a run's waiting decision, through its owner if it has one.
func Answer(repo *git.Repo, name string, answer state.Answer) (Answered, error) {
	r, err := reopen(repo, name)
	running := errors.Is(err, journal.ErrOwned)
	if running {
		r, err = Replay(repo, name)
	} else if err == nil {
		defer r.Release()
	}
	if err != nil {
		return Answered{}, err
	}
	waiting := r.run.Focus().Waiting
	if waiting == nil {
		return Answered{}, state.Hinted("`loopgate status` shows where it stands", "run %s has no decision waiting", r.id)
	}
	answer.ID = waiting.ID
	answered := Answered{answer, r.id, running}
	if running {
		return answered, (&Remote{r.id, repo, r.store}).Send(answer)
	}
	lane, events, err := loop.Obey(r.run, answer)
	if err != nil {
		return answered, err
	}
	return answered, r.record(lane, events...)
}
