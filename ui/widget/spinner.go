package widget

import (
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"loopgate/ui/paint"
)

// spinnerFrames is how many frames paint has, each with an ASCII form.
const spinnerFrames = 8

// Spinner is Bubbles' spinner at a pace that its owner sets frame by frame, so that it can slow down or stop.
type Spinner struct{ model spinner.Model }

// NewSpinner returns a spinner that stands still.
func NewSpinner() Spinner {
	frames := make([]string, spinnerFrames)
	for i := range frames {
		frames[i] = paint.Spinner(i)
	}
	return Spinner{spinner.New(spinner.WithSpinner(spinner.Spinner{Frames: frames}))}
}

// Restart returns a tick that is due now. Advancing by it makes all earlier ticks stale.
func (s *Spinner) Restart() spinner.TickMsg { return s.model.Tick().(spinner.TickMsg) }

// Advance shows the next frame, and returns the command that ticks again after the delay. For a stale tick it returns nil.
func (s *Spinner) Advance(tick spinner.TickMsg, delay time.Duration) (next tea.Cmd) {
	s.model.Spinner.FPS = delay
	s.model, next = s.model.Update(tick)
	return next
}

// Frame returns the present glyph.
func (s *Spinner) Frame() string { return s.model.View() }
