package workspace

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"loopgate/adapters/git"
	"loopgate/gate/census"
	"loopgate/gate/coverage"
	"loopgate/gate/lock"
	"loopgate/state"
	"loopgate/state/words"
)

// Checks is the workspace in which checks run. No agent is given it, and it
// holds nothing but a tree, the copied files and what the set-up made.
type Checks struct {
	*Workspace
	// runDir receives logs and profiles, and holds the hidden cases.
	runDir string
	// Head is the commit that checks see as HEAD, and Checks are the project's.
	Head    string
	Project []state.Check
	// loadedTree is the tree that the workspace is known to hold untouched; built, the checks run on it since.
	loadedTree string
	built      []string
}

// NewChecks makes a workspace the checks' own.
func NewChecks(space *Workspace, runDir string) *Checks {
	space.pristine = true
	return &Checks{Workspace: space, runDir: runDir}
}

// Load sets the bench to a tree.
func (b *Checks) Load(ctx context.Context, tree string) error {
	if b.loadedTree == tree {
		return nil
	}
	b.loadedTree, b.built = "", nil
	if err := b.Sync(ctx, tree, b.Head); err != nil {
		return err
	}
	b.loadedTree = tree
	return nil
}

// Run runs a trial, with its output in the log of that name.
func (b *Checks) Run(ctx context.Context, trial state.CheckRequest, log string) (*state.Checked, error) {
	started := time.Now()
	checked := &state.Checked{CheckRequest: trial, Log: log}
	err := b.loadRequest(ctx, trial)
	if setup, ok := errors.AsType[*SetupError](err); ok {
		checked.Exit, checked.Log = setup.Exit, ""
		checked.Digest = withFailure(setup.Digest, state.Broken, "the set-up failed: "+setup.Command)
		return checked, nil
	}
	if err == nil && trial.Overlay.HiddenTurn != 0 {
		done, err := b.leaveNoTraces()
		if err != nil {
			return nil, err
		}
		defer done()
	}
	if err == nil {
		err = b.prerequisites(ctx, trial.Check)
	}
	if err == nil && trial.Message != "" {
		err = writeFile(b.Dir(), state.MessageFile, []byte(trial.Message+"\n"), 0o600)
	}
	if err == nil {
		err = b.runLogged(ctx, checked)
	}
	if trial.Message != "" {
		edited, _ := os.ReadFile(filepath.Join(b.Dir(), state.MessageFile)) // without it, the message stands
		checked.Edited = string(edited)
	}
	checked.Took = state.Duration(time.Since(started).Round(time.Millisecond))
	return checked, err
}

func (b *Checks) loadRequest(ctx context.Context, trial state.CheckRequest) error {
	tree, err := trial.Tree, error(nil)
	if trial.Overlay.Tree != "" {
		if tree, _, err = lock.ApplyOverlay(ctx, b.Repo, tree, trial.Overlay, ""); err != nil {
			return err
		}
	}
	if err := b.Load(ctx, tree); err != nil || trial.Overlay.HiddenTurn == 0 {
		return err
	}
	b.loadedTree = ""
	return Unhide(b.runDir, trial.Overlay, b.Dir())
}

// prerequisites remakes what the check needs from others, when the bench has changed since they ran.
func (b *Checks) prerequisites(ctx context.Context, check state.Check) error {
	for _, earlier := range b.Project {
		if !slices.Contains(check.After, earlier.Name) || slices.Contains(b.built, earlier.Run) {
			continue
		}
		if err := b.prerequisites(ctx, earlier); err != nil {
			return err
		}
		if _, err := b.runQuietly(ctx, earlier, b.config.Limits.Check.Std()); err != nil {
			return err
		}
	}
	return nil
}

// runQuietly runs a check whose output nobody keeps.
func (b *Checks) runQuietly(ctx context.Context, check state.Check, timeout time.Duration) (shellResult, error) {
	return b.runInto(ctx, check, timeout, io.Discard, filepath.Join(b.stateDir, "shots"))
}

