// Package pane holds the parts of a screen: the header, the stage bar, the body with its views, the decision and the footer.
// A pane is told how the run stands through a Context, keeps only its own state, and answers a key with an action.
// It does no I/O and sets no timer.
package pane

import (
	"time"

	"loopgate/state"
	"loopgate/ui/keys"
)

const (
	// QuietAfter is how long a step may say nothing before the screen calls it quiet.
	QuietAfter = 10 * time.Second
	// roomyHeight is the least height of a terminal that has rows to spare.
	roomyHeight = 30
)

// Context is what panes know of the run and the terminal. They only read it.
type Context struct {
	Run *state.Run
	// Lane is the lane to show.
	Lane *state.Lane
	// Version changes whenever the run does, so that a pane can tell when what it made is stale.
	Version int
	// Ended is set once the run takes no more commands.
	Ended bool
	// LastHeard is when the run last sent anything.
	LastHeard time.Time

	Keys          keys.Map
	Width, Height int
	// Spinner is the present glyph for work under way.
	Spinner string
}

// Busy reports whether the run's clock is running.
func (c Context) Busy() bool { return !c.Ended && c.Run.Ticking() }

// Elapsed is the run's time up to this moment.
func (c Context) Elapsed() time.Duration {
	if c.Busy() {
		return c.Run.Elapsed + max(time.Since(c.Run.LastAt), 0)
	}
	return c.Run.Elapsed
}

// Waiting returns the decision that the person can answer, or nil.
func (c Context) Waiting() *state.Decision {
	if c.Ended {
		return nil
	}
	return c.Lane.Waiting
}

// Working returns the turn that is under way, or nil.
func (c Context) Working() *state.Turn {
	if c.Ended {
		return nil
	}
	return c.Lane.Working()
}

func (c Context) makerIsWorking() bool {
	turn := c.Working()
	return turn != nil && turn.Role == state.Maker
}

// isLive reports whether the run is at work in a stage.
func (c Context) isLive(stage state.Stage) bool { return stage == c.Lane.Stage() && !c.Ended }
