package agent

import (
	"bytes"
	"reflect"
	"sync"
	"time"

	"loopgate/state"
)

// replyWatch reads a command agent's stdout, and stops an agent that has replied and then neither speaks nor exits.
type replyWatch struct {
	mu     sync.Mutex
	finder objectFinder
	quiet  *time.Timer
	// lingered is set when the agent was stopped for that.
	lingered bool
}

// commandGrace is longer than lingerGrace, since no event says that the reply is the last word.
func commandGrace() time.Duration { return 2 * lingerGrace }

func watchForReply(stage state.Stage, stop func()) *replyWatch {
	w := &replyWatch{}
	w.quiet = time.AfterFunc(commandGrace(), func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.lingered = endsInReply(stage, w.finder); w.lingered {
			stop()
		}
	})
	return w
}

// endsInReply reports whether the output so far ends with an object that is surely the stage's reply.
// For the maker any object would do, so an empty reading is not enough.
func endsInReply(stage state.Stage, finder objectFinder) bool {
	finder.last = nil // the copy must not share the original's buffer
	object := finder.finish()
	reply, unreadable := readReply(stage, object)
	empty := reflect.DeepEqual(reply.Implement, &state.ImplementReply{})
	return object != "" && unreadable == "" && !empty && bytes.HasSuffix(bytes.TrimRight(finder.unread, jsonSpace+"`"), []byte(object))
}

func (w *replyWatch) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.quiet.Reset(commandGrace())
	return w.finder.Write(data)
}

func (w *replyWatch) finish() (object string, lingered bool) {
	w.quiet.Stop()
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.finder.finish(), w.lingered
}
