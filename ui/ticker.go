package ui

import (
	"time"

	"charm.land/bubbles/v2/spinner"

	"loopgate/ui/pane"
	"loopgate/ui/widget"
)

const (
	// fastTick is the pace for fastFor after the run last sent something.
	fastTick = 120 * time.Millisecond
	fastFor  = 3 * time.Second
	// quietTick is the pace once the step is quiet.
	quietTick = 5 * time.Second
)

// ticker keeps the spinner and the clocks going. It slows down as a step stays quiet, so that a long wait
// costs almost nothing, and stops while nothing on the screen moves.
type ticker struct {
	tasks   *tasks
	spinner widget.Spinner
	// fast is set while the next tick is at most fastTick away.
	fast bool
}

// wake goes back to the fast pace, because the run has sent something.
func (t *ticker) wake(c pane.Context) {
	if !t.fast {
		t.tick(c, t.spinner.Restart())
	}
}

func (t *ticker) tick(c pane.Context, msg spinner.TickMsg) {
	countingDown := !c.Ended && c.Lane.Sleep != nil
	if !c.Busy() && !countingDown {
		t.fast = false
		return
	}
	fast := c.Busy() && time.Since(c.LastHeard) < fastFor
	delay := fastTick
	if !fast {
		delay = slowTick(c)
	}
	if next := t.spinner.Advance(msg, delay); next != nil {
		t.fast = fast
		t.tasks.background(next)
	}
}

// slowTick is the time until a clock on the screen next changes.
func slowTick(c pane.Context) time.Duration {
	silence := time.Since(c.LastHeard)
	countdownShowsSeconds := c.Lane.Sleep != nil && time.Until(c.Lane.Sleep.Until) < time.Hour
	switch {
	case countdownShowsSeconds:
		return time.Second
	case silence >= pane.QuietAfter:
		return quietTick - silence%quietTick
	default:
		return time.Second - c.Elapsed()%time.Second
	}
}
