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

// letter is an event or a piece of output. With neither, it marks output that was dropped.
type letter struct {
	entry  state.Entry
	output *state.Output
}

// inbox takes what the runner sends without ever making it wait.
type inbox struct {
	mutex          sync.Mutex
	letters        []letter
	outputs, bytes int
	closed         bool
	ready          chan struct{}
	lastTaken      time.Time
}

func newInbox() *inbox { return &inbox{ready: make(chan struct{}, 1)} }

func (in *inbox) watcher() state.Watcher {
	return state.Watcher{
		Event: func(entry state.Entry) { in.change(func() { in.letters = append(in.letters, letter{entry: entry}) }) },
		Output: func(_ int, item state.Output) {
			in.change(func() {
				if in.outputs >= maxOutputs || in.bytes >= maxOutputBytes {
					in.letters = append(slices.DeleteFunc(in.letters, func(l letter) bool { return l.entry.Event == nil }), letter{})
					in.outputs, in.bytes = 0, 0
				}
				in.letters = append(in.letters, letter{output: &item})
				in.outputs, in.bytes = in.outputs+1, in.bytes+len(item.Text)
			})
		},
	}
}

// close says that nothing more will come.
func (in *inbox) close() { in.change(func() { in.closed = true }) }

func (in *inbox) change(apply func()) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	apply()
	select {
	case in.ready <- struct{}{}:
	default:
	}
}

// take waits for letters. One goroutine at a time may call it.
func (in *inbox) take(ctx context.Context) (letters []letter, closed bool) {
	select {
	case <-in.ready:
		time.Sleep(batchTime - time.Since(in.lastTaken))
	case <-ctx.Done():
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	letters, in.letters, in.outputs, in.bytes, in.lastTaken = in.letters, nil, 0, 0, time.Now()
	return letters, in.closed
}
