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
// The next Sync makes again whatever part of the set-up that takes with it.
func (w *Workspace) Scrub(ctx context.Context) error {
	record, err := os.Stat(w.recordPath())
	var setUpAt time.Time
	if err == nil {
		setUpAt = record.ModTime()
	}
	if err := w.clearBeside(); err != nil {
		return err
	}
	w.files.MarkDirty()
	outside, _, err := w.files.Untracked(ctx)
	if err != nil {
		return err
	}
	for _, name := range outside {
		root := filepath.Join(w.Dir(), name)
		removeWhole := !slices.Contains(w.setup.Left, name)
		if !removeWhole {
			if removeWhole, err = removeWrittenSince(root, setUpAt); err != nil {
				return err
			}
		}
		if removeWhole {
			if err := os.RemoveAll(root); err != nil {
				return err
			}
		}
	}
	return nil
}

// clearBeside empties the folder above the project, to which agents can write too.
func (w *Workspace) clearBeside() error {
	above := filepath.Dir(w.Dir())
	entries, err := os.ReadDir(above)
	for _, entry := range entries {
		if entry.Name() != filepath.Base(w.Dir()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(above, entry.Name())))
		}
	}
	return err
}

// removeWrittenSince also reports whether any such file lay outside a cache, and so may have been one that the set-up made.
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
		below := strings.TrimPrefix(path, root)
		damaged = damaged || !strings.Contains(below, "/__pycache__/") && !isCacheFolder(below)
		return os.Remove(path)
	})
	return damaged, err
}

func isCacheFolder(below string) bool {
	return strings.HasPrefix(below, "/.") && !strings.HasPrefix(below, "/.pnpm/") && !strings.HasPrefix(below, "/.bin/")
}

// lentPath holds the tree that the workspace was left at while the run waits for a person.
func (w *Workspace) lentPath() string { return filepath.Join(w.stateDir, "lent") }

// Lend sets the workspace to the work, so that whatever differs from it later is known to be a person's doing.
func (w *Workspace) Lend(ctx context.Context, tree, head string) error {
	w.freshAt = ""
	if w.LentAt() != "" || !w.Holds() {
		return nil
	}
	if err := w.viewTree(ctx, tree); err != nil {
		return err
	}
	if err := w.checkout(ctx, head); err != nil {
		return err
	}
	return os.WriteFile(w.lentPath(), []byte(tree), 0o600)
}

// LentAt returns the tree that the workspace was lent at, or "".
func (w *Workspace) LentAt() string {
	tree, _ := os.ReadFile(w.lentPath()) // most of the time it is not lent
	return string(tree)
}

// Reclaim ends the loan, once what the person did is kept elsewhere.
func (w *Workspace) Reclaim() error {
	if err := os.Remove(w.lentPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
