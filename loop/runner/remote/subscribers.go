package remote

import (
	"slices"
	"sync"
)

// subscribers are the other processes that watch the run.
type subscribers struct {
	mu      sync.Mutex
	entries int
	// recent is the end of the running turns' output, for a watcher who comes late.
	recent []message
	queues map[chan message]bool
	served sync.WaitGroup
}

// watcherQueue is how far a watcher may fall behind. Output takes only half of it, and the rest is dropped.
const watcherQueue = 4096

const recentOutputs = 100

func (s *subscribers) publish(m message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.Entry != nil {
		s.entries++
	} else {
		s.recent = append(s.recent[max(0, len(s.recent)+1-recentOutputs):], m)
	}
	for queue := range s.queues {
		switch {
		case m.Output != nil && len(queue) >= watcherQueue/2:
		case len(queue) < watcherQueue:
			queue <- m
		default: // it has stopped reading, and must not hold the run up
			close(queue)
			delete(s.queues, queue)
		}
	}
}

func (s *subscribers) endTurn(turn int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recent = slices.DeleteFunc(s.recent, func(m message) bool { return m.Turn == turn })
}

// subscribe returns nil once the run has been let go.
func (s *subscribers) subscribe() chan message {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queues == nil {
		return nil
	}
	queue := make(chan message, watcherQueue)
	queue <- message{Past: s.entries}
	for _, m := range s.recent {
		queue <- m
	}
	s.queues[queue] = true
	s.served.Add(1)
	return queue
}

func (s *subscribers) closeAll() {
	s.mu.Lock()
	for queue := range s.queues {
		close(queue)
	}
	s.queues = nil
	s.mu.Unlock()
	s.served.Wait()
}
