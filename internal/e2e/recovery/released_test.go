package recovery

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loopgate/internal/e2e"

	"github.com/tidwall/gjson"
)

// releasedWorld lays out the repository and the runs of testdata/released, far from where they were made.
func releasedWorld(t *testing.T) crashWorld {
	w := crashWorld{User: e2e.NewUser(t)}
	w.Dir = filepath.Join(w.Home, "shop")
	w.Env.Git(t, w.Home, "init", "--quiet", w.Dir)
	stream, err := os.Open("testdata/released/repository.fast-export")
	w.Must(err)
	defer stream.Close()
	importing := w.Command(w.Dir, "git", "fast-import", "--quiet")
	importing.Stdin = stream
	w.Must(importing.Run())
	w.Git("reset", "--quiet", "--hard")
	w.Must(os.CopyFS(filepath.Join(w.Dir, ".git/loopgate/runs"), os.DirFS("testdata/released/runs")))
	return w
}

func TestAnEndedRunOfTheFirstReleaseOpensAndIsDelivered(t *testing.T) {
	t.Parallel()
	w := releasedWorld(t)
	result := w.Loopgate("status", "b0fa", "--json").String()
	if _, err := os.Stat(filepath.Join(gjson.Get(result, "package").Str, "acceptance.json")); err != nil || gjson.Get(result, "status").Str != "PASS" {
		t.Fatalf("%v, in %s", err, result)
	}
	// With the base moved, the result is proved again, and the journal goes on in the new manner.
	w.Git("commit", "--quiet", "--allow-empty", "--message", "Later")
	for _, command := range []string{"resume", "apply", "report"} {
		if end := w.Loopgate(command, "b0fa"); end.Exit != 0 {
			t.Fatalf("%s exits %d with %s", command, end.Exit, end)
		}
	}
	if cart := w.Git("show", "HEAD:cart.sh"); !strings.Contains(cart, "$1 * $2") {
		t.Errorf("the checkout has %s", cart)
	}
}

func TestAParkedRunOfTheFirstReleaseResumesWithItsHiddenCases(t *testing.T) {
	t.Parallel()
	w := releasedWorld(t)
	if end := w.Loopgate("answer", "dd48", "approve"); end.Exit != 0 {
		t.Fatal(end)
	}
	resumed := w.Loopgate("resume", "dd48", "--yes", "--json")
	result := w.Loopgate("status", "dd48", "--json").String()
	// Only the hidden case can have sent the maker's first fix back.
	if resumed.Exit != 0 || gjson.Get(result, "rounds").Int() != 2 || gjson.Get(result, "turns").Int() != 5 {
		t.Fatalf("exit status %d after %s", resumed.Exit, resumed)
	}
	w.Git("cat-file", "-e", gjson.Get(result, "branch").Str+":test/more.test.sh")
}

func TestAFirstReleaseJournalWithALineLostIsRefused(t *testing.T) {
	t.Parallel()
	w := releasedWorld(t)
	paths, _ := filepath.Glob(filepath.Join(w.Dir, ".git/loopgate/runs/*b0fa/journal.jsonl"))
	whole, err := os.ReadFile(paths[0])
	w.Must(err)
	for _, lost := range []string{"run", "prepared", "check", "stage", "turn_started", "turn", "plan", "decision", "answer", "gate_drafted", "gate_proved", "gate_locked", "moved", "commit"} {
		before, rest, found := strings.Cut(string(whole), `{"type":"`+lost+`",`)
		_, after, _ := strings.Cut(rest, "\n")
		w.Must(os.WriteFile(paths[0], []byte(before+after), 0o600))
		if end := w.Loopgate("status", "b0fa"); !found || !strings.Contains(end.String(), "damaged") {
			t.Errorf("without its first %s it shows %s", lost, end)
		}
	}
}
