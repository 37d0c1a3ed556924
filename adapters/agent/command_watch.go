package agent

import (
	"sync"
	"time"

	"loopgate/adapters/agent/reply"

	"loopgate/state"
)

// replyWatch reads a command agent's stdout, and stops an agent that has replied and then neither prints more nor exits.
type replyWatch struct {
	mu     sync.Mutex
	finder reply.Finder
	quiet  *time.Timer
	// stopped is set when the agent was stopped for that.
	stopped bool
}

// commandGrace is longer than exitGrace, since no event says that the reply is final.
func commandGrace() time.Duration { return 2 * exitGrace }

func watchForReply(stage state.Stage, stop func()) *replyWatch {
	w := &replyWatch{}
	w.quiet = time.AfterFunc(commandGrace(), func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.stopped = w.finder.EndsInReply(stage)
		if w.stopped {
			stop()
		}
	})
	return w
}

func (w *replyWatch) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.quiet.Reset(commandGrace())
	return w.finder.Write(data)
}

func (w *replyWatch) finish() (object string, stopped bool) {
	w.quiet.Stop()
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.finder.Last(), w.stopped
}
