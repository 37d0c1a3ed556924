// Package ui is the screen. It folds a run's events, draws the fold and sends
// commands. It holds no rule of the method.
package ui

import (
	"context"

	"loopgate/state"
)

// Session is a run as the screen sees it.
type Session interface {
	// Drive carries the run out and returns when it has ended, failed, or ctx is
	// cancelled. It first replays the journal to watch.Event. The watcher is
	// called from other goroutines, and must not block.
	Drive(ctx context.Context, watch state.Watcher) error
	// Send delivers a command and waits until the run has taken or refused it.
	Send(command state.Command) error
	// Changes returns the difference between two trees.
	Changes(ctx context.Context, from, to string) ([]state.FileChange, error)
	// Dir is the run's folder, to which the paths of logs are relative.
	Dir() string
}
