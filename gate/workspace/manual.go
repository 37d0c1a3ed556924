package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// manualBasePath is the file that names the tree at which the workspace was left for a person to edit.
func (w *Workspace) manualBasePath() string { return filepath.Join(w.stateDir, "lent") }

// StartManualEdits sets the workspace to the work while the run waits, so that whatever differs from it later is known to be a person's edit.
func (w *Workspace) StartManualEdits(ctx context.Context, tree, head string) error {
	w.freshAt = ""
	if w.ManualEditsBase() != "" || !w.IsFilled() {
		return nil
	}
	if err := w.moveView(ctx, tree); err != nil {
		return err
	}
	if err := w.checkout(ctx, head); err != nil {
		return err
	}
	return os.WriteFile(w.manualBasePath(), []byte(tree), 0o600)
}

// ManualEditsBase returns the tree that a person's edits started from, or "" if the workspace is not open to them.
func (w *Workspace) ManualEditsBase() string {
	tree, _ := os.ReadFile(w.manualBasePath()) // usually there is no such file
	return string(tree)
}

// EndManualEdits takes the workspace back, once the person's edits are stored elsewhere.
func (w *Workspace) EndManualEdits() error {
	if err := os.Remove(w.manualBasePath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
