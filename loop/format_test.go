package loop_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/journal"
)

// testdata/format-1.jsonl is the demo's journal in format 1. Never regenerate it: every later version must open it whole.
func TestAJournalOfFormat1OpensWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/format-1.jsonl")
	store := journal.Runs(t.TempDir())
	if err != nil || os.MkdirAll(store.Dir("old"), 0o700) != nil || os.WriteFile(filepath.Join(store.Dir("old"), "journal.jsonl"), stored, 0o600) != nil {
		t.Fatal("cannot lay the journal out", err)
	}
	entries, err := store.Read("old")
	lines := slices.Collect(bytes.Lines(stored))
	if err != nil || len(entries) != len(lines) {
		t.Fatalf("read %d of %d entries: %v", len(entries), len(lines), err)
	}
	for i, entry := range entries {
		again, _ := entry.MarshalJSON()
		requireWithin(t, gjson.ParseBytes(lines[i]), gjson.ParseBytes(again))
	}
	lanes := map[int]bool{}
	for _, entry := range entries {
		lanes[entry.Lane] = true
		if entry.Step == 0 {
			t.Errorf("%s was given no step", state.TypeOf(entry.Event))
		}
	}
	if whole := state.Fold(entries); len(lanes) != len(whole.SlicesByID)+1 {
		t.Errorf("the entries are in the lanes %v, and the run has %d slices", lanes, len(whole.SlicesByID))
	}
	// Cut before its result, it must go on to the same end.
	run := state.Fold(entries[:len(entries)-1])
	if end, ok := stepsDue(run)[0].(loop.End); !ok || end.Status != state.StatusPass || len(run.Turns) != 11 || len(run.Regressions) != 1 {
		t.Errorf("after %d turns and %d regressions it goes on with %#v", len(run.Turns), len(run.Regressions), stepsDue(run))
	}
}

func requireWithin(t *testing.T, stored, read gjson.Result) {
	t.Helper()
	if !stored.IsObject() && !stored.IsArray() {
		if stored.String() != read.String() {
			t.Errorf("%s was read as %s", stored.Raw, read.Raw)
		}
		return
	}
	for key, value := range stored.ForEach {
		requireWithin(t, value, read.Get(gjson.Escape(key.String())))
	}
}
