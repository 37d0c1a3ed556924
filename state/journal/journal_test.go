package journal_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"loopgate/state"
	"loopgate/state/journal"
)

func entries(events ...state.Event) []state.Entry {
	var list []state.Entry
	for _, event := range events {
		list = append(list, state.Entry{At: time.Unix(1, 0), Event: event})
	}
	return list
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newRun journals a start and then each batch, and returns the journal's path.
func newRun(t *testing.T, store journal.Store, batches ...[]state.Entry) (id, path string) {
	t.Helper()
	id, err := store.NewID()
	must(t, err)
	writer, _, err := store.Open(id)
	must(t, err)
	for _, batch := range append([][]state.Entry{entries(&state.Started{Format: state.Format, ID: id})}, batches...) {
		must(t, writer.Append(batch...))
	}
	must(t, writer.Close())
	return id, filepath.Join(store.Dir(id), "journal.jsonl")
}

func TestABatchCutAnywhereIsDroppedWhole(t *testing.T) {
	store := journal.Runs(t.TempDir())
	id, path := newRun(t, store, entries(&state.Note{Text: "a"}, &state.Note{Text: "数量\n"}, &state.Pause{}))
	whole, err := os.ReadFile(path)
	must(t, err)
	for size := strings.Index(string(whole), "\n") + 1; size <= len(whole); size++ {
		must(t, os.WriteFile(path, whole[:size], 0o600))
		want := 1
		if size == len(whole) {
			want = 4
		}
		writer, read, err := store.Open(id)
		must(t, err)
		must(t, errors.Join(writer.Append(entries(&state.Note{Text: "after"})...), writer.Close()))
		again, err := store.Read(id)
		must(t, err)
		if len(read) != want || len(again) != want+1 {
			t.Fatalf("cut at %d: read %d entries and then %d, want %d and one more", size, len(read), len(again), want)
		}
	}
}

func TestATornEndIsSetAsideAndOnlyByAWrite(t *testing.T) {
	store := journal.Runs(t.TempDir())
	id, path := newRun(t, store, entries(&state.Note{Text: "all but its newline"}))
	whole, err := os.ReadFile(path)
	must(t, err)
	must(t, os.Truncate(path, int64(len(whole)-1)))
	writer, _, err := store.Open(id)
	must(t, err)
	if now, _ := os.ReadFile(path); len(now) != len(whole)-1 {
		t.Errorf("opening it left %s", now)
	}
	must(t, errors.Join(writer.Append(entries(&state.Pause{})...), writer.Close()))
	if torn, _ := os.ReadFile(path + ".torn"); !strings.Contains(string(torn), "all but its newline") {
		t.Errorf("set aside: %q", torn)
	}
}

func TestARunHasOneOwner(t *testing.T) {
	store := journal.Runs(t.TempDir())
	id, _ := newRun(t, store)
	writer, _, err := store.Open(id)
	must(t, err)
	if _, _, err := store.Open(id); !errors.Is(err, journal.ErrOwned) || !store.Owned(id) {
		t.Errorf("a second Open gave %v, and Owned %t", err, store.Owned(id))
	}
	if must(t, writer.Close()); store.Owned(id) {
		t.Error("a closed run is still owned")
	}
}

func TestAJournalThatCannotBeReadIsRefusedAndKept(t *testing.T) {
	for content, want := range map[string]string{
		`{"type":"run","format":3}` + "\n" + `{"type":"new"}` + "\n": "upgrade loopgate",
		`{"type":"run","format":1}` + "\nnonsense\n":                 "refs/loopgate/",
	} {
		store := journal.Runs(t.TempDir())
		id, path := newRun(t, store)
		must(t, os.WriteFile(path, []byte(content), 0o600))
		_, _, err := store.Open(id)
		if kept, _ := os.ReadFile(path); !strings.Contains(state.HintOf(err), want) || string(kept) != content {
			t.Errorf("%q gave %v (%s), and is now %q", content, err, state.HintOf(err), kept)
		}
	}
}

func TestFindTakesTheLatestOrAnEndOfTheID(t *testing.T) {
	store := journal.Runs(t.TempDir())
	first, _ := newRun(t, store)
	second, _ := newRun(t, store, entries(&state.Result{Status: state.StatusPass}))
	for name, want := range map[string]string{"": second, first: first, first[len(first)-5:]: first, first[:2]: "", "nothing": ""} {
		if id, err := store.Find(name); id != want || (err != nil) != (want == "") {
			t.Errorf("Find(%q) = %q, %v; want %q", name, id, err, want)
		}
	}
	if store.LastResult(first) != nil || store.LastResult(second).Status != state.StatusPass {
		t.Error("LastResult is not the result that a journal ends with")
	}
}

func TestMemoryKeepsTheUsersEditsAndRepeatsNothing(t *testing.T) {
	gitDir := t.TempDir()
	must(t, os.MkdirAll(journal.Root(gitDir), 0o700))
	must(t, os.WriteFile(journal.MemoryPath(gitDir), []byte("prices are cents"), 0o600))
	must(t, journal.Remember(gitDir, []string{"one", "one"}))
	must(t, journal.Remember(gitDir, []string{"one", "two"}))
	if got, want := journal.Recall(gitDir), "prices are cents\n- one\n- two"; got != want {
		t.Errorf("memory is %q, want %q", got, want)
	}
	must(t, journal.Remember(gitDir, []string{strings.Repeat("long ", 4000), "newest"}))
	if got := journal.Recall(gitDir); got != "- newest" {
		t.Errorf("a long memory gives %.40q, want its newest whole lines", got)
	}
}

func TestALogReadsBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "turns", "1.jsonl")
	log, err := journal.CreateLog(path)
	must(t, err)
	items := []state.Output{{Kind: state.OutputText, Text: strings.Repeat("x", 200_000) + "\n"}, {Kind: state.OutputTool, Tool: "run", Text: "ls"}}
	for _, item := range items {
		log.Add(item)
	}
	must(t, log.Close())
	if got := slices.Collect(journal.Outputs(path)); !slices.Equal(got, items) {
		t.Errorf("read %d items that differ from those written", len(got))
	}
}
