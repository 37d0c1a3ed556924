package ui

import (
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/state/journal"
)

// another opens a new screen on the same run, at its verdict.
func (b *bench) another(t *testing.T) *bench {
	next := newBenchIn(t, b.session.dir, "cart", Options{})
	for _, events := range story("cart")[:atVerdict+1] {
		next.happen(events...)
	}
	return next
}

func (b *bench) write(words string) { b.update(tea.PasteMsg{Content: words}) }

func TestTypedWordsComeBackInTheirPrompt(t *testing.T) {
	for name, leave := range map[string]func(*bench){
		"killed":    func(*bench) {},
		"ctrl+c":    func(b *bench) { b.update(tea.KeyPressMsg{Code: 'c', Mod: tea.ModCtrl}) },
		"cancelled": func(b *bench) { b.keys("esc", "q") },
		"refused": func(b *bench) {
			b.session.refusal = state.Hinted("try it later", "not now")
			b.keys("enter")
		},
	} {
		for key, command := range map[string]string{"n": "Note{half a thought}", "r": "Answer{d6 reject half a thought false}"} {
			t.Run(name+" "+key, func(t *testing.T) {
				play(t, func(t *testing.T) {
					first := benchAt(t, atVerdict)
					first.keys(key)
					first.write("half a thought")
					leave(first)

					second := first.another(t)
					if reminded := strings.Contains(second.screen(), "half a thought"); reminded != (name != "cancelled") {
						t.Errorf("reminded: %t, on\n%s", reminded, second.screen())
					}
					second.keys(key, "enter")
					if sent := second.sent(); sent != command {
						t.Errorf("sent %s, want %s", sent, command)
					}
					if left := journal.DraftsOf(first.session.dir).Read(); len(left) > 0 {
						t.Errorf("still kept after it was sent: %v", left)
					}
				})
			})
		}
	}
}

func TestTwoScreensKeepEachOthersComments(t *testing.T) {
	play(t, func(t *testing.T) {
		first := benchAt(t, atVerdict)
		second := first.another(t)
		first.keys("]", "c")
		first.say("from the first")
		second.keys("]", "C")
		second.write("from the second, unfinished")
		first.keys("/")
		first.write("only a search")

		third := first.another(t)
		third.expect(t, "Not sent yet: 2 comments")
		third.keys("S", "enter")
		if sent := third.sent(); !strings.Contains(sent, "from the first") || !strings.Contains(sent, "from the second, unfinished") {
			t.Errorf("sent %s", sent)
		}
		if screen := first.another(t).screen(); strings.Contains(screen, "Not sent") || strings.Contains(screen, "to send") {
			t.Errorf("what was sent came back:\n%s", screen)
		}
	})
}

func TestWordsAreOnDiskBeforeTheyAreShown(t *testing.T) {
	play(t, func(t *testing.T) {
		b := benchAt(t, atVerdict)
		b.keys("n")
		_, write := b.root.Update(tea.PasteMsg{Content: "half a thought"})
		if strings.Contains(b.screen(), "half a thought") || len(journal.DraftsOf(b.session.dir).Read()) > 0 {
			t.Errorf("the words were written or shown within the update:\n%s", b.screen())
		}
		b.launch(write)
		b.catchUp()
		b.expect(t, "half a thought")
	})
}

func TestADiskThatCannotBeWrittenDoesNotStopTyping(t *testing.T) {
	play(t, func(t *testing.T) {
		b := newBenchIn(t, filepath.Join(t.TempDir(), "gone"), "cart", Options{})
		b.happen(story("cart")[0]...)
		b.keys("n", "h")
		b.expect(t, "is not being saved")
		b.keys("i", "enter")
		b.expectSent(t, "Note{hi}")
	})
}
