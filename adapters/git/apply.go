package git

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// IndexPath is the checkout's index.
func (r *Repo) IndexPath() string { return filepath.Join(r.GitDir, "index") }

// Differing lists the deltas' files that are in the checkout, and are not as the deltas' old side has them.
func (r *Repo) Differing(ctx context.Context, deltas []Delta, scratch string) ([]string, error) {
	var entries strings.Builder
	for _, delta := range deltas {
		if delta.Old.IsFile() {
			fmt.Fprintf(&entries, "%s %s\t%s\x00", delta.Old.Mode, delta.Old.ID, delta.Path)
		}
	}
	git := r.call().withIndex(filepath.Join(scratch, "old.index")).withSettings("core.sparseCheckout=false")
	if err := git.withInput(entries.String()).run(ctx, "update-index", "-z", "--index-info"); err != nil {
		return nil, err
	}
	if err := git.run(ctx, "update-index", "-q", "--refresh"); err != nil {
		return nil, err
	}
	return git.records(ctx, "diff-files", "-z", "--name-only", "--diff-filter=MT")
}

// Export writes the new side of the deltas below dir as git would check it out, filters and line endings included.
func (r *Repo) Export(ctx context.Context, tree string, deltas []Delta, dir, scratch string) error {
	git := r.call().withIndex(filepath.Join(scratch, "new.index")).withSettings("core.sparseCheckout=false", "index.sparse=false")
	if err := git.run(ctx, "read-tree", tree); err != nil {
		return err
	}
	var files []string
	for _, delta := range deltas {
		if delta.New.IsFile() {
			files = append(files, delta.Path+"\x00")
		}
	}
	git = git.withInput(strings.Join(files, ""))
	changesAttributes := slices.ContainsFunc(deltas, func(delta Delta) bool { return path.Base(delta.Path) == ".gitattributes" })
	if !changesAttributes {
		// Filters run in the checkout, where they find the project's own scripts.
		return git.run(ctx, "checkout-index", "-z", "--stdin", "--prefix="+dir+"/")
	}
	// In an empty folder git reads the tree's attributes, and not those that the checkout still has.
	git.dir = dir
	return git.withEnv("GIT_DIR="+r.GitDir, "GIT_WORK_TREE="+dir).run(ctx, "checkout-index", "-z", "--stdin")
}

// ForwardedIndex writes to a new file what the checkout's index becomes when HEAD moves from one tree to another.
func (r *Repo) ForwardedIndex(ctx context.Context, from, to, file string) error {
	if err := copyIndex(r.IndexPath(), file); err != nil {
		return err
	}
	return r.call().withIndex(file).run(ctx, "read-tree", "-m", "-i", from, to)
}

// MoveHead moves the checkout's branch, if it is still at from. Git inherits the held
// file, so a lock on it lasts until git has ended, even if loopgate is killed first.
func (r *Repo) MoveHead(ctx context.Context, from, to string, held *os.File) error {
	cmd := r.call().command(ctx, []string{"update-ref", "-m", "loopgate apply: Fast-forward", "HEAD", to, from})
	cmd.ExtraFiles = []*os.File{held}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("git update-ref: %s (%w)", strings.Join(strings.Fields(string(output)), " "), err)
	}
	return nil
}

// RemoveHeadLocks removes what a killed MoveHead has left. A lock that names another commit is not loopgate's, and stays.
func (r *Repo) RemoveHeadLocks(branch, to string) {
	locks := []string{filepath.Join(r.GitDir, "HEAD.lock")}
	if branch != "" {
		locks = append(locks, filepath.Join(r.CommonDir, "refs", "heads", branch+".lock"))
	}
	content, _ := os.ReadFile(locks[len(locks)-1])
	if strings.TrimSpace(string(content)) != to {
		return
	}
	for _, lock := range locks {
		_ = os.Remove(lock) // if it stays, git names it
	}
}

// AfterFastForward does what `git merge` does once HEAD has moved. As there, a failure undoes nothing.
func (r *Repo) AfterFastForward(ctx context.Context, from string) {
	_ = r.call().run(ctx, "update-index", "-q", "--refresh")
	if from != "" {
		_ = r.SetRef(ctx, "ORIG_HEAD", from)
	}
	if hook := r.Hook(ctx, "post-merge"); hook != "" {
		// As git does, the shell runs a hook that names no interpreter.
		cmd := exec.CommandContext(ctx, "sh", "-c", `"$0" 0`, hook)
		cmd.Dir, cmd.Stdout, cmd.Stderr = r.Top, os.Stderr, os.Stderr
		_ = cmd.Run()
	}
}

// Merging reports whether the checkout is in the middle of a merge or a cherry-pick.
func (r *Repo) Merging() bool {
	return slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(r.GitDir, name))
		return err == nil
	})
}
