package workspace

import (
	"context"
	"errors"
	"io"
	"slices"

	"loopgate/gate/census"
	"loopgate/gate/detect"
	"loopgate/gate/lock"
	"loopgate/gate/source"
	"loopgate/state"
	"loopgate/state/words"
)

// produce runs a command on a tree, and returns that tree with those of the command's changes that keep accepts.
func (c *Checks) produce(ctx context.Context, tree, command string, keep func(path string) bool) (*state.Moved, error) {
	moved := &state.Moved{Tree: tree}
	err := c.Load(ctx, tree)
	if setup, ok := errors.AsType[*SetupError](err); ok {
		moved.Problem = &state.Feedback{Text: setup.Error()}
		return moved, nil
	}
	if err != nil {
		return nil, err
	}
	c.loadedTree = ""
	ran, err := c.runCommand(ctx, commandSpec{command: command, timeout: c.config.Limits.Check.Std(), log: io.Discard})
	if err != nil {
		return nil, err
	}
	// A command that regenerates by running tests has done its job even when some of them fail.
	if ran.exit != 0 && len(census.FailedTests(ran.digest)) == 0 {
		moved.Problem = &state.Feedback{Text: "`" + command + "` failed: " + words.Truncate(ran.digest.Text, 400)}
	}
	after, err := c.Snapshot(ctx, tree)
	if err != nil {
		return nil, err
	}
	moved.Tree, moved.Files, err = c.Repo.Transplant(ctx, tree, after.Tree, tree, keep)
	return moved, err
}

// Regenerate runs the gate's regenerate command. It may rewrite data, never code or what the tester wrote.
func (c *Checks) Regenerate(ctx context.Context, tree string, gate *state.Gate) (*state.Moved, error) {
	moved, err := c.produce(ctx, tree, gate.Regenerate, func(path string) bool {
		return !source.IsCode(path) && !lock.IsConfiguration(path) && !slices.Contains(gate.Files, path)
	})
	if err == nil {
		moved.Why = state.MoveRegenerate
	}
	return moved, err
}

// Install adds packages with the project's own manager.
func (c *Checks) Install(ctx context.Context, tree string, packages []string) (*state.Moved, error) {
	view, err := c.Repo.View(ctx, tree)
	if err != nil {
		return nil, err
	}
	command, refused := detect.Install(ctx, view, packages)
	if refused != nil {
		problem := &state.Feedback{Text: "The dependency was not installed: " + refused.Error()}
		return &state.Moved{Tree: tree, Why: state.MoveInstall, Problem: problem}, nil
	}
	moved, err := c.produce(ctx, tree, command, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	moved.Why = state.MoveInstall
	if moved.Problem != nil {
		moved.Tree, moved.Files = tree, nil
	}
	return moved, nil
}
