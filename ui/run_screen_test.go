package ui

import (
	"errors"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/ui/detail"
	"loopgate/ui/pane"
)

func (b *bench) expectSent(t *testing.T, want string) {
	t.Helper()
	if got := b.sent(); got != want {
		t.Errorf("sent %q, want %q, showing:\n%s", got, want, b.screen())
	}
}

func (b *bench) expect(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(b.screen(), text) {
			t.Errorf("no %q on:\n%s", text, b.screen())
		}
	}
}

func TestOnlyADeliberateKeyApproves(t *testing.T) {
	hold := func(b *bench, key string, delay time.Duration) {
		b.wait(delay)
		for range 60 {
			b.strike(key)
			b.wait(33 * time.Millisecond)
		}
	}
	for name, accident := range map[string]func(*bench){
		"a key meant for the last view": func(b *bench) { b.wait(100 * time.Millisecond); b.strike("a") },
		"typing that goes on": func(b *bench) {
			for _, key := range "jjkajakaja" {
				b.wait(150 * time.Millisecond)
				b.strike(string(key))
			}
		},
		"a paste":                      func(b *bench) { b.wait(time.Second); b.update(tea.PasteMsg{Content: "a\n"}) },
		"a raw paste that begins so":   func(b *bench) { b.wait(time.Second); b.strike("a"); b.strike("j") },
		"a raw paste that ends so":     func(b *bench) { b.wait(time.Second); b.strike("j"); b.strike("enter") },
		"a key that is repeating":      func(b *bench) { hold(b, "a", 0) },
		"a key that is about to":       func(b *bench) { b.strike("enter"); hold(b, "enter", 660*time.Millisecond) },
		"enter twice to close a field": func(b *bench) { b.keys("/", "enter"); b.strike("enter") },
		"a raw paste of u and enter":   func(b *bench) { b.wait(time.Second); b.strike("u"); b.strike("enter") },
		"a double click":               func(b *bench) { b.wait(time.Second); click(b, 5, 19); click(b, 5, 19) },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T) {
				b := benchAt(t, atVerdict)
				accident(b)
				b.wait(time.Second)
				b.expectSent(t, "")
				b.keys("esc", "a")
				b.expectSent(t, "Answer{d6 approve  false}")
			})
		})
	}
}

func click(b *bench, x, y int) { b.update(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft}) }

func TestKeysBecomeCommands(t *testing.T) {
	objection := state.Objection{File: "cart.go", Text: "cart"}.ID()
	reason := state.Reason{Code: state.CodeHighRisk, Text: "cart"}.ID()
	for _, c := range []struct {
		scene      int
		keys, want string
	}{
		{atQuestion, "enter", "Answer{d1 1  false}"},
		{atQuestion, "j enter", "Answer{d1 2  false}"},
		{atQuestion, "C", "Answer{d1 3  false}"},
		{atQuestion, "2 a", ""},
		{atQuestion, "d C", ""},
		{atQuestion, "w enter >mine", "Answer{d1 other mine false}"},
		{atVerdict, "r >why", "Answer{d6 reject why false}"},
		{atVerdict, "x", "Answer{d6 stop  false}"},
		{atVerdict, "n >mind", "Note{mind}"},
		{atVerdict, "n h i esc n >!", "Note{hi!}"},
		{atVerdict, "p", "Pause{true}"},
		{atVerdict, "u u", "Unattended{true}"},
		{atVerdict, "b 3 >why", "GoBack{gate why []}"},
		{atVerdict, "L B >30", "RaiseLimit{cost_usd 30}"},
		{atVerdict, ". . o", "Ruling{" + objection + " true cart}"},
		{atVerdict, "tab k O", "Ruling{" + reason + " false cart}"},
		{atVerdict, "T T", "GoBack{gate  [cart.go:1: unguarded: the line was damaged, and the gate stayed green]}"},
		{atVerdict, "] c >old C >all S enter", "GoBack{implement  [cart.go:3 (removed lines): old cart.go: all]}"},
		{atVerdict, "] c >old r >more", "GoBack{implement more [cart.go:3 (removed lines): old]}"},
		{atVerdict, "] c >old a", ""},
		{atVerdict, "] c >old a a", "Answer{d6 approve  false}"},
		{atVerdict, "4 / >frozen: R R", "Restore{refs/frozen}"},
	} {
		t.Run(c.keys, func(t *testing.T) {
			play(t, func(t *testing.T) {
				b := benchAt(t, c.scene)
				for key := range strings.FieldsSeq(c.keys) {
					if words, typed := strings.CutPrefix(key, ">"); typed {
						b.say(words)
					} else {
						b.keys(key)
					}
				}
				b.expectSent(t, c.want)
			})
		})
	}
}

func TestEditingThePlanLeavesTheJournalAlone(t *testing.T) {
	play(t, func(t *testing.T) {
		b := benchAt(t, atPlan)
		b.keys("/")
		b.say("second")
		b.keys("e")
		b.say(" thoughts")
		edit, _ := b.session.commands[0].(state.EditPlan)
		if got := edit.Plan.Slices[0].Criteria[1]; got != "second thoughts" || b.run.Focus().Visit().Proposal().Slices[0].Criteria[1] != "second" {
			t.Errorf("the criterion became %q, and the proposal %v", got, b.run.Focus().Visit().Proposal())
		}
	})
}

func TestARefusalKeepsWhatWasTyped(t *testing.T) {
	play(t, func(t *testing.T) {
		b := benchAt(t, atVerdict)
		b.session.refusal = state.Hinted("try it later", "not now")
		b.keys("n")
		b.say("a long thought")
		b.expect(t, "not now", "try it later", "a long thought")
		b.keys("esc", "]", "c")
		b.say("a remark")
		b.keys("S", "enter", "esc")
		b.expect(t, "a remark", "1 comment to send")
	})
}

