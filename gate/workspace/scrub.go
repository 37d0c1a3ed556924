package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Scrub removes each file outside the tree that was written after the set-up, ignored or not. A build or a
// runner's cache holds copies of the tests that it saw, and those of hidden cases must not reach the maker.
// If that removes part of what the set-up made, the next Sync runs the set-up again.
func (w *Workspace) Scrub(ctx context.Context) error {
	record, err := os.Stat(w.recordPath())
	var setUpAt time.Time
	if err == nil {
		setUpAt = record.ModTime()
	}
	if err := w.clearSiblings(); err != nil {
		return err
	}
	w.worktree.MarkDirty()
	outside, _, err := w.worktree.Untracked(ctx)
	if err != nil {
		return err
	}
	for _, name := range outside {
		root := filepath.Join(w.Dir(), name)
		if slices.Contains(w.setup.Made, name) {
			damaged, err := removeWrittenSince(root, setUpAt)
			if err != nil {
				return err
			}
			if !damaged {
				continue
			}
		}
		if err := os.RemoveAll(root); err != nil {
			return err
		}
	}
	return nil
}

// clearSiblings removes everything else from the folder above the project, to which agents can write too.
func (w *Workspace) clearSiblings() error {
	above := filepath.Dir(w.Dir())
	entries, err := os.ReadDir(above)
	for _, entry := range entries {
		if entry.Name() != filepath.Base(w.Dir()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(above, entry.Name())))
		}
	}
	return err
}

// removeWrittenSince removes the files below root that changed after since.
// It reports damage if one of them lay outside a cache, since the set-up may have made that one.
func removeWrittenSince(root string, since time.Time) (damaged bool, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		var stat unix.Stat_t
		if err != nil || entry.IsDir() || unix.Lstat(path, &stat) != nil {
			return err
		}
		// Unlike the time of modification, that of the last change cannot be copied from another file.
		if !time.Unix(stat.Ctim.Unix()).After(since) {
			return nil
		}
		if !isInCache(strings.TrimPrefix(path, root)) {
			damaged = true
		}
		return os.Remove(path)
	})
	return damaged, err
}

// isInCache takes a path below a folder of installed packages. Its dot folders are caches, apart from the package manager's own.
func isInCache(below string) bool {
	if strings.Contains(below, "/__pycache__/") {
		return true
	}
	isInstalled := strings.HasPrefix(below, "/.pnpm/") || strings.HasPrefix(below, "/.bin/")
	return strings.HasPrefix(below, "/.") && !isInstalled
}
