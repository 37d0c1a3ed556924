package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate/confine"
	"loopgate/gate/leak"
	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/state"
)

// tamperWatch is how things outside the workspaces stood before an unconfined step.
// It is kept on disk meanwhile, so that a kill during the step hides nothing.
type tamperWatch struct {
	During string `json:"during"`
	// Further lists what is watched besides the repository's own files.
	Further []string       `json:"further"`
	Stamps  confine.Stamps `json:"stamps"`
	// Checkout is a tree of the user's files, or "".
	Checkout string `json:"checkout"`
}

func (r *Runner) tamperWatchPath() string { return filepath.Join(r.Dir(), "vigil.json") }

// unconfined says why the run's programs are not confined, or is "" if they are.
func unconfined(config state.Config) string {
	if why := confine.Off(config); why != nil {
		return why.Error()
	}
	return ""
}

// takeWatched takes a step, and records any change that it made to what it must leave alone.
func (r *Runner) takeWatched(ctx context.Context, step loop.Step) error {
	during := r.programsOf(step)
	if during == "" {
		return r.take(ctx, step)
	}
	if err := r.verifyHidden("a pause of the run"); err != nil {
		return err
	}
	if confine.Off(r.run.Config) != nil {
		if err := r.beginVigil(ctx, step, during); err != nil {
			return err
		}
	}
	failure := r.take(ctx, step)
	if err := errors.Join(r.endVigil(context.WithoutCancel(ctx)), r.verifyHidden(during)); failure == nil {
		return err
	}
	return failure
}

// programsOf names the agent or check that a step runs. It is "" for a step that runs none and needs no hidden file.
func (r *Runner) programsOf(step loop.Step) string {
	switch step := step.(type) {
	case loop.Sleep, loop.Record, loop.Ask, loop.Hold, loop.Commit, loop.End, loop.Abort, loop.Draft, loop.Detect, loop.Audit, loop.RevertTests:
		return ""
	case loop.Turn:
		return fmt.Sprintf("the %s's turn %d", r.run.Stage().Role(), len(r.run.Turns)+1)
	case loop.RunCheck:
		return fmt.Sprintf("the check %q", step.Request.Name)
	case loop.Prepare:
		return "the set-up"
	}
	return "the checks"
}

func (r *Runner) beginVigil(ctx context.Context, step loop.Step, during string) error {
	before := tamperWatch{During: during}
	copies, _ := leak.Copies(r.repo.Top, r.run.Config.Copy) // opening a workspace reports a bad glob
	for _, file := range copies {
		before.Further = append(before.Further, filepath.Join(r.repo.Top, file))
	}
	if turn, isTurn := step.(loop.Turn); isTurn {
		before.Checkout, _ = WorkingTree(ctx, r.repo, r.run.Config) // without it a change is still seen
		if turn.Beside == nil && r.bench != nil {
			before.Further = append(before.Further, r.bench.Dir())
		}
	}
	before.Stamps = confine.Look(ctx, r.repo, before.Further...)
	saved, err := json.Marshal(before)
	if err := errors.Join(err, ctx.Err()); err != nil { // a look that was cancelled has missed files
		return err
	}
	return os.WriteFile(r.tamperWatchPath(), saved, 0o600)
}

// endVigil records what has changed since beginVigil, if this process or a killed one has called that.
func (r *Runner) endVigil(ctx context.Context) error {
	saved, err := os.ReadFile(r.tamperWatchPath())
	if err != nil {
		return nil //nolint:nilerr // nothing is being watched
	}
	var before tamperWatch
	if json.Unmarshal(saved, &before) == nil { // a torn one was written before its step began
		if err := r.recordChanges(ctx, before); err != nil {
			return err
		}
	}
	return os.Remove(r.tamperWatchPath())
}

func (r *Runner) recordChanges(ctx context.Context, before tamperWatch) error {
	changed := confine.Look(ctx, r.repo, before.Further...).ChangedSince(before.Stamps)
	if len(changed) == 0 {
		return nil
	}
	tampered := &state.Tampered{During: before.During}
	for _, path := range changed {
		tampered.Files = append(tampered.Files, strings.TrimPrefix(path, r.repo.Top+"/"))
	}
	if tree := r.treeToRestoreFrom(ctx, before, tampered.Files); tree != "" {
		if err := r.keep(ctx, tree, "The checkout before "+before.During); err != nil {
			return err
		}
		tampered.Before = tree
	}
	return r.record(tampered)
}

// treeToRestoreFrom returns the latest tree of the checkout from before a change, if it has any of the files.
func (r *Runner) treeToRestoreFrom(ctx context.Context, before tamperWatch, files []string) string {
	tree := before.Checkout
	if tree == "" && r.run.Start != nil {
		tree = r.run.Start.Tree
	}
	if tree == "" {
		return ""
	}
	entries, _ := r.repo.Files(ctx, tree) // one that cannot be read restores nothing
	if !slices.ContainsFunc(files, func(file string) bool { return entries[file].ID != "" }) {
		return ""
	}
	return tree
}

// verifyHidden records any change to the hidden cases, and then puts them back.
func (r *Runner) verifyHidden(during string) error {
	for _, turn := range r.run.Turns {
		if turn.Ended == nil {
			continue
		}
		sums := turn.Ended.HiddenSums
		changed := workspace.ChangedHidden(r.Dir(), turn.N, sums)
		if len(changed) == 0 {
			continue
		}
		if err := r.record(&state.Tampered{During: during, Files: changed, Hidden: true}); err != nil {
			return err
		}
		for _, name := range changed {
			if err := workspace.RestoreHidden(r.Dir(), turn.N, name, sums[name]); err != nil {
				return err
			}
		}
	}
	return nil
}