func TestTheVerdictShowsItsEvidence(t *testing.T) {
	play(t, func(t *testing.T) {
		b := benchAt(t, atVerdict)
		b.update(tea.WindowSizeMsg{Width: 120, Height: 40})
		b.wait(time.Second)
		b.expect(t, "scripted agent", "● YOU", "+ var total = 2", "checker P2", "unguarded", "high risk", "Criteria", "▲", "╰─")
		if strings.Contains(b.screen(), "$0.00") {
			t.Errorf("an unknown cost is shown as zero:\n%s", b.screen())
		}
		b.keys("0")
		b.expect(t, "locked files were put back", "back from verify to gate")
	})
}

func TestScopesOfTheDiff(t *testing.T) {
	play(t, func(t *testing.T) {
		b := benchAt(t, atVerdict)
		b.happen(&state.Answer{ID: "d6", Option: state.Reject}, &state.Moved{Tree: "t4"}, asked("d7", state.AskVerdict, "again", state.Approve))
		for _, want := range []detail.Diff{
			{Title: "slice 1", From: "t0", To: "t4"}, {Title: "round 1", From: "t1", To: "t2"}, {Title: "whole run", From: "t0", To: "t4"},
			{Title: "since your last review", From: "t3", To: "t4"}, {Title: "slice 1", From: "t0", To: "t4"},
		} {
			if b.body.Review.Shown != want {
				t.Errorf("showing %v, want %v", b.body.Review.Shown, want)
			}
			b.keys("s")
		}
	})
}

func TestHiddenCasesStayHidden(t *testing.T) {
	play(t, func(t *testing.T) {
		b := benchAt(t, atPlan)
		trial := state.CheckRequest{Check: state.Check{Name: "hidden", Run: "secret"}, Tree: "t0", Overlay: state.Overlay{HiddenTurn: 2}}
		b.happen(&state.Checked{CheckRequest: trial, Digest: state.Digest{Outcome: state.Failed, Text: "secret"}, Log: "secret.log"})
		b.keys("0", "k", "j")
		b.expect(t, "✗ hidden")
		if last := b.body.Live.Feed.Len() - 1; strings.Contains(b.screen(), "secret") || b.body.Live.Feed.Target(last) != nil {
			t.Errorf("the hidden cases can be read:\n%s", b.screen())
		}
	})
}

func TestAWaitingScreenSetsNoTimer(t *testing.T) {
	play(t, func(t *testing.T) {
		b := benchAt(t, atVerdict)
		b.wait(time.Minute)
		time.Sleep(time.Hour)
		if len(b.messages) > 0 {
			t.Errorf("%d messages came while nothing happened", len(b.messages))
		}
	})
}

func TestTheSpinnerSlowsDownAsAStepStaysQuiet(t *testing.T) {
	play(t, func(t *testing.T) {
		b := benchAt(t, 0)
		messagesIn := func(d time.Duration) (n int) {
			for end := time.After(d); ; n++ {
				select {
				case msg := <-b.messages:
					b.update(msg)
				case <-end:
					return n
				}
			}
		}
		for range 2 {
			fast := messagesIn(2 * time.Second)
			b.wait(pane.QuietAfter)
			quiet := messagesIn(time.Minute)
			if fast < 16 || fast > 17 || quiet != 12 {
				t.Errorf("%d ticks in the first two seconds, and %d in a quiet minute", fast, quiet)
			}
			b.expect(t, "quiet for 1m")
			b.happen(&state.Note{Text: "wake up"})
		}
	})
}

func TestAFloodNeverDropsAnEvent(t *testing.T) {
	in := newInbox()
	watch := in.watcher()
	for n := range 100 * maxOutputs {
		watch.Output(1, state.Output{Text: "x"})
		if n%maxOutputs == 0 {
			watch.Event(state.Entry{Event: &state.Note{}})
		}
	}
	updates := in.take(t.Context()).updates
	events := 0
	for _, u := range updates {
		if u.entry.Event != nil {
			events++
		}
	}
	if events != 100 || len(updates) > maxOutputs+101 {
		t.Errorf("%d updates, %d of them events", len(updates), events)
	}
}

func TestCheckNamesTheThemes(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	err := Check(Options{Screen: state.Screen{Theme: "drak"}})
	if hinted, ok := errors.AsType[*state.HintError](err); !ok || !strings.Contains(hinted.Hint, "colorblind-dark") || !strings.Contains(err.Error(), `"drak"`) {
		t.Errorf("got %v", err)
	}
}

func TestTheMethodSaysWhatMayBeDone(t *testing.T) {
	play(t, func(t *testing.T) {
		b := benchAt(t, atPlan)
		b.keys("b")
		b.expect(t, "There is no earlier stage")

		b = benchAt(t, atVerdict)
		b.happen(&state.Answer{ID: "d6", Option: state.Approve}, &state.StepStarted{What: "committing"})
		b.keys("d", "]", "e")
		b.expect(t, "the work cannot change while a step is under way")

		b.happen(&state.Committed{Slice: 1, Commit: "c1", Tree: "t3"})
		b.keys("b")
		b.expect(t, "this slice is committed already")
		b.expectSent(t, "")
	})
}

func TestDialogsStack(t *testing.T) {
	play(t, func(t *testing.T) {
		b := benchAt(t, atVerdict)
		b.session.refusal = state.Hinted("try it later", "not now")
		b.keys("n", "h", "i")
		b.strike("enter")
		b.strike("?") // before the refusal comes
		b.wait(time.Second)
		b.expect(t, "not now", "▸ hi")
		b.keys("esc")
		b.expect(t, "Keys", "Decisions")
		b.keys("esc")
		b.expect(t, "Verdict")
	})
}
