// Package remote lets other processes of the user watch and steer a running run, over a socket in the run's folder.
package remote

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

// Server is the end that the run's owner holds. It must be told of every entry, from the journal's first.
type Server struct {
	subscribers subscribers
}

// Owner is what a client can make the run's owner do.
type Owner struct {
	Send func(command state.Command) error
	Stop func()
}

// Entry passes an entry on to those who watch.
func (s *Server) Entry(entry state.Entry) { s.subscribers.publish(message{Entry: &entry}) }

// Output passes on an item of a turn's stream.
func (s *Server) Output(turn int, item state.Output) {
	s.subscribers.publish(message{Turn: turn, Output: &item})
}

// EndTurn forgets a turn's recent output, which is in its log by now.
func (s *Server) EndTurn(turn int) { s.subscribers.endTurn(turn) }

// Serve takes connections until the returned function is called.
// Where no socket can be made the run goes on, and clients are told that it cannot be reached.
func (s *Server) Serve(runDir string, owner Owner) (end func()) {
	// A copy of the repository comes with the address of the original's owner.
	removeDeadSpare(runDir)
	_ = os.Remove(filepath.Join(runDir, addressFile))
	self := contact{PID: os.Getpid(), Key: rand.Text()}
	if self.write(runDir) != nil {
		return func() {}
	}
	s.subscribers.queues = map[chan message]bool{}
	ctx, cancel := context.WithCancel(context.Background())
	var listening sync.WaitGroup
	listening.Go(func() { keepListening(ctx, runDir, func(conn net.Conn) { s.handleConn(conn, self.Key, owner) }) })
	return func() {
		cancel()
		listening.Wait()
		_, _ = os.Remove(filepath.Join(runDir, addressFile)), os.Remove(filepath.Join(runDir, contactFile))
		s.subscribers.closeAll()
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

func (s *Server) handleConn(conn net.Conn, key string, owner Owner) {
	defer conn.Close()
	var asked, reply message
	if json.NewDecoder(conn).Decode(&asked) != nil {
		return
	}
	switch {
	case asked.Key != key:
		reply.Refused = &state.Errored{Text: "the run takes no message without its key", Hint: "use the loopgate that started the run, and try again"}
	case asked.Watch:
		s.stream(conn)
		return
	case asked.Stop:
		owner.Stop()
	case asked.Command != nil:
		if err := owner.Send(asked.Command.Command); err != nil {
			reply.Refused = &state.Errored{Text: err.Error(), Hint: state.HintOf(err)}
		}
	}
	_ = json.NewEncoder(conn).Encode(reply)
}

func (s *Server) stream(conn net.Conn) {
	queue := s.subscribers.subscribe()
	if queue == nil {
		return
	}
	defer s.subscribers.served.Done()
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
