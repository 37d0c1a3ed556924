package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Worktree is a folder that loopgate fills from trees and snapshots into them.
// Those who work in it see a repository of their own, which borrows the user's
// objects and has no remote. loopgate never reads that repository: it uses the
// user's object store, with an index kept beside the folder.
type Worktree struct {
	Dir  string
	repo *Repo
	// stateDir holds the index and the ignore rules.
	stateDir string
	tags     []byte
	// patterns are those given to Exclude.
	patterns []string
	// exact is the tree that the folder's tracked files are known to match, and tidy says that it holds
	// nothing else to remove. They save walking a large repository, until MarkDirty clears them.
	exact string
	tidy  bool
	// checkedOut is the index's tree.
	checkedOut string
}

// Worktree opens the folder, making it if need be. Files that match the
// gitignore patterns in exclude stay out of its snapshots.
func (r *Repo) Worktree(ctx context.Context, dir, stateDir string, exclude []string) (*Worktree, error) {
	w := &Worktree{Dir: dir, repo: r, stateDir: stateDir}
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.MkdirAll(stateDir, 0o700)); err != nil {
		return nil, err
	}
	_ = os.Remove(w.index() + ".lock") // a crash leaves one, and the run has a single owner
	// Builds that take their version from `git describe` need the tags.
	w.tags, _ = r.call().output(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags/")
	return w, w.Exclude(exclude)
}

func (w *Worktree) index() string    { return filepath.Join(w.stateDir, "index") }
func (w *Worktree) excludes() string { return filepath.Join(w.stateDir, "exclude") }

// Exclude sets the patterns that stay out of snapshots.
func (w *Worktree) Exclude(patterns []string) error {
	w.patterns = patterns
	return w.repo.writeExcludes(w.excludes(), patterns)
}

func (w *Worktree) call() call {
	git := w.repo.call().withIndex(w.index()).withEnv("GIT_DIR="+w.repo.GitDir, "GIT_WORK_TREE="+w.Dir)
	git.dir = w.Dir
	// The user's settings describe the disk of their checkout, which may lack features that this one has.
	git = git.withSettings("core.ignoreCase=false", "core.fileMode=true", "core.symlinks=true")
	return git.withSettings("core.excludesFile="+w.excludes(), "core.sparseCheckout=false", "index.sparse=false",
		"core.trustctime=true", "core.checkStat=default", "checkout.workers=0")
}

// Checkout makes the folder's files those of the tree, and removes all others except
// the ignored ones. In the folder's own repository, head is HEAD and the tree is staged.
func (w *Worktree) Checkout(ctx context.Context, tree, head string) error {
	w.tidy = w.exact == tree // another tree may ignore other files
	return w.checkout(ctx, tree, head, "clean", "-ffdq")
}

// CheckoutPristine is Checkout that removes ignored files too, except those that match the patterns.
func (w *Worktree) CheckoutPristine(ctx context.Context, tree, head string, keep []string) error {
	return w.checkout(ctx, tree, head, append([]string{"clean", "-ffdqx"}, excluding(keep)...)...)
}

func (w *Worktree) checkout(ctx context.Context, tree, head string, clean ...string) error {
	exact, tidy := w.exact, w.tidy
	w.MarkDirty()
	if err := os.MkdirAll(w.Dir, 0o700); err != nil {
		return err
	}
	if err := w.readTree(ctx, exact, tree); err != nil {
		return err
	}
	w.checkedOut = tree
	if !tidy {
		if err := w.call().run(ctx, clean...); err != nil {
			return err
		}
	}
	return w.writeRepository(head)
}

// readTree sets the tracked files to a tree. If they are known to match the tree from, it writes only the difference.
func (w *Worktree) readTree(ctx context.Context, from, to string) error {
	if from == to {
		return nil
	}
	if from != "" && w.call().run(ctx, "read-tree", "-m", "-u", from, to) == nil {
		return nil
	}
	return w.call().run(ctx, "read-tree", "--reset", "-u", to)
}

// MarkDirty says that something is about to run in the folder, or write to it.
func (w *Worktree) MarkDirty() { w.exact, w.tidy = "", false }

// writeRepository replaces the folder's .git, and with it any hook, setting or stash left there.
func (w *Worktree) writeRepository(head string) error {
	gitDir := filepath.Join(w.Dir, ".git")
	if err := os.RemoveAll(gitDir); err != nil {
		return err
	}
	config := "[core]\n\trepositoryformatversion = 0\n"
	if w.repo.objectFormat != "sha1" {
		config = "[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = " + w.repo.objectFormat + "\n"
	}
	ours, _ := os.ReadFile(w.excludes())
	users, _ := os.ReadFile(filepath.Join(w.repo.CommonDir, "info", "exclude"))
	files := map[string]string{
		"HEAD": "ref: refs/heads/loopgate\n", "refs/heads/loopgate": head + "\n", "packed-refs": string(w.tags),
		"config": config + "[gc]\n\tauto = 0\n", "info/exclude": string(ours) + string(users),
		"objects/info/alternates": filepath.Join(w.repo.CommonDir, "objects") + "\n",
	}
	if shallow, err := os.ReadFile(filepath.Join(w.repo.CommonDir, "shallow")); err == nil {
		files["shallow"] = string(shallow)
	}
	for name, content := range files {
		path := filepath.Join(gitDir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			return err
		}
	}
	return copyIndex(w.index(), filepath.Join(gitDir, "index"))
}
