package ui

import (
	"slices"
	"time"

	"loopgate/state"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
)

const (
	toastTime    = 4 * time.Second
	maxToastRows = 3
)

// toast is a message that takes the place of the hints until the next key.
type toast struct {
	line  paint.Line
	since time.Time
}

// tell shows a passing message.
func (s *shell) tell(message string) {
	since := time.Now()
	s.toast = toast{paint.Warn(message), since}
	s.after(toastTime, func() {
		if s.toast.since.Equal(since) {
			s.toast = toast{}
		}
	})
}

// complain shows an error until the next key.
func (s *shell) complain(err error) { s.toast = toast{line: complaint(err)} }

func complaint(err error) paint.Line {
	return paint.Dotted(paint.Bad("✗ "+err.Error()), paint.Plain(state.HintOf(err)))
}

func hint(action keys.Action, label string) keys.Hint { return keys.Hint{Action: action, Label: label} }

// footer is a chip, then a message or as many whole hints as fit. The last ones, pinned, never give way.
func (s *shell) footer(chip paint.Line, hints []keys.Hint, pinned ...keys.Hint) []paint.Line {
	lead := paint.Cat(chip, paint.Space(1))
	if !s.toast.line.Empty() {
		rows := paint.Hang(lead, s.toast.line, s.width)
		return paint.Block(rows, s.width, min(len(rows), maxToastRows))
	}
	for ; ; hints = hints[:len(hints)-1] {
		if line := paint.Cat(lead, s.hintLine(slices.Concat(hints, pinned))); line.Width() < s.width || len(hints) == 0 {
			return []paint.Line{line.Fit(s.width)}
		}
	}
}

func (s *shell) hintLine(hints []keys.Hint) paint.Line {
	parts := make([]paint.Line, len(hints))
	for i, h := range hints {
		parts[i] = paint.Cat(paint.Accent(s.keyName(h.Action)).Bold(), paint.Muted(" "+h.Label))
	}
	return paint.Join(paint.Space(2), parts...)
}

// keyName is an action's key. The first of a family of actions stands for them all.
func (s *shell) keyName(action keys.Action) string {
	switch action {
	case keys.Stages[0]:
		return s.keys.Key(action) + "-" + s.keys.Key(keys.Stages[len(keys.Stages)-1])
	case keys.Down:
		return s.keys.Key(keys.Down) + "/" + s.keys.Key(keys.Up)
	case keys.NextHunk:
		return s.keys.Key(keys.PrevHunk) + s.keys.Key(keys.NextHunk)
	}
	return s.keys.Key(action)
}