func (b *Checks) runInto(ctx context.Context, check state.Check, timeout time.Duration, log io.Writer, shots string) (ran shellResult, err error) {
	b.files.MarkDirty()
	switch b.built = append(b.built, check.Run); check.Kind {
	case state.KindRuntime:
		ran, err = b.probe(ctx, check, timeout, log, shots)
	case state.KindSkill:
		ran, err = b.judgeSkills(ctx, check, log)
	default:
		ran, err = b.shell(ctx, shellCall{command: check.Run, dir: check.Dir, timeout: timeout, log: log, named: check.Kind == state.KindTest})
	}
	if err != nil || ran.reran {
		b.loadedTree = ""
	}
	return ran, err
}

func (b *Checks) runLogged(ctx context.Context, checked *state.Checked) error {
	path := filepath.Join(b.runDir, checked.Log)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	ran, err := b.runInto(ctx, checked.Check, b.config.Limits.Check.Std(), log, filepath.Join(b.runDir, evidenceDir(checked)))
	if err = errors.Join(err, log.Close()); err != nil {
		return err
	}
	checked.Exit, checked.Digest, checked.ProbeResults, checked.Unavailable = ran.exit, ran.digest, ran.sightings, ran.unavailable
	checked.Findings, checked.Usage = ran.findings, ran.usage
	for i, sighting := range checked.ProbeResults {
		if sighting.Screenshot != "" {
			checked.ProbeResults[i].Screenshot = filepath.Join(evidenceDir(checked), sighting.Screenshot)
		}
	}
	if checked.Kind == state.KindRuntime {
		// Dev servers rewrite their own configuration, which says nothing against the page.
		b.loadedTree = ""
		return nil
	}
	b.keepProfile(checked, ran.profile)
	b.keepArtifacts(checked)
	return b.inspect(ctx, checked)
}

// inspect sees what a check did to the bench.
func (b *Checks) inspect(ctx context.Context, checked *state.Checked) error {
	modified, strays, err := b.files.Changes(ctx, b.kept())
	if checked.Overlay.HiddenTurn == 0 {
		checked.BuildOutput = git.Patterns(strays)
	}
	if len(modified) == 0 {
		return err
	}
	b.loadedTree, checked.Rewrote = "", modified
	if checked.Outcome != state.Broken {
		checked.Digest = withFailure(checked.Digest, state.Failed,
			"the check rewrote tracked files (if it makes them, delete them): "+words.List(modified))
	}
	return err
}

// keepProfile saves the coverage file that a test check left. One in the tree is nobody's evidence.
func (b *Checks) keepProfile(checked *state.Checked, asked string) {
	dir := filepath.Join(b.Dir(), checked.Dir)
	path := asked
	if checked.Coverage != "" {
		path = filepath.Join(dir, checked.Coverage)
	} else if checked.Kind == state.KindTest {
		path = cmp.Or(asked, coverage.Find(dir))
	}
	if inTree, err := filepath.Rel(b.Dir(), path); path == "" || err == nil && b.view.Entries[inTree].ID != "" {
		return
	}
	if name := checked.Log + ".coverage"; copyFile(path, b.runDir, name) == nil {
		checked.Profile = name
	}
}

// Produce runs a command on a tree, and returns that tree with those of the command's changes that keep accepts.
func (b *Checks) Produce(ctx context.Context, tree, command string, keep func(path string) bool) (*state.Moved, error) {
	moved := &state.Moved{Tree: tree}
	err := b.Load(ctx, tree)
	if setup, ok := errors.AsType[*SetupError](err); ok {
		moved.Problem = &state.Feedback{Text: setup.Error()}
		return moved, nil
	} else if err != nil {
		return nil, err
	}
	b.loadedTree = ""
	ran, err := b.shell(ctx, shellCall{command: command, timeout: b.config.Limits.Check.Std(), log: io.Discard})
	if err != nil {
		return nil, err
	}
	// A command that regenerates by running tests has done its job even when some of them fail.
	if ran.exit != 0 && len(census.FailedTests(ran.digest)) == 0 {
		moved.Problem = &state.Feedback{Text: "`" + command + "` failed: " + words.Truncate(ran.digest.Text, 400)}
	}
	after, err := b.Snapshot(ctx, tree)
	if err != nil {
		return nil, err
	}
	moved.Tree, moved.Files, err = b.Repo.Transplant(ctx, tree, after.Tree, tree, keep)
	return moved, err
}
