package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/state"
)

// WorkingTree returns a tree of the checkout as it is, untracked files included.
// Untracked files that match the gitignore patterns in exclude are left out.
// The withheld files are as HEAD has them, and their content reaches no object.
func (r *Repo) WorkingTree(ctx context.Context, exclude []string, withheld ...string) (string, error) {
	return r.buildTree(ctx, func(git call, index string) error {
		if err := copyIndex(r.IndexPath(), index); err != nil {
			return err
		}
		if unmerged, _ := git.records(ctx, "ls-files", "-z", "--unmerged"); len(unmerged) > 0 {
			_, path, _ := strings.Cut(unmerged[0], "\t")
			return state.Hinted("finish or abort the merge first", "%s has an unresolved conflict", path)
		}
		excludes := index + ".exclude"
		if err := r.writeExcludes(excludes, exclude); err != nil {
			return err
		}
		git = git.withSettings("core.excludesFile=" + excludes)
		git, err := r.withoutSparseness(ctx, git)
		if err != nil {
			return err
		}
		untracked, _ := git.records(ctx, "ls-files", "-z", "--others", "--exclude-standard")
		if large := TooLarge(r.Top, untracked); len(large) > 0 {
			return state.Hinted("ignore it in .gitignore, and name it under `copy` if the checks need it",
				"the untracked file %s is above the limit of %s", large[0], state.MaxFileText)
		}
		// Another worktree inside the checkout, as some agents make them, is no part of this one's work.
		worktrees := slices.DeleteFunc(untracked, func(name string) bool {
			return !strings.HasSuffix(name, "/") || !isLinkedWorktree(filepath.Join(r.Top, name))
		})
		if err := r.writeExcludes(excludes, slices.Concat(exclude, Patterns(worktrees))); err != nil {
			return err
		}
		return addAllBut(ctx, git, withheld)
	})
}

// withoutSparseness returns a call that also sees the files which lie in a sparse checkout, but outside its patterns.
func (r *Repo) withoutSparseness(ctx context.Context, git call) (call, error) {
	if !exists(filepath.Join(r.GitDir, "info", "sparse-checkout")) || r.Setting(ctx, "bool", "core.sparseCheckout") != "true" {
		return git, nil
	}
	git = git.withSettings("core.sparseCheckout=false", "index.sparse=false")
	entries, err := git.records(ctx, "ls-files", "-z", "-t")
	var present []string
	for _, entry := range entries {
		if name, skipped := strings.CutPrefix(entry, "S "); skipped && exists(filepath.Join(r.Top, name)) {
			present = append(present, name)
		}
	}
	if err != nil || len(present) == 0 {
		return git, err
	}
	return git, git.withInput(strings.Join(present, "\x00")).run(ctx, "update-index", "--no-skip-worktree", "-z", "--stdin")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// MaxFile is state.MaxFileText. A new file above this size would take long to store, and stay in the repository for good.
const MaxFile = 256 << 20

// TooLarge returns those of the files below dir that are too large for a snapshot.
func TooLarge(dir string, files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		info, err := os.Lstat(filepath.Join(dir, file))
		return err != nil || info.Size() <= MaxFile
	})
}

// copyIndex keeps the file's time, by which git knows which entries it cannot trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return fmt.Errorf("read the index: %w", err)
	}
	return errors.Join(os.WriteFile(to, content, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// add passes over what git cannot add, such as a nested repository with no commit.
func add(ctx context.Context, git call, which ...string) error {
	if err := git.run(ctx, append([]string{"add", "--ignore-errors"}, which...)...); !exitedWith(err, 1) {
		return err
	}
	return nil
}

// addAllBut brings a scratch index up to the checkout, except that the withheld files are as in HEAD.
func addAllBut(ctx context.Context, git call, withheld []string) error {
	if len(withheld) == 0 {
		return add(ctx, git, "--all")
	}
	reset, rest := []string{"reset", "--quiet", "--"}, []string{"--all", "--", "."}
	for _, file := range withheld {
		reset = append(reset, ":(literal)"+file)
		rest = append(rest, ":(exclude,literal)"+file)
	}
	if err := git.run(ctx, reset...); err != nil {
		return err
	}
	return add(ctx, git, rest...)
}
