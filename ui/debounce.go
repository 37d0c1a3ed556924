package ui

import (
	"time"

	"loopgate/ui/action"
)

const (
	// armTime is the quiet that a new decision waits for before it takes a key.
	armTime = 300 * time.Millisecond
	// burstGap is shorter than anyone types: keys so close together were pasted.
	burstGap = 20 * time.Millisecond
	// repeatGap is longer than the gap between a held key's repeats.
	repeatGap = 120 * time.Millisecond
)

// keyDebounce lets through only a key that was pressed on purpose, at the decision that is showing.
// Such a key has quiet before it and after it. A paste and a held key have not.
type keyDebounce struct {
	tasks   *tasks
	armedAt time.Time
	// inputs counts keys and restarts, so that a waiting key can tell that something followed it.
	inputs  int
	lastKey string
	lastAt  time.Time
	// hasty and repeated describe the latest key.
	hasty, repeated bool
}

// armedMsg comes when the wait is over, so that the decision is drawn as ready.
type armedMsg struct{}

// quietMsg comes when a key has had the time in which another might have followed it.
type quietMsg struct {
	inputs int
	action action.Action
}

func (d *keyDebounce) armed() bool { return !time.Now().Before(d.armedAt) }

// restart starts the wait, for a decision that has just come into view.
func (d *keyDebounce) restart() {
	d.inputs++
	d.armedAt = time.Now().Add(armTime)
	d.tasks.after(armTime, armedMsg{})
}

// note must be told of every key, whatever it is for.
func (d *keyDebounce) note(key string) {
	gap := time.Since(d.lastAt)
	d.repeated = key == d.lastKey
	held := d.repeated && gap < repeatGap
	d.hasty = !d.armed() || gap < burstGap || held
	d.inputs++
	d.lastKey = key
	d.lastAt = time.Now()
	if !d.armed() {
		d.restart()
	}
}

// check returns what to do now about the latest key. If the key may be deliberate, a quietMsg follows.
func (d *keyDebounce) check(request action.Deliberate) action.Action {
	if request.OnlyIfRepeated && !d.repeated {
		return request.Action
	}
	if d.hasty {
		return action.Tell("That key came too soon to be an answer. Press it again.")
	}
	wait := burstGap
	if d.repeated { // a held key's first repeat comes late, so only the one after it gives it away
		wait = repeatGap
	}
	d.tasks.after(wait, quietMsg{d.inputs, request.Action})
	return nil
}

// resolve returns the key's action, unless something followed the key.
func (d *keyDebounce) resolve(msg quietMsg) action.Action {
	if msg.inputs != d.inputs {
		return nil
	}
	return msg.action
}
