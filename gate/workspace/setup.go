package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"loopgate/adapters/files"
	"loopgate/gate/detect"
	"loopgate/state"
	"loopgate/state/words"
)

// setupRecord remembers the last set-up, so that a resumed run need not repeat it.
type setupRecord struct {
	// Key is the command and the manifests that it ran on.
	Key string `json:"key"`
	// Made lists what the set-up made; Unignored is the part that git would otherwise take.
	Made      []string `json:"left"`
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

// Hint says what to try about a set-up that failed before any agent worked.
func (e *SetupError) Hint() string {
	if strings.Contains(strings.ToLower(e.Text), "read-only file system") {
		return "a set-up cannot write to your checkout or your venv; install there yourself, or have `setup` install into its own folder"
	}
	return "it runs in a clean copy of the project; mend it, or set `setup` and `copy` in loopgate.toml"
}

func (w *Workspace) recordPath() string { return filepath.Join(w.stateDir, "setup.json") }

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

func (w *Workspace) isSetupDamaged() bool {
	return slices.ContainsFunc(w.setup.Made, func(name string) bool {
		_, err := os.Lstat(filepath.Join(w.Dir(), name))
		return err != nil
	})
}

// setupCommand detects the set-up from the tree itself, since a slice may add the project's first manifest.
func (w *Workspace) setupCommand(ctx context.Context) (command, key string, err error) {
	var inputs strings.Builder
	for _, file := range detect.SetupInputs(w.view) {
		inputs.WriteString(file + " " + w.view.Entries[file].ID + "\n")
	}
	key = "setup\n" + inputs.String()
	if key == w.setup.Key || w.config.Setup != "" {
		return w.config.Setup, key, nil
	}
	project, err := detect.Project(ctx, w.view)
	return project.Setup, key, err
}

func (w *Workspace) setUp(ctx context.Context, command, key, head string) error {
	w.setup.Key, w.setup.Caches = "", detect.Caches(w.view)
	if err := w.worktree.Exclude(w.excluded()); err != nil {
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
	var output tailWriter
	ran, err := w.runCommand(ctx, commandSpec{command: command, timeout: w.config.Limits.Turn.Std(), log: &output})
	if err != nil {
		return err
	}
	if ran.exit != 0 {
		// The end of an installer's output says more than a digest that looks for tests.
		ran.digest.Text = cmp.Or(output.lastLines(maxDigestLines-1), fmt.Sprintf("exit status %d, no output", ran.exit))
		return &SetupError{Command: command, Exit: ran.exit, Digest: ran.digest}
	}
	made, unignored, err := w.worktree.Untracked(ctx)
	w.setup.Made = made
	w.setup.Unignored = append(w.setup.Unignored, unignored...)
	return errors.Join(err, w.worktree.Exclude(w.excluded()), w.UnshareInstalled())
}

// UnshareInstalled copies whatever the set-up hard-linked from outside the workspace, whichever tool it used.
func (w *Workspace) UnshareInstalled() error {
	paths := make([]string, len(w.setup.Made))
	for i, name := range w.setup.Made {
		paths[i] = filepath.Join(w.Dir(), name)
	}
	if err := files.Unshare(paths...); err != nil {
		return state.Hinted("check that the disk has room, then `loopgate resume`", "copy the installed packages: %w", err)
	}
	return nil
}

// tailWriter keeps the end of what is written to it.
type tailWriter []byte

func (t *tailWriter) Write(data []byte) (int, error) {
	const kept = 4 << 10
	*t = append(*t, data...)
	*t = (*t)[max(0, len(*t)-kept):]
	return len(data), nil
}

func (t *tailWriter) lastLines(count int) string {
	lines := strings.FieldsFunc(ansi.Strip(strings.ToValidUTF8(string(*t), "")), func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}
