package runner

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"time"

	"loopgate/state"
)

// message is one line on the socket. A client sends one, with the owner's Key, and Watch, Stop or Command.
type message struct {
	Key     string         `json:"key,omitempty"`
	Watch   bool           `json:"watch,omitempty"`
	Stop    bool           `json:"stop,omitempty"`
	Command *state.Wrapped `json:"command,omitempty"`

	// Refused answers a command that was not taken.
	Refused *state.Errored `json:"refused,omitempty"`
	// A watcher is first told how many entries to read from the journal, and then gets each new Entry and Output.
	Past   int           `json:"past,omitempty"`
	Entry  *state.Entry  `json:"entry,omitempty"`
	Turn   int           `json:"turn,omitempty"`
	Output *state.Output `json:"output,omitempty"`
}

// serve lets other processes of this user watch and steer the run, until the returned function is called.
// Where no socket can be made the run goes on, and they are told that it cannot be reached.
func (r *Runner) serve(stop func()) (end func()) {
	// A copy of the repository comes with the address of the original's owner.
	removeDeadSpare(r.Dir())
	_ = os.Remove(filepath.Join(r.Dir(), addressFile))
	self := contact{PID: os.Getpid(), Key: rand.Text()}
	if self.write(r.Dir()) != nil {
		return func() {}
	}
	r.subscribers.queues = map[chan message]bool{}
	ctx, cancel := context.WithCancel(context.Background())
	var listening sync.WaitGroup
	listening.Go(func() { keepListening(ctx, r.Dir(), func(conn net.Conn) { r.handleConn(conn, self.Key, stop) }) })
	return func() {
		cancel()
		listening.Wait()
		_, _ = os.Remove(filepath.Join(r.Dir(), addressFile)), os.Remove(filepath.Join(r.Dir(), contactFile))
		r.subscribers.closeAll()
	}
}

// keepListening takes connections until ctx ends. At each reopenSignal it makes the socket again, if that has been removed.
func keepListening(ctx context.Context, runDir string, handle func(net.Conn)) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, reopenSignal)
	defer signal.Stop(signals)
	for ctx.Err() == nil {
		listener, err := openSocket(runDir)
		if err != nil {
			awaitReopenSignal(ctx, signals)
			continue
		}
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				go handle(conn)
			}
		}()
		// A socket that has gone with its folder, in a move of the repository, can still be reached there.
		for inUse := true; inUse; {
			inUse = awaitReopenSignal(ctx, signals) && (listener.intact() || !exists(runDir))
		}
		listener.remove()
	}
}

// awaitReopenSignal reports whether one came before ctx ended.
func awaitReopenSignal(ctx context.Context, signals <-chan os.Signal) bool {
	select {
	case <-signals:
		return true
	case <-ctx.Done():
		return false
	}
}

func (r *Runner) handleConn(conn net.Conn, key string, stop func()) {
	defer conn.Close()
	var asked, reply message
	if json.NewDecoder(conn).Decode(&asked) != nil {
		return
	}
	switch {
	case asked.Key != key:
		reply.Refused = &state.Errored{Text: "the run takes no message without its key", Hint: "use the loopgate that started the run, and try again"}
	case asked.Watch:
		r.stream(conn)
		return
	case asked.Stop:
		stop()
	case asked.Command != nil:
		if err := r.Send(asked.Command.Command); err != nil {
			reply.Refused = &state.Errored{Text: err.Error(), Hint: state.HintOf(err)}
		}
	}
	_ = json.NewEncoder(conn).Encode(reply)
}

func (r *Runner) stream(conn net.Conn) {
	queue := r.subscribers.subscribe()
	if queue == nil {
		return
	}
	defer r.subscribers.served.Done()
	buffer := bufio.NewWriter(conn)
	encoder := json.NewEncoder(buffer)
	for m := range queue {
		_ = conn.SetWriteDeadline(time.Now().Add(5 * time.Second))
		if encoder.Encode(m) != nil {
			return
		}
		if len(queue) == 0 && buffer.Flush() != nil {
			return
		}
	}
}
