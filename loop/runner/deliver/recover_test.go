package deliver

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"loopgate/adapters/git"
)

// killOrder has a child process apply the change, or with none recover, and die before
// its nth write, or before the write whose description ends in At.
type killOrder struct {
	Change *Change
	N      int
	At     string
}

const killVariable = "LOOPGATE_TEST_KILL"

func TestMain(m *testing.M) {
	var order killOrder
	if json.Unmarshal([]byte(os.Getenv(killVariable)), &order) != nil {
		os.Exit(m.Run())
	}
	ctx, writes := context.Background(), 0
	t := &transaction{repo: must(git.Open(ctx, ".")), beforeWrite: func(what string) error {
		writes++
		if writes == order.N || order.At != "" && strings.HasSuffix(what, order.At) {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}
		return nil
	}}
	if order.Change == nil {
		must(t.recover(ctx))
	} else if err := t.apply(ctx, *order.Change); err != nil {
		panic(err)
	}
}

// killed reports whether the child came as far as the order says.
func (c *checkout) killed(order killOrder) bool {
	c.t.Helper()
	child := c.Command(c.repo.Top, must(os.Executable()))
	child.Env = append(child.Env, killVariable+"="+string(must(json.Marshal(order))), "GORACE=atexit_sleep_ms=0")
	output, err := child.CombinedOutput()
	if err != nil && child.ProcessState.Exited() {
		c.t.Fatalf("%v\n%s", err, output)
	}
	return err != nil
}

func TestAKillAtEachWriteIsUndone(t *testing.T) {
	onBothPaths(t, everyKind, func(t *testing.T, c *checkout) {
		before, undone := c.everything(), 0
		for n := 1; c.killed(killOrder{Change: &c.change, N: n}); n++ {
			notice := must(Recover(t.Context(), c.repo))
			// Only the clearing up comes after the change counts as made.
			if notice == finishedNotice || notice == "" && undone > 0 {
				break
			}
			if notice == undoneNotice {
				undone++
			}
			c.wantAsBefore(before, "after a kill and "+notice)
		}
		if undone < 20 {
			t.Errorf("only %d kills were undone", undone)
		}
		c.wantApplied()
	})
}

func TestAKillAtEachWriteOfTheUndoIsUndone(t *testing.T) {
	c := newCheckout(t, everyKind, true)
	before := c.everything()
	for n, more := 1, true; more; n++ {
		c.killed(killOrder{Change: &c.change, At: "move HEAD"})
		more = c.killed(killOrder{N: n})
		must(Recover(t.Context(), c.repo))
		c.wantAsBefore(before, "after two kills")
	}
}

// The kill falls after code is written, and before tool is.
func TestWhatIsTypedAfterAKillStays(t *testing.T) {
	afterKill := func(t *testing.T, c *checkout, typed string) string {
		t.Helper()
		c.killed(killOrder{Change: &c.change, At: "/old/tool"})
		c.sh(typed)
		return must(Recover(t.Context(), c.repo))
	}
	t.Run("in a new file, so it is finished", func(t *testing.T) {
		onBothPaths(t, everyKind, func(t *testing.T, c *checkout) {
			if notice := afterKill(t, c, "echo typed >> code"); notice != finishedNotice || c.sh("cat code") != "6\nchanged\ntyped\n" {
				t.Error(notice, c.sh("cat code"))
			}
			c.wantApplied("code")
		})
	})
	t.Run("in an old file, so it is undone", func(t *testing.T) {
		onBothPaths(t, everyKind, func(t *testing.T, c *checkout) {
			notice := afterKill(t, c, "echo typed >> tool")
			if status := c.sh("git status --short; cat tool"); notice != undoneNotice || status != " M tool\n5\ntyped\n" {
				t.Error(notice, status)
			}
		})
	})
	t.Run("in both, so the original is kept beside it", func(t *testing.T) {
		onBothPaths(t, everyKind, func(t *testing.T, c *checkout) {
			notice := afterKill(t, c, "echo typed >> tool; echo typed >> code")
			kept := must(filepath.Glob(filepath.Join(c.repo.GitDir, "loopgate", ".loopgate-kept-*")))
			if len(kept) != 1 || !strings.Contains(notice, "since: code (the earlier versions are in "+kept[0]) {
				t.Fatal(notice, kept)
			}
			if status := c.sh("git status --short; cat code " + kept[0] + "/code"); status != " M code\n M tool\n6\nchanged\ntyped\n6\n" {
				t.Error(status)
			}
		})
	})
	t.Run("and committed, so the files are finished", func(t *testing.T) {
		c := newCheckout(t, everyKind, true)
		notice := afterKill(t, c, "rm .git/index.lock; git commit -qm Mine code")
		tree := must(c.repo.WorkingTree(t.Context(), nil))
		if notice != finishedNotice || tree != c.change.To || c.sh("git log -1 --format=%s") != "Mine\n" {
			t.Error(notice, c.sh("git status --short"))
		}
	})
}
