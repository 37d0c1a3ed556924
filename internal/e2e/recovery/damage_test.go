package recovery

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loopgate/internal/testenv"
	"loopgate/state/journal"
)

func TestADamagedJournalIsRefusedKeptAndAlone(t *testing.T) {
	t.Parallel()
	w := newCrashWorld(t)
	id := w.finish().Get("run").Str
	w.Loopgate("run", "another goal") // it parks, and has no turn open
	sound := w.Loopgate("status", "--json").String()
	store := journal.Runs(filepath.Join(w.Dir, ".git"))
	path := filepath.Join(store.Dir(id), "journal.jsonl")
	whole, err := os.ReadFile(path)
	w.Must(err)
	// What a crash can tear off lies after the end of the last turn but one.
	lastTurn := bytes.LastIndex(whole, []byte(`{"type":"turn",`))
	tearable := bytes.LastIndex(whole[:lastTurn], []byte(`{"type":"turn",`))

	random := rand.New(rand.NewPCG(*killSeed, 0))
	for trial := range 300 {
		damaged, how := testenv.Damage(whole, random)
		w.Must(os.WriteFile(path, damaged, 0o600))
		if result := store.LastResult(id); result != nil {
			t.Fatalf("%s: it still ends in %s", how, result.Status)
		}
		if _, err := store.Read(id); err == nil {
			if kept := damaged[:bytes.LastIndexByte(damaged, '\n')+1]; !bytes.HasPrefix(whole, kept) || len(kept) < tearable {
				t.Fatalf("%s: it was not noticed", how)
			}
		} else if trial%60 == 0 {
			w.requireRefused(id, sound, how)
			if now, _ := os.ReadFile(path); !bytes.Equal(now, damaged) {
				t.Fatalf("%s: the journal was changed", how)
			}
		}
	}
	w.Must(os.WriteFile(path, nil, 0o600))
	w.requireRefused(id, sound, "emptied")
	w.Must(os.Remove(path))
	w.requireRefused(id, sound, "removed")

	// Mended, it is the run that it was.
	w.Must(os.WriteFile(path, whole, 0o600))
	if end := w.Loopgate("apply", id); end.Exit != 0 {
		t.Errorf("the whole journal gives %s", end)
	}
}

// requireRefused tries the commands on a damaged run. Sound is the result of the repository's other run.
func (w crashWorld) requireRefused(id, sound, how string) {
	w.T.Helper()
	for _, args := range [][]string{{"status", id}, {"resume", "--yes", id}, {"apply", id}, {"report", id}, {"attach", id}, {"answer", id, "approve"}} {
		if end := w.Loopgate(args...); end.Exit != 2 || !strings.Contains(end.String(), "refs/loopgate/"+id) {
			w.T.Fatalf("%s: %s exits %d with %s", how, args, end.Exit, end)
		}
	}
	listed := w.Loopgate("list", "--json").String()
	damaged, others := strings.CutPrefix(listed, sound)
	if !others || gjson.Get(damaged, "status").Str != "INTERRUPTED" || !strings.Contains(gjson.Get(damaged, "hint").Str, id+"/agents") {
		w.T.Fatalf("%s: the list is %s", how, listed)
	}
	if stats := w.Loopgate("stats", "--json").String(); gjson.Get(stats, "runs").Int() != 2 || gjson.Get(stats, "by_status.PASS").Exists() {
		w.T.Fatalf("%s: the statistics are %s", how, stats)
	}
	cleaned := w.Loopgate("clean").String()
	if left, _ := filepath.Glob(filepath.Join(w.Home, ".local/state/loopgate/*", id, "agents/*/value1")); len(left) != 1 {
		w.T.Fatalf("%s: its workspace is gone after %s", how, cleaned)
	}
}
