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

// subscribers is the other processes that watch the run.
type subscribers struct {
	mu      sync.Mutex
	entries int
	// recent is the end of the running turn's output, for a watcher who comes late.
	recent []message
	queues map[chan message]bool
	served sync.WaitGroup
}

// watcherQueue is how far a watcher may fall behind. Output takes only half of it, and the rest is dropped.
const watcherQueue = 4096

const recentOutputs = 100

func (a *subscribers) publish(m message) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if m.Entry != nil {
		a.entries++
	} else {
		a.recent = append(a.recent[max(0, len(a.recent)+1-recentOutputs):], m)
	}
	for queue := range a.queues {
		switch {
		case m.Output != nil && len(queue) >= watcherQueue/2:
		case len(queue) < watcherQueue:
			queue <- m
		default: // it has stopped reading, and must not hold the run up
			close(queue)
			delete(a.queues, queue)
		}
	}
}

func (a *subscribers) endTurn() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.recent = nil
}

// subscribe returns nil once the run has been let go.
func (a *subscribers) subscribe() chan message {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.queues == nil {
		return nil
	}
	queue := make(chan message, watcherQueue)
	queue <- message{Past: a.entries}
	for _, m := range a.recent {
		queue <- m
	}
	a.queues[queue] = true
	a.served.Add(1)
	return queue
}

func (a *subscribers) closeAll() {
	a.mu.Lock()
	for queue := range a.queues {
		close(queue)
	}
	a.queues = nil
	a.mu.Unlock()
	a.served.Wait()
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

// keepListening takes connections until ctx ends. At each knock it makes the socket again, if that has been removed.
func keepListening(ctx context.Context, runDir string, attend func(net.Conn)) {
	knocks := make(chan os.Signal, 1)
	signal.Notify(knocks, reopenSignal)
	defer signal.Stop(knocks)
	for ctx.Err() == nil {
		listener, err := openSocket(runDir)
		if err != nil {
			awaitReopenSignal(ctx, knocks)
			continue
		}
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				go attend(conn)
			}
		}()
		// A socket that has gone with its folder, in a move of the repository, can still be reached there.
		for inUse := true; inUse; {
			inUse = awaitReopenSignal(ctx, knocks) && (listener.intact() || !exists(runDir))
		}
		listener.remove()
	}
}

// awaitReopenSignal reports whether a knock came before ctx ended.
func awaitReopenSignal(ctx context.Context, knocks <-chan os.Signal) bool {
	select {
	case <-knocks:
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
		if encoder.Encode(m) != nil || len(queue) == 0 && buffer.Flush() != nil {
			return
		}
	}
}
