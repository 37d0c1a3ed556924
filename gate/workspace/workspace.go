// Package workspace keeps copies of the project that are set up to run: those that agents
// work in, and those in which checks run, which no agent is ever given.
//
// A step leases a workspace from a Pool. An agent's step calls Sync before the turn and Snapshot
// after it. A check's step calls Checks.Run, which loads the tree itself.
package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"loopgate/adapters/files"
	"loopgate/adapters/git"
	"loopgate/gate/confine"
	"loopgate/gate/detect"
	"loopgate/gate/leak"
	"loopgate/state"
	"loopgate/state/secret"
)

// Workspace is a copy of the project that is set up to run. It can be rebuilt from any tree.
type Workspace struct {
	Repo *git.Repo
	Mask *secret.Mask
	// secrets are the values that must stay out of git.
	secrets  *secret.Mask
	config   state.Config
	worktree *git.Worktree
	// stateDir holds what loopgate knows of the workspace, outside it.
	stateDir string
	// pristine workspaces lose their ignored files whenever the tree changes.
	pristine bool
	// copies names, in order, the files that are copied in from the user's checkout.
	copies []string
	// artifacts matches what the project's checks leave behind.
	artifacts []string
	setup     setupRecord
	// view is of the tree that was last checked out.
	view *git.View
	// freshAt is the tree that SetUpAhead left, until anything else uses the workspace.
	freshAt string
	// hidden describes the cases that Hide has removed, so that the next snapshot can find their traces.
	hidden []hiddenSignature
	// traceless is set while checks run the hidden cases.
	traceless *confine.Traceless
}

// Open opens the workspace of that name below root.
func Open(ctx context.Context, repo *git.Repo, config state.Config, root, name string) (*Workspace, error) {
	w := &Workspace{Repo: repo, config: config, stateDir: filepath.Join(root, name+".state")}
	dir := workspaceDir(filepath.Join(root, name), repo.Top)
	if _, err := os.Stat(dir); err != nil {
		if err := os.RemoveAll(w.stateDir); err != nil {
			return nil, err
		}
	}
	if saved, err := os.ReadFile(w.recordPath()); err == nil {
		_ = json.Unmarshal(saved, &w.setup) // a torn record only costs another set-up
	}
	private, err := leak.FindPrivate(ctx, repo, config)
	if err != nil {
		return nil, err
	}
	w.copies, w.Mask, w.secrets = private.Copies, private.Mask, private.Known
	w.worktree, err = repo.Worktree(ctx, dir, w.stateDir, w.excluded())
	return w, err
}

// Dir is the workspace's root.
func (w *Workspace) Dir() string { return w.worktree.Dir }

// Env is what programs in the workspace need in order to use its code and not the user's.
func (w *Workspace) Env() []string {
	return slices.Concat(detect.Environment(w.Dir(), w.Repo.Top), w.Repo.Env, []string{"LOOPGATE_WORKSPACE=" + w.Dir()})
}

// isTracked reports whether the tree that was last checked out has the file.
func (w *Workspace) isTracked(name string) bool { return w.view.Entries[name].ID != "" }

// excluded matches what no snapshot takes.
func (w *Workspace) excluded() []string {
	return slices.Concat(git.Patterns(w.copies), git.Patterns(w.setup.Unignored), w.setup.Caches, w.artifacts)
}

// kept matches what stays in a pristine workspace from tree to tree.
func (w *Workspace) kept() []string { return slices.Concat(git.Patterns(w.setup.Made), w.excluded()) }

// Sync sets the workspace to the tree, and runs the set-up if its inputs have changed.
func (w *Workspace) Sync(ctx context.Context, tree, head string) error {
	if err := w.moveView(ctx, tree); err != nil {
		return err
	}
	if err := w.checkout(ctx, head); err != nil {
		return err
	}
	// An agent may have removed what the set-up made, and then it is made again.
	if !w.pristine && w.isSetupDamaged() {
		w.setup.Key = ""
	}
	command, key, err := w.setupCommand(ctx)
	if err != nil || key == w.setup.Key {
		return err
	}
	return w.setUp(ctx, command, key, head)
}

func (w *Workspace) moveView(ctx context.Context, tree string) error {
	if w.view != nil {
		return w.view.Move(ctx, tree)
	}
	view, err := w.Repo.View(ctx, tree)
	if err == nil {
		w.view = view
	}
	return err
}

func (w *Workspace) checkout(ctx context.Context, head string) (err error) {
	if w.pristine {
		err = w.worktree.CheckoutPristine(ctx, w.view.Tree, head, w.kept())
	} else {
		err = w.worktree.Checkout(ctx, w.view.Tree, head)
	}
	if err != nil {
		return err
	}
	for _, file := range w.untrackedCopies() {
		err := files.Copy(filepath.Join(w.Repo.Top, file), w.Dir(), file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return w.worktree.CheckoutSubmodules(ctx, w.view.Entries)
}

func (w *Workspace) untrackedCopies() []string {
	return slices.DeleteFunc(slices.Clone(w.copies), func(file string) bool {
		return w.view.Entries[file] != git.Entry{}
	})
}

// IsFilled reports whether the workspace has ever been filled, and so may hold work.
func (w *Workspace) IsFilled() bool {
	_, err := os.Stat(filepath.Join(w.stateDir, "index"))
	return err == nil
}
