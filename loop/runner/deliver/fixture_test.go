package deliver

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loopgate/adapters/git"
	"loopgate/internal/testenv"
)

// checkout is a user's repository, and a change that waits on the branch "result".
type checkout struct {
	testenv.Env
	t      *testing.T
	repo   *git.Repo
	change Change
}

// everyKind has an edit, a new file in new folders, a folder that becomes a file and the
// reverse, a link, a folder that becomes a link, a mode, and a rename by letter case.
var everyKind = scenario{
	before: `mkdir data lib; echo 1 > data/run; echo 2 > lib/x; echo 3 > config; echo 4 > Readme; echo 5 > tool; echo 6 > code; ln -s code link; chmod 750 data`,
	after: `rm -r data lib config link; echo file > data; ln -s config lib; mkdir -p config new/deep; echo 7 > config/a; echo 8 > new/deep/b
		mv Readme README; chmod +x tool; echo changed >> code; ln -s tool link`,
}

// scenario has scripts that make the first commit, the result, and then what the user has not committed.
type scenario struct{ before, after, mine string }

// newCheckout makes a change that fast-forwards, or else one that only changes files.
func newCheckout(t *testing.T, s scenario, fastForward bool) *checkout {
	t.Helper()
	c := &checkout{Env: testenv.New(t), t: t}
	c.Apply(t)
	c.repo = must(git.Open(t.Context(), c.Repo(t, nil)))
	c.sh(s.before + "\ngit add -A; git commit -qm Before; git switch -qc result")
	c.sh(s.after + "\ngit add -A; git commit -qm After; git switch -q main")
	c.sh(s.mine)
	c.change = Change{From: c.resolve("main^{tree}"), To: c.resolve("result^{tree}")}
	if fastForward {
		c.change.Head = &HeadMove{Branch: "main", From: c.resolve("main"), To: c.resolve("result")}
	}
	return c
}

func onBothPaths(t *testing.T, s scenario, test func(t *testing.T, c *checkout)) {
	t.Run("fast-forward", func(t *testing.T) { test(t, newCheckout(t, s, true)) })
	t.Run("files", func(t *testing.T) { test(t, newCheckout(t, s, false)) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (c *checkout) resolve(name string) string { return c.repo.Resolve(c.t.Context(), name) }

func (c *checkout) sh(script string) string {
	c.t.Helper()
	output, err := c.Command(c.repo.Top, "sh", "-ec", script).CombinedOutput()
	if err != nil {
		c.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func (c *checkout) applyWith(beforeWrite func(what string) error) error {
	return (&transaction{repo: c.repo, beforeWrite: beforeWrite}).apply(c.t.Context(), c.change)
}

// everything describes each file and folder, the index, HEAD, and any lock or leftover in the git directory.
func (c *checkout) everything() string {
	var all strings.Builder
	err := filepath.WalkDir(c.repo.Top, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, c.repo.Top)
		switch {
		case err != nil:
			return err
		case name == "/.git/objects" || name == "/.git/hooks":
			return fs.SkipDir
		case name == "/.git/loopgate" || name == "/.git/loopgate/apply.lock":
			return nil
		}
		content, _ := os.ReadFile(path)
		target, _ := os.Readlink(path)
		fmt.Fprintf(&all, "%s %v %q %s\n", name, must(entry.Info()).Mode(), content, target)
		return nil
	})
	if err != nil {
		c.t.Fatal(err)
	}
	return all.String()
}

func (c *checkout) wantAsBefore(before, when string) {
	c.t.Helper()
	if now := c.everything(); now != before {
		c.t.Fatalf("%s, the checkout is\n%s\nand was\n%s", when, now, before)
	}
}

// wantApplied takes the files that differ from the result all the same.
func (c *checkout) wantApplied(except ...string) {
	c.t.Helper()
	tree := must(c.repo.WorkingTree(c.t.Context(), nil))
	if differing := must(c.repo.Changed(c.t.Context(), c.change.To, tree)); fmt.Sprint(differing) != fmt.Sprint(except) {
		c.t.Errorf("these differ from the result: %q, want %q", differing, except)
	}
	head := "main"
	if c.change.Head != nil {
		head = c.change.Head.To
	}
	if c.resolve("HEAD") != c.resolve(head) || c.sh("git diff --cached --name-only") != "" {
		c.t.Errorf("HEAD or the index is not at %s", head)
	}
	if exists(filepath.Join(c.repo.GitDir, "loopgate", "apply")) || exists(c.repo.IndexPath()+".lock") {
		c.t.Error("the apply has left its stage or its lock")
	}
}
