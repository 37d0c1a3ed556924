package main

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

// loopgate runs a command in the repository, and returns all that it printed. It must not panic.
func (w crashWorld) loopgate(args ...string) (output string, status int) {
	w.t.Helper()
	command := w.Command(w.repo, testenv.Binary(w.t), args...)
	out, _ := command.CombinedOutput()
	if bytes.Contains(out, []byte("goroutine ")) {
		w.t.Fatalf("%s panicked:\n%s", args, out)
	}
	return string(out), command.ProcessState.ExitCode()
}

func (w crashWorld) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func TestADamagedJournalIsRefusedKeptAndAlone(t *testing.T) {
	t.Parallel()
	w := newCrashWorld(t)
	id := w.finish().Get("run").Str
	w.loopgate("run", "another goal") // it parks, and has no turn open
	sound, _ := w.loopgate("status", "--json")
	store := journal.Runs(filepath.Join(w.repo, ".git"))
	path := filepath.Join(store.Dir(id), "journal.jsonl")
	whole, err := os.ReadFile(path)
	w.must(err)
	// What a crash can tear off lies after the end of the last turn but one.
	lastTurn := bytes.LastIndex(whole, []byte(`{"type":"turn",`))
	tearable := bytes.LastIndex(whole[:lastTurn], []byte(`{"type":"turn",`))

	random := rand.New(rand.NewPCG(*killSeed, 0))
	for trial := range 300 {
		damaged, how := testenv.Damage(whole, random)
		w.must(os.WriteFile(path, damaged, 0o600))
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
	w.must(os.WriteFile(path, nil, 0o600))
	w.requireRefused(id, sound, "emptied")
	w.must(os.Remove(path))
	w.requireRefused(id, sound, "removed")

	// Mended, it is the run that it was.
	w.must(os.WriteFile(path, whole, 0o600))
	if output, status := w.loopgate("apply", id); status != 0 {
		t.Errorf("the whole journal gives %s", output)
	}
}

// requireRefused tries the commands on a damaged run. Sound is the result of the repository's other run.
func (w crashWorld) requireRefused(id, sound, how string) {
	w.t.Helper()
	for _, args := range [][]string{{"status", id}, {"resume", "--yes", id}, {"apply", id}, {"report", id}, {"attach", id}, {"answer", id, "approve"}} {
		if output, status := w.loopgate(args...); status != 2 || !strings.Contains(output, "refs/loopgate/"+id) {
			w.t.Fatalf("%s: %s exits %d with %s", how, args, status, output)
		}
	}
	listed, _ := w.loopgate("list", "--json")
	damaged, others := strings.CutPrefix(listed, sound)
	if !others || gjson.Get(damaged, "status").Str != "INTERRUPTED" || !strings.Contains(gjson.Get(damaged, "hint").Str, id+"/agents") {
		w.t.Fatalf("%s: the list is %s", how, listed)
	}
	if stats, _ := w.loopgate("stats", "--json"); gjson.Get(stats, "runs").Int() != 2 || gjson.Get(stats, "by_status.PASS").Exists() {
		w.t.Fatalf("%s: the statistics are %s", how, stats)
	}
	cleaned, _ := w.loopgate("clean")
	if left, _ := filepath.Glob(filepath.Join(w.Home, ".local/state/loopgate/*", id, "agents/*/value1")); len(left) != 1 {
		w.t.Fatalf("%s: its workspace is gone after %s", how, cleaned)
	}
}
