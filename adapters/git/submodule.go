package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

func submodulePaths(files map[string]Entry) []string {
	var paths []string
	for name, entry := range files {
		if entry.Mode == ModeSubmodule {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

// submodule opens one in the user's checkout, or returns nil if the user has not initialised it.
func (r *Repo) submodule(ctx context.Context, name string) *Repo {
	dir := filepath.Join(r.Top, name)
	module, err := Open(ctx, dir)
	if err != nil || module.Top != dir {
		return nil
	}
	return module
}

// DirtySubmodules lists those of a tree's submodules that have uncommitted changes in the checkout.
func (r *Repo) DirtySubmodules(ctx context.Context, files map[string]Entry) []string {
	return slices.DeleteFunc(submodulePaths(files), func(name string) bool {
		module := r.submodule(ctx, name)
		if module == nil {
			return true
		}
		status, err := module.call().text(ctx, "status", "--porcelain", "--ignore-submodules=none", "--untracked-files=normal")
		return err == nil && status == ""
	})
}

// inner returns the part of the folder that holds a submodule, and that submodule's files. It is nil for one that is not initialised.
func (w *Worktree) inner(ctx context.Context, name, commit string) (*Worktree, map[string]Entry, error) {
	module := w.repo.submodule(ctx, name)
	if module == nil {
		return nil, nil, nil
	}
	inner, err := module.Worktree(ctx, filepath.Join(w.Dir, name), filepath.Join(w.stateDir, "modules", name), nil)
	if err != nil {
		return nil, nil, err
	}
	files, err := module.Files(ctx, commit)
	return inner, files, err
}

// CheckoutSubmodules fills those of the tree's submodules that the user's checkout has.
func (w *Worktree) CheckoutSubmodules(ctx context.Context, files map[string]Entry) error {
	for _, name := range submodulePaths(files) {
		commit := files[name].ID
		inner, innerFiles, err := w.inner(ctx, name, commit)
		if err == nil && inner != nil {
			err = errors.Join(inner.Checkout(ctx, commit, commit), inner.CheckoutSubmodules(ctx, innerFiles))
		}
		if err != nil {
			return fmt.Errorf("submodule %s: %w", name, err)
		}
	}
	return nil
}

// SubmoduleEdits lists the files that have been changed or added inside submodules, which no snapshot can hold.
func (w *Worktree) SubmoduleEdits(ctx context.Context, files map[string]Entry) ([]string, error) {
	var all []string
	for _, name := range submodulePaths(files) {
		edits, err := w.editsIn(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("submodule %s: %w", name, err)
		}
		for _, edit := range edits {
			all = append(all, path.Join(name, edit))
		}
	}
	return all, nil
}

func (w *Worktree) editsIn(ctx context.Context, name string) ([]string, error) {
	inner, files, err := w.inner(ctx, name, "HEAD")
	if err != nil {
		return nil, err
	}
	if inner == nil {
		return filesBelow(filepath.Join(w.Dir, name)), nil
	}
	edits, err := inner.call().records(ctx, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	deeper, err := inner.SubmoduleEdits(ctx, files)
	return append(edits, deeper...), err
}

// filesBelow lists what was written into a folder that should be empty. One that somebody made a repository was filled by git.
func filesBelow(dir string) []string {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return nil
	}
	var files []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	})
	return files
}
