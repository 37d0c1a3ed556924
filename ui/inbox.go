package ui

import (
	"context"
	"slices"
	"sync"
	"time"

	"loopgate/state"
)

const (
	// batchTime is the least time between two batches, so that a flood costs few frames.
	batchTime = 33 * time.Millisecond
	// maxOutputs and maxOutputBytes bound what waits for the screen. The turn's log has it all.
	maxOutputs     = 2048
	maxOutputBytes = 1 << 20
)

// runUpdate is an event or a piece of output. With neither, it marks output that was dropped.
type runUpdate struct {
	entry  state.Entry
	output *state.Output
}

// updatesMsg is a batch from the inbox. last is set when no more will come.
type updatesMsg struct {
	updates []runUpdate
	last    bool
}

// inbox takes what the runner sends without ever making it wait.
type inbox struct {
	mutex   sync.Mutex
	updates []runUpdate
	// outputs and outputBytes measure the output among the updates.
	outputs, outputBytes int
	closed               bool
	ready                chan struct{}
	lastTaken            time.Time
}

func newInbox() *inbox { return &inbox{ready: make(chan struct{}, 1)} }

func (in *inbox) watcher() state.Watcher {
	return state.Watcher{Event: in.addEvent, Output: in.addOutput}
}

func (in *inbox) addEvent(entry state.Entry) {
	in.change(func() { in.updates = append(in.updates, runUpdate{entry: entry}) })
}

// addOutput drops all the output that waits once there is too much. Events are never dropped.
func (in *inbox) addOutput(_ int, output state.Output) {
	in.change(func() {
		if in.outputs >= maxOutputs || in.outputBytes >= maxOutputBytes {
			events := slices.DeleteFunc(in.updates, func(u runUpdate) bool { return u.entry.Event == nil })
			in.updates = slices.Concat(events, []runUpdate{{}})
			in.outputs, in.outputBytes = 0, 0
		}
		in.updates = append(in.updates, runUpdate{output: &output})
		in.outputs++
		in.outputBytes += len(output.Text)
	})
}

// close says that nothing more will come.
func (in *inbox) close() { in.change(func() { in.closed = true }) }

// change applies a change under the lock, and wakes take.
func (in *inbox) change(apply func()) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	apply()
	select {
	case in.ready <- struct{}{}:
	default:
	}
}

// take waits for updates. One goroutine at a time may call it.
func (in *inbox) take(ctx context.Context) updatesMsg {
	select {
	case <-in.ready:
		time.Sleep(batchTime - time.Since(in.lastTaken))
	case <-ctx.Done():
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	batch := updatesMsg{updates: in.updates, last: in.closed}
	in.updates = nil
	in.outputs, in.outputBytes = 0, 0
	in.lastTaken = time.Now()
	return batch
}
