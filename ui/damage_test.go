package ui

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"loopgate/internal/testenv"
	"loopgate/loop"
	"loopgate/loop/report"
	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/ui/plain"
)

var (
	damages    = flag.Int("damages", 100, "how often TestWhatIsReadFromADamagedJournalCanBeShown damages each journal")
	damageSeed = flag.Uint64("damage-seed", 1, "the seed of that damage")
)

// The first release wrote no checksums, so some damage to its journals goes unseen. None of that may make anything panic.
func TestWhatIsReadFromADamagedJournalCanBeShown(t *testing.T) {
	paths, _ := filepath.Glob("../internal/e2e/recovery/testdata/released/runs/*/journal.jsonl")
	random, store := rand.New(rand.NewPCG(*damageSeed, 0)), journal.Runs(t.TempDir())
	if err := os.MkdirAll(store.Dir("run"), 0o700); err != nil || len(paths) == 0 {
		t.Fatal("cannot lay the journals out", err)
	}
	refused, shown := 0, 0
	for _, path := range append(paths, "../loop/testdata/format-1.jsonl") {
		whole, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for range *damages {
			damaged, how := testenv.Damage(whole, random)
			if err := os.WriteFile(filepath.Join(store.Dir("run"), "journal.jsonl"), damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			entries, err := store.Read("run")
			if err != nil || len(entries) == 0 {
				refused++
				continue
			}
			shown++
			if crash := showEverywhere(t, entries); crash != "" {
				t.Errorf("%s, %s: %s", path, how, crash)
			}
		}
	}
	t.Logf("%d refused, %d shown", refused, shown)
	if refused == 0 || shown == 0 {
		t.Error("the damage is not of both kinds")
	}
}

// showEverywhere puts a run through the method, the result, the plain output and each view of the screen, and returns any panic.
func showEverywhere(t *testing.T, entries []state.Entry) (crash string) {
	play(t, func(t *testing.T) {
		defer func() {
			if cause := recover(); cause != nil {
				crash = fmt.Sprintf("%v\n%s", cause, debug.Stack())
			}
		}()
		printer := plain.New(io.Discard, false, 0, func() {}).Watcher()
		events := make([]state.Event, len(entries))
		for i, entry := range entries {
			printer.Event(entry)
			events[i] = entry.Event
		}
		run := state.Fold(entries)
		plain.Result(io.Discard, report.Unfinished(run, false))
		if run.Focus().Working() == nil {
			loop.Due(run)
		}
		report.Lessons(run)
		b := newBench(t, "cart", Options{})
		b.update(tea.WindowSizeMsg{Width: 120, Height: 30})
		b.happen(events...)
		if run.Result != nil && run.Result.Status.Verdict() {
			b.endDrive()
		}
		for key := range strings.FieldsSeq("1 2 3 4 5 0 d s") {
			b.strike(key)
		}
	})
	return crash
}
