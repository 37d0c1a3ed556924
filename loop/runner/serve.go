package runner

import (
	"bufio"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"loopgate/state"
)

// addressFile, in the run's folder, names the socket of the run's owner. The socket itself
// lies in a private folder under /tmp, because its path may be only about 100 bytes long.
const (
	addressFile  = "address"
	socketPrefix = "/tmp/loopgate-socket-"
)

// message is one line on the socket. A client sends one, with Watch, Stop or Command.
type message struct {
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

// audience is the other processes that watch the run.
type audience struct {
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

func (a *audience) tell(m message) {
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

func (a *audience) endTurn() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.recent = nil
}

// join returns nil once the run has been let go.
func (a *audience) join() chan message {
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

func (a *audience) dismiss() {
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
	address := filepath.Join(r.Dir(), addressFile)
	removeSocket(address) // a killed owner leaves its own
	dir, err := os.MkdirTemp(filepath.Dir(socketPrefix), filepath.Base(socketPrefix))
	if err != nil {
		return func() {}
	}
	socket := filepath.Join(dir, "socket")
	listener, err := net.Listen("unix", socket)
	if err != nil || os.Chmod(socket, 0o600) != nil || os.WriteFile(address, []byte(socket), 0o600) != nil {
		return func() { _ = os.RemoveAll(dir) }
	}
	r.audience.queues = map[chan message]bool{}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go r.attend(conn, stop)
		}
	}()
	return func() {
		_ = listener.Close()
		_, _ = os.Remove(address), os.RemoveAll(dir)
		r.audience.dismiss()
	}
}

func removeSocket(address string) {
	if socket, err := os.ReadFile(address); err == nil && strings.HasPrefix(string(socket), socketPrefix) {
		_ = os.Remove(string(socket))
		_ = os.Remove(filepath.Dir(string(socket)))
	}
	_ = os.Remove(address)
}

func (r *Runner) attend(conn net.Conn, stop func()) {
	defer conn.Close()
	var asked, reply message
	if json.NewDecoder(conn).Decode(&asked) != nil {
		return
	}
	switch {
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
	queue := r.audience.join()
	if queue == nil {
		return
	}
	defer r.audience.served.Done()
	buffer := bufio.NewWriter(conn)
	encoder := json.NewEncoder(buffer)
	for m := range queue {
		_ = conn.SetWriteDeadline(time.Now().Add(5 * time.Second))
		if encoder.Encode(m) != nil || len(queue) == 0 && buffer.Flush() != nil {
			return
		}
	}
}
