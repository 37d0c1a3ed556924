package ui

import (
	"strings"
	"testing"
	"time"

	"loopgate/state"
	"loopgate/state/journal"
)

// slow is a session that takes a while over each command.
type slow struct{ *recorder }

func (s slow) Send(command state.Command) error {
	time.Sleep(2 * time.Second)
	return s.recorder.Send(command)
}

func TestOneProgramShowsRunsInTurn(t *testing.T) {
	play(t, func(t *testing.T) {
		b := newBench(t, "", Options{})
		first := &recorder{dir: t.TempDir(), refusal: state.Hinted("try it later", "the first run refuses")}
		second := &recorder{dir: t.TempDir()}
		open := func(session Session) *runScreen {
			b.runScreen = b.screenFor(session)
			b.attached = true // so that leaving does not wait for the run to stop
			return b.runScreen
		}
		tell := func(goal string, scene int) {
			for _, events := range story(goal)[:scene+1] {
				b.happen(events...)
			}
		}

		b.show(open(slow{first}))
		tell("apples", atVerdict)
		b.keys("M", "z", "n")
		b.say("mind the apples")
		left := b.runScreen
		b.root.next = func(screen) screen { return open(second) }
		b.keys("q")

		// The first run goes on, and refuses the note, while the second is shown.
		b.session = second
		tell("pears", atQuestion)
		left.connection.inbox.addEvent(state.Entry{At: time.Now(), Event: &state.Note{Text: "more apples"}})
		b.wait(3 * time.Second)
		b.expect(t, "pears", "The planner asks", "╭ 1 Frame")
		for _, stale := range []string{"apples", "refuses"} {
			if strings.Contains(b.screen(), stale) {
				t.Errorf("the second run shows %q:\n%s", stale, b.screen())
			}
		}
		if left.ctx.Err() == nil || b.terminal.mouse {
			t.Errorf("the first screen's context has the error %v; the mouse is on again: %t", left.ctx.Err(), b.terminal.mouse)
		}
		b.keys("enter")
		b.expectSent(t, "Answer{d1 1  false}")
		if drafts := journal.DraftsOf(second.dir).Read(); len(drafts) > 0 {
			t.Errorf("the second run has drafts: %v", drafts)
		}

		b.session = first
		b.root.next = func(screen) screen { return open(first) }
		b.keys("q")
		tell("apples", atVerdict)
		b.expect(t, "Verdict", "Not sent yet", "mind the apples")
		b.expectSent(t, "Note{mind the apples}")
	})
}
