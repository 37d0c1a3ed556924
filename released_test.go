package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loopgate/internal/testenv"
)

// releasedWorld lays out the repository and the runs of testdata/released, far from where they were made.
func releasedWorld(t *testing.T) crashWorld {
	w := crashWorld{Env: testenv.New(t), t: t}
	w.repo = filepath.Join(w.Home, "shop")
	w.Git(t, w.Home, "init", "--quiet", w.repo)
	stream, err := os.Open("testdata/released/repository.fast-export")
	w.must(err)
	defer stream.Close()
	importing := w.Command(w.repo, "git", "fast-import", "--quiet")
	importing.Stdin = stream
	w.must(importing.Run())
	w.Git(t, w.repo, "reset", "--quiet", "--hard")
	w.must(os.CopyFS(filepath.Join(w.repo, ".git/loopgate/runs"), os.DirFS("testdata/released/runs")))
	return w
}

func TestAnEndedRunOfTheFirstReleaseOpensAndIsDelivered(t *testing.T) {
	t.Parallel()
	w := releasedWorld(t)
	result, _ := w.loopgate("status", "b0fa", "--json")
	if _, err := os.Stat(filepath.Join(gjson.Get(result, "package").Str, "acceptance.json")); err != nil || gjson.Get(result, "status").Str != "PASS" {
		t.Fatalf("%v, in %s", err, result)
	}
	// With the base moved, the result is proved again, and the journal goes on in the new manner.
	w.Git(t, w.repo, "commit", "--quiet", "--allow-empty", "--message", "Later")
	for _, command := range []string{"resume", "apply", "report"} {
		if output, status := w.loopgate(command, "b0fa"); status != 0 {
			t.Fatalf("%s exits %d with %s", command, status, output)
		}
	}
	if cart := w.Git(t, w.repo, "show", "HEAD:cart.sh"); !strings.Contains(cart, "$1 * $2") {
		t.Errorf("the checkout has %s", cart)
	}
}

func TestAParkedRunOfTheFirstReleaseResumesWithItsHiddenCases(t *testing.T) {
	t.Parallel()
	w := releasedWorld(t)
	if output, status := w.loopgate("answer", "dd48", "approve"); status != 0 {
		t.Fatal(output)
	}
	stream, status := w.loopgate("resume", "dd48", "--yes", "--json")
	result, _ := w.loopgate("status", "dd48", "--json")
	// Only the hidden case can have sent the maker's first fix back.
	if status != 0 || gjson.Get(result, "rounds").Int() != 2 || gjson.Get(result, "turns").Int() != 5 {
		t.Fatalf("exit status %d after %s", status, stream)
	}
	w.Git(t, w.repo, "cat-file", "-e", gjson.Get(result, "branch").Str+":test/more.test.sh")
}

func TestAFirstReleaseJournalWithALineLostIsRefused(t *testing.T) {
	t.Parallel()
	w := releasedWorld(t)
	paths, _ := filepath.Glob(filepath.Join(w.repo, ".git/loopgate/runs/*b0fa/journal.jsonl"))
	whole, err := os.ReadFile(paths[0])
	w.must(err)
	for _, lost := range []string{"run", "prepared", "check", "stage", "turn_started", "turn", "plan", "decision", "answer", "gate_drafted", "gate_proved", "gate_locked", "moved", "commit"} {
		before, rest, found := strings.Cut(string(whole), `{"type":"`+lost+`",`)
		_, after, _ := strings.Cut(rest, "\n")
		w.must(os.WriteFile(paths[0], []byte(before+after), 0o600))
		if output, _ := w.loopgate("status", "b0fa"); !found || !strings.Contains(output, "damaged") {
			t.Errorf("without its first %s it shows %s", lost, output)
		}
	}
}
