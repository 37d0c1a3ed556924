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

// tamperWatch is how things outside the workspaces stood before unconfined programs ran.
// It is kept on disk meanwhile, so that a kill hides nothing.
type tamperWatch struct {
	During string `json:"during"`
	// Further lists what is watched besides the repository's own files.
	Further []string       `json:"further"`
	Stamps  confine.Stamps `json:"stamps"`
	// Checkout is a tree of the user's files, or "".
	Checkout string `json:"checkout"`
}

func (r *Runner) tamperWatchPath() string { return filepath.Join(r.Dir(), "watch.json") }

// unconfined says why the run's programs are not confined, or is "" if they are.
func unconfined(config state.Config) string {
	if why := confine.WhyOff(config); why != nil {
		return why.Error()
	}
	return ""
}

// programOf names the agent or check that a task runs. It is "" for one that runs none and needs no hidden file.
func (r *Runner) programOf(task loop.Task) string {
	switch step := task.Step.(type) {
	case loop.Sleep, loop.Draft, loop.Detect, loop.Audit, loop.RevertTests:
		return ""
	case loop.Turn:
		return fmt.Sprintf("the %s's turn %d", task.Lane.Stage().Role(), len(r.run.Turns)+1)
	case loop.RunCheck:
		return fmt.Sprintf("the check %q", step.Request.Name)
	case loop.Prepare:
		return "the set-up"
	}
	return "the checks"
}

// beforeProgram is called as a job that runs a program is about to join those under way.
func (r *Runner) beforeProgram(ctx context.Context, job *runningJob) error {
	if err := r.verifyHidden("a pause of the run"); err != nil {
		return err
	}
	return r.watchJobs(ctx, append(slices.Clone(r.jobs), job))
}

// afterProgram records any change that a job which has ended made to what it must leave alone.
func (r *Runner) afterProgram(ctx context.Context, job *runningJob) error {
	if job.program == "" {
		return nil
	}
	return errors.Join(r.watchJobs(ctx, r.jobs), r.verifyHidden(job.program))
}

// watchJobs ends the watch that is on, and begins one for the jobs' programs if those are not confined.
func (r *Runner) watchJobs(ctx context.Context, jobs []*runningJob) error {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(job *runningJob) bool { return job.program == "" })
	if len(jobs) == 0 || confine.WhyOff(r.run.Config) == nil {
		return r.endTamperWatch(context.WithoutCancel(ctx))
	}
	// The new watch looks first, so that nothing falls between the two.
	saved, err := json.Marshal(r.newTamperWatch(ctx, jobs))
	if err := errors.Join(err, ctx.Err()); err != nil { // a look that was cancelled has missed files
		return err
	}
	if err := r.endTamperWatch(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	return os.WriteFile(r.tamperWatchPath(), saved, 0o600)
}

func (r *Runner) newTamperWatch(ctx context.Context, jobs []*runningJob) tamperWatch {
	watch := tamperWatch{During: jobs[0].program}
	copies, _ := leak.FilesToCopy(r.repo.Top, r.run.Config.Copy) // opening a workspace reports a bad glob
	for _, file := range copies {
		watch.Further = append(watch.Further, filepath.Join(r.repo.Top, file))
	}
	for _, job := range jobs {
		if _, isTurn := job.task.Step.(loop.Turn); !isTurn {
			continue
		}
		watch.During = job.program
		watch.Checkout, _ = WorkingTree(ctx, r.repo, r.run.Config) // without it a change is still seen
		watch.Further = append(watch.Further, r.idleChecksDirs(ctx)...)
		break
	}
	watch.Stamps = confine.TakeStamps(ctx, r.repo, watch.Further...)
	return watch
}

// endTamperWatch records what has changed since the watch began, if this process or a killed one has begun one.
func (r *Runner) endTamperWatch(ctx context.Context) error {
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
	changed := confine.TakeStamps(ctx, r.repo, before.Further...).ChangedSince(before.Stamps)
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
	return r.record(nil, tampered)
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
		if err := r.record(nil, &state.Tampered{During: during, Files: changed, Hidden: true}); err != nil {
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
