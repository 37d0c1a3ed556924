package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Snapshot returns a tree of the folder as it is. Of the new files that are not ignored, it takes those that admit returns.
func (w *Worktree) Snapshot(ctx context.Context, admit func(added []string) []string) (string, error) {
	if err := os.MkdirAll(w.Dir, 0o700); err != nil { // it may have been removed whole
		return "", err
	}
	updated := make(chan error, 1)
	go func() { updated <- add(ctx, w.call(), "--update") }()
	added, err := w.untracked(ctx)
	if err = errors.Join(err, <-updated); err != nil {
		return "", err
	}
	if added = admit(added); len(added) > 0 {
		if err := w.call().withInput(strings.Join(added, "\x00")).run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	w.exact, err = w.call().text(ctx, "write-tree")
	w.checkedOut = w.exact
	return w.exact, err
}

// untracked lists the new files. Scaffolding tools make repositories of their own, which would hide their files, so those are dissolved.
func (w *Worktree) untracked(ctx context.Context) ([]string, error) {
	for {
		names, err := w.call().records(ctx, "ls-files", "-z", "--others", "--exclude-standard")
		nested := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(name, "/") })
		if err != nil || nested < 0 {
			return names, err
		}
		inner := filepath.Join(w.Dir, names[nested], ".git")
		if _, err := os.Lstat(inner); err != nil {
			return nil, err
		}
		if err := os.RemoveAll(inner); err != nil {
			return nil, err
		}
	}
}

// Disturbed lists the checked-out files that have been changed or removed, and the files or whole
// folders that have appeared and are not ignored. Keep is as for CheckoutPristine.
func (w *Worktree) Disturbed(ctx context.Context, keep []string) (modified, added []string, err error) {
	// Git finds suspects on several threads, by their times alone; only those are then read.
	suspects := make(chan bool, 1)
	go func() { suspects <- w.call().run(ctx, "diff-files", "--quiet", "--ignore-submodules=all") != nil }()
	strays, err := w.call().records(ctx, append([]string{"ls-files", "-z", "--others", "--directory"}, excluding(keep)...)...)
	if <-suspects && err == nil {
		modified, err = w.call().records(ctx, "ls-files", "-z", "--modified")
	}
	if len(strays) > 0 && err == nil {
		added, err = w.unignored(ctx)
	}
	if len(modified) == 0 && err == nil {
		w.exact, w.tidy = w.checkedOut, len(strays) == 0
	}
	return modified, added, err
}

func (w *Worktree) unignored(ctx context.Context) ([]string, error) {
	return w.call().records(ctx, "ls-files", "-z", "--others", "--directory", "--exclude-standard", "--no-empty-directory")
}

// Strays lists what is in the folder and not in its tree: all of
// it, and the part that a snapshot would take.
func (w *Worktree) Strays(ctx context.Context) (all, unignored []string, err error) {
	if all, err = w.call().records(ctx, "ls-files", "-z", "--others", "--directory"); err == nil {
		unignored, err = w.unignored(ctx)
	}
	return all, unignored, err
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
