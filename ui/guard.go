package ui

import "time"

const (
	// armTime is the quiet that a new prompt waits for before it takes a key.
	armTime = 300 * time.Millisecond
	// burstGap is shorter than anyone types: keys so close together were pasted.
	burstGap = 20 * time.Millisecond
	// repeatGap is longer than the gap between a held key's repeats.
	repeatGap = 120 * time.Millisecond
)

// guard lets through only a key that was pressed on purpose, at the prompt that is showing.
// Such a key has quiet before it and after it. A paste and a held key have not.
type guard struct {
	armedAt time.Time
	// presses counts keys and prompts, so that a waiting key can tell that something followed it.
	presses int
	lastKey string
	lastAt  time.Time
	// hasty and repeated describe the latest key.
	hasty, repeated bool
}

func (g *guard) armed() bool { return !time.Now().Before(g.armedAt) }

// disarm starts the wait, for a prompt that has just come into view.
func (g *guard) disarm(s *shell) {
	g.presses++
	g.armedAt = time.Now().Add(armTime)
	s.after(armTime, nil) // to draw it armed
}

// hear notes every key, whatever it is for.
func (g *guard) hear(s *shell, key string) {
	gap := time.Since(g.lastAt)
	g.repeated = key == g.lastKey
	g.hasty = !g.armed() || gap < burstGap || g.repeated && gap < repeatGap
	g.presses, g.lastKey, g.lastAt = g.presses+1, key, time.Now()
	if !g.armed() {
		g.disarm(s)
	}
}

// pass does what the latest key asks, if it proves to be deliberate.
func (g *guard) pass(s *shell, do func()) {
	if g.hasty {
		s.tell("That key came too soon to be an answer. Press it again.")
		return
	}
	// A held key's first repeat comes late, so only the one after it gives it away.
	mine, wait := g.presses, burstGap
	if g.repeated {
		wait = repeatGap
	}
	s.after(wait, func() {
		if g.presses == mine {
			do()
		}
	})
}
