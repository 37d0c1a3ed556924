package remote

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net"
	"time"

	"loopgate/state"
)

// ErrNotRunning means that no process has the run open.
var ErrNotRunning = errors.New("is not running")

// NotRunning is that error for one run, with its hint.
func NotRunning(runID string) error {
	return state.Hinted("`loopgate status` shows where it stands", "run %s %w", runID, ErrNotRunning)
}

// Client reaches the owner of a run.
type Client struct {
	RunID, RunDir string
	// IsOwned reports whether any process has the run open.
	IsOwned func() bool
}

// call sends a message. An owner that has only just taken the run, or whose socket was removed, gets a moment to open one.
func (c Client) call(asked message) (net.Conn, error) {
	for deadline := time.Now().Add(5 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		conn, err := dialSocket(c.RunDir)
		owner := readContact(c.RunDir) // after dialling, since the owner writes it before it listens
		switch {
		case err == nil:
			asked.Key = owner.Key
			return conn, json.NewEncoder(conn).Encode(asked)
		case !c.IsOwned():
			return nil, NotRunning(c.RunID)
		case time.Now().After(deadline):
			return nil, state.Hinted("use the run's own screen, or end its process and resume it", "run %s cannot be reached: %w", c.RunID, err)
		}
		owner.askToReopen()
	}
}

func (c Client) ask(asked message) error {
	conn, err := c.call(asked)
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
func (c Client) Send(command state.Command) error {
	return c.ask(message{Command: &state.Wrapped{Command: command}})
}

// Stop interrupts the run, and waits until its owner has let go of it.
func (c Client) Stop(ctx context.Context) error {
	err := c.ask(message{Stop: true})
	for err == nil && c.IsOwned() {
		time.Sleep(5 * time.Millisecond)
		err = ctx.Err()
	}
	return err
}

// Watch shows the run to the watcher until its owner lets go or ctx is cancelled.
// The owner sends only what is new, so the rest comes from readJournal.
func (c Client) Watch(ctx context.Context, watch state.Watcher, readJournal func() ([]state.Entry, error)) error {
	shown := 0
	catchUp := func(count int) error {
		entries, err := readJournal()
		for ; shown < min(count, len(entries)); shown++ {
			watch.Event(entries[shown])
		}
		return err
	}
	conn, err := c.call(message{Watch: true})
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
