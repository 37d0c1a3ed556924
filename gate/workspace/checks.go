package workspace

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"loopgate/adapters/files"
	"loopgate/adapters/git"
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
	// Head is the commit that checks see as HEAD.
	Head string
	// Project lists the project's checks, among which are the prerequisites of any check.
	Project []state.Check
	// loadedTree is the tree that the workspace is known to hold untouched.
	loadedTree string
	// built lists the commands of the checks that have run since it was loaded.
	built []string
}

// NewChecks reserves a workspace for checks.
func NewChecks(space *Workspace, runDir string) *Checks {
	space.pristine = true
	return &Checks{Workspace: space, runDir: runDir}
}

// Load sets the workspace to a tree.
func (c *Checks) Load(ctx context.Context, tree string) error {
	if c.loadedTree == tree {
		return nil
	}
	c.loadedTree, c.built = "", nil
	if err := c.Sync(ctx, tree, c.Head); err != nil {
		return err
	}
	c.loadedTree = tree
	return nil
}

// Run runs a check on a tree, with its output in the log of that name.
func (c *Checks) Run(ctx context.Context, request state.CheckRequest, log string) (*state.Checked, error) {
	started := time.Now()
	checked := &state.Checked{CheckRequest: request, Log: log}
	err := c.loadRequest(ctx, request)
	if setup, ok := errors.AsType[*SetupError](err); ok {
		checked.Exit, checked.Log = setup.Exit, ""
		checked.Digest = withFailure(setup.Digest, state.Broken, "the set-up failed: "+setup.Command)
		return checked, nil
	}
	if err == nil && request.Overlay.HiddenTurn != 0 {
		done, err := c.leaveNoTraces()
		if err != nil {
			return nil, err
		}
		defer done()
	}
	if err == nil {
		err = c.runLoaded(ctx, checked)
	}
	if request.Message != "" {
		edited, _ := os.ReadFile(filepath.Join(c.Dir(), state.MessageFile)) // without it, the message stands
		checked.Edited = string(edited)
	}
	checked.Took = state.Duration(time.Since(started).Round(time.Millisecond))
	return checked, err
}

// runLoaded runs a check, after its prerequisites, on the tree that is loaded.
func (c *Checks) runLoaded(ctx context.Context, checked *state.Checked) error {
	if err := c.runPrerequisites(ctx, checked.Check); err != nil {
		return err
	}
	if checked.Message != "" {
		if err := files.Replace(c.Dir(), state.MessageFile, []byte(checked.Message+"\n"), 0o600); err != nil {
			return err
		}
	}
	return c.runLogged(ctx, checked)
}

// loadRequest loads the request's tree, with its overlay and its hidden cases.
func (c *Checks) loadRequest(ctx context.Context, request state.CheckRequest) (err error) {
	tree := request.Tree
	if request.Overlay.Tree != "" {
		tree, _, err = lock.ApplyOverlay(ctx, c.Repo, tree, request.Overlay, "")
		if err != nil {
			return err
		}
	}
	if err := c.Load(ctx, tree); err != nil {
		return err
	}
	if request.Overlay.HiddenTurn == 0 {
		return nil
	}
	c.loadedTree = ""
	return Unhide(c.runDir, request.Overlay, c.Dir())
}

// runPrerequisites runs the checks that this one comes after, unless they have run since the tree was loaded.
func (c *Checks) runPrerequisites(ctx context.Context, check state.Check) error {
	for _, earlier := range c.Project {
		if !slices.Contains(check.After, earlier.Name) || slices.Contains(c.built, earlier.Run) {
			continue
		}
		if err := c.runPrerequisites(ctx, earlier); err != nil {
			return err
		}
		if _, err := c.runQuietly(ctx, earlier, c.config.Limits.Check.Std()); err != nil {
			return err
		}
	}
	return nil
}

// runQuietly runs a check whose output nobody keeps.
func (c *Checks) runQuietly(ctx context.Context, check state.Check, timeout time.Duration) (runResult, error) {
	return c.runCheck(ctx, check, timeout, io.Discard, filepath.Join(c.stateDir, "shots"))
}

// runCheck runs a check of any kind.
func (c *Checks) runCheck(
	ctx context.Context, check state.Check, timeout time.Duration, log io.Writer, screenshots string,
) (ran runResult, err error) {
	c.worktree.MarkDirty()
	c.built = append(c.built, check.Run)
	switch check.Kind {
	case state.KindRuntime:
		ran, err = c.runProbes(ctx, check, timeout, log, screenshots)
	case state.KindSkill:
		ran, err = c.runSkillCheck(ctx, check, log)
	default:
		ran, err = c.runCommand(ctx, commandSpec{command: check.Run, dir: check.Dir, timeout: timeout, log: log, named: check.Kind == state.KindTest})
	}
	if err != nil || ran.reran {
		c.loadedTree = ""
	}
	return ran, err
}

// runLogged runs a check with its output in its log, and fills in its result.
func (c *Checks) runLogged(ctx context.Context, checked *state.Checked) error {
	path := filepath.Join(c.runDir, checked.Log)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	ran, err := c.runCheck(ctx, checked.Check, c.config.Limits.Check.Std(), log, filepath.Join(c.runDir, evidenceDir(checked)))
	if err = errors.Join(err, log.Close()); err != nil {
		return err
	}
	checked.Exit, checked.Digest = ran.exit, ran.digest
	checked.ProbeResults, checked.Unavailable = ran.probes, ran.unavailable
	checked.Findings, checked.Usage = ran.findings, ran.usage
	for i, probe := range checked.ProbeResults {
		if probe.Screenshot != "" {
			checked.ProbeResults[i].Screenshot = filepath.Join(evidenceDir(checked), probe.Screenshot)
		}
	}
	if checked.Kind == state.KindRuntime {
		// Dev servers rewrite their own configuration, which is no fault of the page.
		c.loadedTree = ""
		return nil
	}
	c.keepProfile(checked, ran.profile)
	c.keepReports(checked)
	return c.recordChanges(ctx, checked)
}

// recordChanges notes the files that a check made, and fails it if it rewrote tracked ones.
func (c *Checks) recordChanges(ctx context.Context, checked *state.Checked) error {
	modified, untracked, err := c.worktree.Changes(ctx, c.kept())
	if checked.Overlay.HiddenTurn == 0 {
		checked.BuildOutput = git.Patterns(untracked)
	}
	if len(modified) == 0 {
		return err
	}
	c.loadedTree, checked.Rewrote = "", modified
	if checked.Outcome != state.Broken {
		checked.Digest = withFailure(checked.Digest, state.Failed,
			"the check rewrote tracked files (if it makes them, delete them): "+words.List(modified))
	}
	return err
}
