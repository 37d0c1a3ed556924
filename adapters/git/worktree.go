package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Worktree is a folder that loopgate fills from trees and snapshots into them.
// Those who work in it see a repository of their own, which borrows the user's
// objects and has no remote. loopgate never reads that repository: it uses the
// user's object store, with an index kept beside the folder.
type Worktree struct {
	Dir  string
	repo *Repo
	// side holds the index and the ignore rules.
	side string
	tags []byte
	// snapshot is the last one taken, until the folder is handed out again.
	snapshot string
}

// Worktree opens the folder, making it if need be. Files that match the
// gitignore patterns in exclude stay out of its snapshots.
func (r *Repo) Worktree(ctx context.Context, dir, side string, exclude []string) (*Worktree, error) {
	w := &Worktree{Dir: dir, repo: r, side: side}
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.MkdirAll(side, 0o700)); err != nil {
		return nil, err
	}
	_ = os.Remove(w.index() + ".lock") // a crash leaves one, and the run has a single owner
	// Builds that take their version from `git describe` need the tags.
	w.tags, _ = r.call().output(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags/")
	return w, w.Exclude(ctx, exclude)
}

func (w *Worktree) index() string    { return filepath.Join(w.side, "index") }
func (w *Worktree) excludes() string { return filepath.Join(w.side, "exclude") }

// Exclude sets the patterns that stay out of snapshots.
func (w *Worktree) Exclude(ctx context.Context, patterns []string) error {
	return w.repo.writeExcludes(ctx, w.excludes(), patterns)
}

func (w *Worktree) call() call {
	git := w.repo.call().withIndex(w.index()).withEnv("GIT_DIR="+w.repo.GitDir, "GIT_WORK_TREE="+w.Dir)
	git.dir = w.Dir
	return git.withSettings("core.excludesFile="+w.excludes(), "core.sparseCheckout=false", "index.sparse=false",
		"core.trustctime=true", "core.checkStat=default")
}

// Checkout makes the folder's files those of the tree, and removes all others except
// the ignored ones. In the folder's own repository, head is HEAD and the tree is staged.
func (w *Worktree) Checkout(ctx context.Context, tree, head string) error {
	return w.checkout(ctx, tree, head, "clean", "-ffdq")
}

// CheckoutPristine is Checkout that removes ignored files too, except those that match the patterns.
func (w *Worktree) CheckoutPristine(ctx context.Context, tree, head string, keep []string) error {
	clean := []string{"clean", "-ffdqx"}
	for _, pattern := range keep {
		clean = append(clean, "--exclude="+pattern)
	}
	w.snapshot = ""
	return w.checkout(ctx, tree, head, clean...)
}

func (w *Worktree) checkout(ctx context.Context, tree, head string, clean ...string) error {
	if err := os.MkdirAll(w.Dir, 0o700); err != nil {
		return err
	}
	// Straight after a snapshot the folder is that tree, and walking it again would only cost time.
	if w.snapshot != tree {
		if err := w.call().run(ctx, "read-tree", "--reset", "-u", tree); err != nil {
			return err
		}
		if err := w.call().run(ctx, clean...); err != nil {
			return err
		}
	}
	w.snapshot = ""
	return w.writeRepository(head)
}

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

// CheckoutSubmodules fills those of the tree's submodules that the user's checkout has.
func (w *Worktree) CheckoutSubmodules(ctx context.Context, files map[string]Entry) error {
	for path, entry := range files {
		if entry.Mode != ModeSubmodule {
			continue
		}
		source := filepath.Join(w.repo.Top, path)
		module, err := Open(ctx, source)
		if err != nil || module.Top != source {
			continue // the user has not initialised it either
		}
		inner, err := module.Worktree(ctx, filepath.Join(w.Dir, path), filepath.Join(w.side, "modules", path), nil)
		if err == nil {
			err = inner.Checkout(ctx, entry.ID, entry.ID)
		}
		var innerFiles map[string]Entry
		if err == nil {
			innerFiles, err = module.Files(ctx, entry.ID)
		}
		if err == nil {
			err = inner.CheckoutSubmodules(ctx, innerFiles)
		}
		if err != nil {
			return fmt.Errorf("submodule %s: %w", path, err)
		}
	}
	return nil
}

// Snapshot returns a tree of the folder as it is, without the files in omit even if they are no longer ignored.
func (w *Worktree) Snapshot(ctx context.Context, omit ...string) (string, error) {
	if err := addAll(ctx, w.call()); err != nil {
		return "", err
	}
	if len(omit) > 0 {
		if err := w.call().withInput(strings.Join(omit, "\x00")).run(ctx, "update-index", "--force-remove", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	var err error
	w.snapshot, err = w.call().text(ctx, "write-tree")
	return w.snapshot, err
}

// Disturbed lists the checked-out files that have been changed or removed, and
// the files or whole folders that have appeared and are not ignored.
func (w *Worktree) Disturbed(ctx context.Context) (modified, added []string, err error) {
	records, err := w.call().records(ctx, "ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard", "--directory", "--no-empty-directory")
	for _, record := range records {
		if tag, path, _ := strings.Cut(record, " "); tag == "?" {
			added = append(added, path)
		} else {
			modified = append(modified, path)
		}
	}
	return modified, added, err
}

// Untracked lists the files that a snapshot would add.
func (w *Worktree) Untracked(ctx context.Context) ([]string, error) {
	return w.call().records(ctx, "ls-files", "-z", "--others", "--exclude-standard")
}

// Strays returns patterns for what is in the folder and not in its tree: all of
// it, and the part that a snapshot would take.
func (w *Worktree) Strays(ctx context.Context) (all, unignored []string, err error) {
	list := []string{"ls-files", "-z", "--others", "--directory"}
	if all, err = w.call().records(ctx, list...); err == nil {
		unignored, err = w.call().records(ctx, slices.Concat(list, []string{"--exclude-standard", "--no-empty-directory"})...)
	}
	return Patterns(all), Patterns(unignored), err
}

var patternEscapes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?")

// Patterns returns gitignore patterns that match just these paths.
func Patterns(paths []string) []string {
	patterns := make([]string, len(paths))
	for i, path := range paths {
		patterns[i] = "/" + patternEscapes.Replace(path)
	}
	return patterns
}
