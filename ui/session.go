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
	// ReadFile returns a file of a tree, or nil if the tree has no such file.
	ReadFile(ctx context.Context, tree, path string) ([]byte, error)
	// Dir is the run's folder, to which the paths of logs are relative.
	Dir() string
}
