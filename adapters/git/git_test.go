package git_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopgate/adapters/git"
	"loopgate/internal/testenv"
	"loopgate/state"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func open(t *testing.T, files map[string]string) (testenv.Env, *git.Repo) {
	t.Helper()
	env := testenv.New(t)
	env.Apply(t)
	return env, must(git.Open(t.Context(), env.Repo(t, files)))(t)
}

func TestHunksRebuildEveryKindOfChange(t *testing.T) {
	long := strings.Repeat("the same line\n", 20)
	_, repo := open(t, map[string]string{
		"edit.txt": "a\nb\nc\nd\ne\n", "gone.txt": "x\n", "old name.txt": long + "1\n", "image.png": "\x00a",
		"hid.go": "1\n", "no-newline": "a\nb", "tricky": "index 1..2\n@@ -1 +1 @@\n",
	})
	for _, gone := range []string{"gone.txt", "old name.txt"} {
		must(0, os.Remove(filepath.Join(repo.Top, gone)))(t)
	}
	testenv.Write(t, repo.Top, map[string]string{
		"edit.txt": "new\na\nc\nD\ne\n", "新 \"name\".txt": long + "2\n", "image.png": "\x00b", "hid.go": "2\n",
		".gitattributes": "hid.go -diff\n", "no-newline": "a\nb\nc", "tricky": "@@ -5 +5 @@\n",
	})
	changes := must(repo.Changes(t.Context(), "HEAD", must(repo.WorkingTree(t.Context(), nil))(t)))(t)
	var got []string
	for _, change := range changes {
		got = append(got, fmt.Sprint(change.Status, " ", change.Path, " ", change.Binary))
		if rebuilt := apply(change); !bytes.Equal(rebuilt, change.After) {
			t.Errorf("%s: the hunks %v give %q, want %q", change.Path, change.Hunks, rebuilt, change.After)
		}
	}
	want := []string{
		"A .gitattributes false", "M edit.txt false", "D gone.txt false", "M hid.go false", "M image.png true",
		"M no-newline false", "M tricky false", "R 新 \"name\".txt false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func apply(change state.FileChange) []byte {
	lines, after := slices.Collect(bytes.Lines(change.Before)), slices.Collect(bytes.Lines(change.After))
	for _, hunk := range slices.Backward(change.Hunks) {
		lines = slices.Replace(lines, hunk.OldStart-1, hunk.OldStart-1+hunk.OldLines, after[hunk.NewStart-1:hunk.NewStart-1+hunk.NewLines]...)
	}
	return bytes.Join(lines, nil)
}

func TestAWorktreeIgnoresWhatItsUsersDoToGit(t *testing.T) {
	env, repo := open(t, map[string]string{"a.txt": "a\n", "b.txt": "b\n", ".gitignore": "built\n"})
	ctx, root := t.Context(), t.TempDir()
	head, start := repo.Resolve(ctx, "HEAD"), repo.Resolve(ctx, "HEAD^{tree}")
	work := must(repo.Worktree(ctx, filepath.Join(root, "work"), filepath.Join(root, "side"), nil))(t)
	must(0, work.Checkout(ctx, start, head))(t)
	if status := env.Git(t, work.Dir, "status", "--porcelain"); status != "" {
		t.Errorf("a fresh worktree shows %q", status)
	}

	env.Git(t, work.Dir, "update-index", "--assume-unchanged", "a.txt")
	testenv.Write(t, work.Dir, map[string]string{"a.txt": "A\n", "new.txt": "n\n", "built": "x", ".git/info/exclude": "new.txt\n", "node_modules/x.js": ""})
	changed := must(repo.Changed(ctx, start, must(work.Snapshot(ctx, func(found git.NewFiles) []string { return found.Added }))(t)))(t)
	if want := []string{"a.txt", "new.txt"}; !slices.Equal(changed, want) {
		t.Errorf("the snapshot has %q, want %q", changed, want)
	}

	must(0, os.RemoveAll(filepath.Join(work.Dir, ".git")))(t)
	must(0, work.CheckoutPristine(ctx, start, head, []string{"node_modules/"}))(t)
	if left := env.Git(t, work.Dir, "status", "--porcelain", "--ignored"); left != "!! node_modules/" {
		t.Errorf("after a checkout and a wipe, git shows %q", left)
	}
}

func TestEditPutsAFileInAFoldersPlace(t *testing.T) {
	_, repo := open(t, map[string]string{"dir/a": "a", "keep": "k"})
	ctx := t.Context()
	entry := git.Entry{Mode: git.ModeExecutable, ID: must(repo.Store(ctx, []byte("x")))(t)}
	tree := must(repo.Edit(ctx, repo.Resolve(ctx, "HEAD^{tree}"), map[string]git.Entry{"dir": entry, "dir/a": {}}))(t)
	if files := must(repo.Files(ctx, tree))(t); len(files) != 2 || files["dir"] != entry {
		t.Errorf("the tree holds %v", files)
	}
}

func TestCommitsAreSignedWhenTheUsersAre(t *testing.T) {
	env, repo := open(t, map[string]string{"gpg": "#!/bin/sh\ncat >/dev/null\necho '[GNUPG:] BEGIN\n[GNUPG:] SIG_CREATED D' >&2\necho '-----BEGIN PGP SIGNATURE-----'\n"})
	env.Git(t, repo.Top, "config", "commit.gpgSign", "true")
	env.Git(t, repo.Top, "config", "gpg.program", filepath.Join(repo.Top, "gpg"))
	commit := must(repo.Commit(t.Context(), repo.Resolve(t.Context(), "HEAD^{tree}"), "", "Message"))(t)
	if raw := env.Git(t, repo.Top, "cat-file", "commit", commit); !strings.Contains(raw, "\ngpgsig ") || !strings.Contains(raw, "author Test <") {
		t.Errorf("the commit is not the user's, signed:\n%s", raw)
	}
}

func TestTheBaseIsTheDefaultBranchWhateverItsName(t *testing.T) {
	env, repo := open(t, nil)
	fork := repo.Resolve(t.Context(), "HEAD")
	env.Git(t, repo.Top, "branch", "-m", "主线")
	env.Git(t, repo.Top, "commit", "--allow-empty", "-m", "later")
	env.Git(t, repo.Top, "switch", "-c", "feature", fork)
	env.Git(t, repo.Top, "commit", "--allow-empty", "-m", "work")
	for _, ref := range []string{"", "主线"} {
		if base := must(repo.Base(t.Context(), ref))(t); base != fork {
			t.Errorf("Base(%q) = %s, want the fork point %s", ref, base, fork)
		}
	}
}

func TestAWorktreeOfASubmoduleKnowsItsFirstCheckout(t *testing.T) {
	env, parent := open(t, nil)
	env.Git(t, parent.Top, "-c", "protocol.file.allow=always", "submodule", "add", "-q", parent.Top, "my lib")
	first, added := filepath.Join(parent.Top, "my lib"), filepath.Join(t.TempDir(), "added")
	env.Git(t, first, "worktree", "add", "-q", added)
	if checkouts := must(git.Open(t.Context(), added))(t).Checkouts(); len(checkouts) != 2 || !slices.Contains(checkouts, first) {
		t.Errorf("got %q, want %s among two", checkouts, first)
	}
}
