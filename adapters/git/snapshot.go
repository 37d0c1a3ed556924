package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// NewFiles is what has appeared in a folder.
type NewFiles struct {
	// Added lists the files that git does not ignore, and the ignored ones that were added by force.
	Added []string
	// Excluded lists those that were added by force, and match the patterns that stay out of snapshots.
	Excluded []string
	// Worktrees lists the folders that were another git worktree. Their files are among Added.
	Worktrees []string
}

// Snapshot returns a tree of the folder as it is. Of the new files, it takes those that admit returns.
func (w *Worktree) Snapshot(ctx context.Context, admit func(NewFiles) []string) (string, error) {
	if err := os.MkdirAll(w.Dir, 0o700); err != nil { // it may have been removed whole
		return "", err
	}
	var found NewFiles
	var forced []string
	var group errgroup.Group
	group.Go(func() error { return add(ctx, w.call(), "--update") })
	group.Go(func() error {
		forced, found.Excluded = w.forced(ctx)
		return nil
	})
	err := w.findUntracked(ctx, &found)
	if err = errors.Join(err, group.Wait()); err != nil {
		return "", err
	}
	found.Added = append(found.Added, forced...)
	if err := w.addNew(ctx, admit(found)); err != nil {
		return "", err
	}
	w.exact, err = w.call().text(ctx, "write-tree")
	w.checkedOut = w.exact
	return w.exact, err
}

func (w *Worktree) addNew(ctx context.Context, added []string) error {
	if len(added) == 0 {
		return nil
	}
	update := func(paths []string, options ...string) error {
		return w.call().withInput(strings.Join(paths, "\x00")).run(ctx, slices.Concat([]string{"update-index"}, options, []string{"-z", "--stdin"})...)
	}
	if err := update(added, "--add", "--remove", "--replace"); err != nil {
		return err
	}
	if !w.foldsCase() {
		return nil
	}
	// On such a disk, a file that was renamed by letter case is still found under its old name.
	tracked, err := w.call().records(ctx, "ls-files", "-z")
	if err != nil {
		return err
	}
	spelling := map[string]string{}
	for _, name := range added {
		spelling[strings.ToLower(name)] = name
	}
	renamed := slices.DeleteFunc(tracked, func(name string) bool { return cmp.Or(spelling[strings.ToLower(name)], name) == name })
	return update(renamed, "--force-remove")
}

// foldsCase reports whether the workspace's disk takes names that differ in letter case for the same.
func (w *Worktree) foldsCase() bool {
	_, err := os.Stat(filepath.Join(w.stateDir, strings.ToUpper(filepath.Base(w.excludes()))))
	return err == nil
}

// findUntracked lists the new files. Scaffolding tools make repositories of their own, which would hide their files, so their .git is removed.
func (w *Worktree) findUntracked(ctx context.Context, found *NewFiles) error {
	for {
		names, err := w.call().records(ctx, "ls-files", "-z", "--others", "--exclude-standard")
		nested := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(name, "/") })
		if err != nil || nested < 0 {
			found.Added = names
			return err
		}
		inner := filepath.Join(w.Dir, names[nested], ".git")
		if _, err := os.Lstat(inner); err != nil {
			return err
		}
		if isLinkedWorktree(filepath.Dir(inner)) {
			found.Worktrees = append(found.Worktrees, strings.TrimSuffix(names[nested], "/"))
		}
		if err := os.RemoveAll(inner); err != nil {
			return err
		}
	}
}

// isLinkedWorktree reports whether `git worktree add` made the folder.
func isLinkedWorktree(dir string) bool {
	link, _ := os.ReadFile(filepath.Join(dir, ".git")) // elsewhere that is a folder, or absent
	return filepath.Base(filepath.Dir(strings.TrimSpace(string(link)))) == "worktrees"
}

// forced lists the ignored files that `git add --force` has put in the folder's own index.
func (w *Worktree) forced(ctx context.Context) (wanted, excluded []string) {
	ignored := func(git call, rules ...string) []string {
		// Whoever works in the folder may have damaged that index, and it then names nothing.
		names, _ := git.records(ctx, append([]string{"ls-files", "-z", "--cached", "--ignored"}, rules...)...)
		return names
	}
	theirs := w.call().withIndex(filepath.Join(w.Dir, ".git", "index"))
	staged := ignored(theirs, "--exclude-standard")
	if len(staged) == 0 {
		return nil, nil
	}
	tracked := setOf(ignored(w.call(), "--exclude-standard"))
	alwaysExcluded := setOf(ignored(theirs, excluding(slices.Concat(toolCaches, w.patterns))...))
	for _, name := range staged {
		_, err := os.Lstat(filepath.Join(w.Dir, name))
		switch {
		case tracked[name] || err != nil:
		case alwaysExcluded[name]:
			excluded = append(excluded, name)
		default:
			wanted = append(wanted, name)
		}
	}
	return wanted, excluded
}

func setOf(names []string) map[string]bool {
	members := make(map[string]bool, len(names))
	for _, name := range names {
		members[name] = true
	}
	return members
}
