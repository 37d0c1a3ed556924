// Package workspace keeps copies of the project that are set up to run: those that agents
// work in, and those in which checks run, which no agent is ever given.
package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/confine"
	"loopgate/gate/detect"
	"loopgate/gate/leak"
	"loopgate/state"
	"loopgate/state/secret"
	"loopgate/state/words"
)

// Workspace is a copy of the project that is set up to run. It can be rebuilt from any tree.
type Workspace struct {
	Repo *git.Repo
	Mask *secret.Mask
	// secrets are the values that must stay out of git.
	secrets *secret.Mask
	config  state.Config
	files   *git.Worktree
	// stateDir holds what loopgate knows of the workspace, outside it.
	stateDir string
	// pristine workspaces lose their ignored files whenever the tree changes.
	pristine  bool
	copies    []string
	artifacts []string
	setup     setupRecord
	// view is of the tree that was last checked out.
	view *git.View
	// freshAt is the tree that SetUpAhead left, until anything else uses the workspace.
	freshAt string
	// hidden holds the cases that were taken out of the workspace for its next snapshot.
	hidden []hiddenText
	// traceless is set while checks run the hidden cases.
	traceless *confine.Traceless
}

// setupRecord remembers the last set-up, so that a resumed run need not repeat it.
type setupRecord struct {
	// Key is the command and the manifests that it ran on.
	Key string `json:"key"`
	// Left lists what the set-up made; Unignored is the part that git would otherwise take.
	Left      []string `json:"left"`
	Unignored []string `json:"unignored"`
	Caches    []string `json:"caches"`
}

// SetupError is a set-up command that did not pass.
type SetupError struct {
	Command string
	Exit    int
	state.Digest
}

func (e *SetupError) Error() string {
	return "the set-up (" + e.Command + ") failed: " + words.Truncate(e.Text, 600)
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
	w.files, err = repo.Worktree(ctx, dir, w.stateDir, w.excluded())
	return w, err
}

// Dir is the workspace's root.
func (w *Workspace) Dir() string { return w.files.Dir }

// Env is what programs in the workspace need in order to use its code and not the user's.
func (w *Workspace) Env() []string {
	return slices.Concat(detect.Environment(w.Dir(), w.Repo.Top), w.Repo.Env, []string{"LOOPGATE_WORKSPACE=" + w.Dir()})
}

func (w *Workspace) recordPath() string { return filepath.Join(w.stateDir, "setup.json") }

func (w *Workspace) excluded() []string {
	return slices.Concat(git.Patterns(w.copies), git.Patterns(w.setup.Unignored), w.setup.Caches, w.artifacts)
}

// kept matches what stays in a pristine workspace from tree to tree.
func (w *Workspace) kept() []string { return slices.Concat(git.Patterns(w.setup.Left), w.excluded()) }

// Sync sets the workspace to the tree, and runs the set-up if its inputs have changed.
func (w *Workspace) Sync(ctx context.Context, tree, head string) error {
	if err := w.viewTree(ctx, tree); err != nil {
		return err
	}
	if err := w.checkout(ctx, head); err != nil {
		return err
	}
	// An agent may have removed what the set-up made, and then it is made again.
	if slices.ContainsFunc(w.setup.Left, func(name string) bool {
		_, err := os.Lstat(filepath.Join(w.Dir(), name))
		return err != nil
	}) && !w.pristine {
		w.setup.Key = ""
	}
	command, key, err := w.setupFor(ctx)
	if err != nil || key == w.setup.Key {
		return err
	}
	return w.setUp(ctx, command, key, head)
}

// SetUpAhead syncs the workspace before any turn needs it.
func (w *Workspace) SetUpAhead(ctx context.Context, tree, head string) error {
	err := w.Sync(ctx, tree, head)
	if err == nil {
		w.freshAt = tree
	}
	return err
}

// TakeFresh reports, once, that the workspace is as SetUpAhead left it at that tree. The first turn then needs no Sync.
func (w *Workspace) TakeFresh(tree string) bool {
	fresh := w.freshAt == tree
	w.freshAt = ""
	return fresh
}

func (w *Workspace) viewTree(ctx context.Context, tree string) error {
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
		err = w.files.CheckoutPristine(ctx, w.view.Tree, head, w.kept())
	} else {
		err = w.files.Checkout(ctx, w.view.Tree, head)
	}
	if err != nil {
		return err
	}
	for _, file := range w.untrackedCopies() {
		if err := copyFile(filepath.Join(w.Repo.Top, file), w.Dir(), file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return w.files.CheckoutSubmodules(ctx, w.view.Entries)
}

func (w *Workspace) untrackedCopies() []string {
	return slices.DeleteFunc(slices.Clone(w.copies), func(file string) bool {
		return w.view.Entries[file] != git.Entry{}
	})
}

// setupFor detects the set-up from the tree itself, since a slice may add the project's first manifest.
func (w *Workspace) setupFor(ctx context.Context) (command, key string, err error) {
	var inputs strings.Builder
	for _, file := range detect.SetupInputs(w.view) {
		inputs.WriteString(file + " " + w.view.Entries[file].ID + "\n")
	}
	if key = "setup\n" + inputs.String(); key == w.setup.Key || w.config.Setup != "" {
		return w.config.Setup, key, nil
	}
	project, err := detect.Project(ctx, w.view)
	return project.Setup, key, err
}

func (w *Workspace) setUp(ctx context.Context, command, key, head string) error {
	w.setup.Key, w.setup.Caches = "", detect.Caches(w.view)
	if err := w.files.Exclude(w.excluded()); err != nil {
		return err
	}
	if command != "" {
		if err := w.runSetup(ctx, command); err != nil {
			return err
		}
		// A set-up may rewrite tracked files, and the workspace must hold the tree exactly.
		if err := w.checkout(ctx, head); err != nil {
			return err
		}
	}
	w.setup.Key = key
	saved, err := json.Marshal(w.setup)
	if err != nil {
		return err
	}
	return os.WriteFile(w.recordPath(), saved, 0o600)
}

func (w *Workspace) runSetup(ctx context.Context, command string) error {
	var output tail
	ran, err := w.shell(ctx, shellCall{command: command, timeout: w.config.Limits.Turn.Std(), log: &output})
	if err != nil {
		return err
	}
	if ran.exit != 0 {
		// An installer's last words say more than a digest that looks for tests.
		ran.digest.Text = cmp.Or(output.lastLines(maxDigestLines-1), fmt.Sprintf("exit status %d, no output", ran.exit))
		return &SetupError{Command: command, Exit: ran.exit, Digest: ran.digest}
	}
	left, unignored, err := w.files.Untracked(ctx)
	w.setup.Left, w.setup.Unignored = left, append(w.setup.Unignored, unignored...)
	return errors.Join(err, w.files.Exclude(w.excluded()), w.UnshareInstalled())
}

// Holds reports whether the workspace has ever been filled, and so may hold work.
func (w *Workspace) Holds() bool {
	_, err := os.Stat(filepath.Join(w.stateDir, "index"))
	return err == nil
}
