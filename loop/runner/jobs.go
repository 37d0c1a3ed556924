package runner

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"loopgate/gate/lock"
	"loopgate/gate/project"
	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
)

// jobFor returns the job of a step that works on trees or on the bench.
func (r *Runner) jobFor(step loop.Step) (job, bool) {
	switch step := step.(type) {
	case loop.RunCheck:
		return r.try(step.Request), true
	case loop.Draft:
		return r.draft(step), true
	case loop.ApplyOverlay:
		return r.lay(step), true
	case loop.Regenerate:
		return r.move("regenerating golden files", func(ctx context.Context, tree string) (*state.Moved, error) {
			return r.bench.Regenerate(ctx, tree, step.Gate)
		}), true
	case loop.Install:
		return r.move("installing "+words.List(step.Packages), func(ctx context.Context, tree string) (*state.Moved, error) {
			return r.bench.Install(ctx, tree, step.Packages)
		}), true
	case loop.Detect:
		return r.detect(), true
	case loop.RevertTests:
		return r.revertTests(step), true
	case loop.Audit:
		return r.audit(step), true
	case loop.Mutate:
		return r.mutate(step), true
	}
	return job{}, false
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN.-]+`)

func (r *Runner) try(trial state.CheckRequest) job {
	log := fmt.Sprintf("checks/%03d-%.40s.log", len(r.run.Checks)+1, unsafeInName.ReplaceAllString(trial.Name, "-"))
	return job{doing("running " + trial.Run), func(ctx context.Context) (state.Event, error) {
		return closing(r.bench.Run(ctx, trial, log))
	}}
}

func (r *Runner) draft(step loop.Draft) job {
	slice := r.run.Slice()
	draft := workspace.Draft{
		Gate: step.Gate, From: step.From, Tree: r.run.Tree, Onto: step.Onto, Planned: slice.Files,
		TestsOnly: slice.Kind == state.SliceSetup || slice.Kind == state.SliceChecked,
	}
	keep := r.run.Change == nil
	return job{doing("reading the gate"), func(ctx context.Context) (state.Event, error) {
		complete, err := r.bench.Complete(ctx, draft)
		if err == nil && keep && complete.Tree != draft.Tree {
			err = r.keep(ctx, complete.Tree, "The gate on the code before")
		}
		return closing(&state.Drafted{Gate: complete}, err)
	}}
}

// move is a job that changes the work.
func (r *Runner) move(what string, change func(ctx context.Context, tree string) (*state.Moved, error)) job {
	tree := r.run.Tree
	return job{doing(what), func(ctx context.Context) (state.Event, error) {
		moved, err := change(ctx, tree)
		if err == nil && moved.Tree != tree {
			err = r.keep(ctx, moved.Tree, "After "+what)
		}
		return closing(moved, err)
	}}
}

func (r *Runner) lay(step loop.ApplyOverlay) job {
	if step.Overlay.HiddenTurn != 0 {
		return r.move("adding the hidden cases", func(ctx context.Context, tree string) (*state.Moved, error) {
			tree, err := workspace.AddHiddenCases(ctx, r.repo, r.Dir(), tree, step.Overlay)
			return &state.Moved{Why: step.Why, Tree: tree, Files: step.Overlay.Paths}, err
		})
	}
	return r.move("bringing the split slice's gate back", func(ctx context.Context, tree string) (*state.Moved, error) {
		tree, files, err := lock.ApplyOverlay(ctx, r.repo, tree, step.Overlay, step.Unless)
		return &state.Moved{Why: step.Why, Tree: tree, Files: files}, err
	})
}

func (r *Runner) detect() job {
	tree, config, known := r.run.Tree, r.run.Config, r.run.Project.Checks
	return job{doing("looking for new checks"), func(ctx context.Context) (state.Event, error) {
		project, err := project.Read(ctx, r.repo, tree, config, known)
		return closing(&state.Detected{Tree: tree, Project: project}, err)
	}}
}

func (r *Runner) mutate(step loop.Mutate) job {
	mutation := workspace.Mutation{
		Base: r.run.HeadTree, Tree: r.run.Tree, Green: step.Green,
		TimeBox: r.run.Limits.Strength.Std(), UntilCaught: step.UntilCaught, InDoubt: step.InDoubt, KeepHunks: step.Refactor,
	}
	return job{doing("testing the gate with mutants"), func(ctx context.Context) (state.Event, error) {
		return closing(r.bench.Strength(ctx, mutation))
	}}
}

func (r *Runner) revertTests(step loop.RevertTests) job {
	work, keep := r.run.Tree, r.run.Change == nil
	revert := func(ctx context.Context, reversal lock.Reversal) (state.Reverted, error) {
		reverted, err := reversal.Revert(ctx, r.repo)
		if err == nil && keep && reverted.Tree != work {
			err = r.keep(ctx, reverted.Tree, "The work with earlier tests")
		}
		return reverted, err
	}
	return job{doing("looking for changes to the tests"), func(ctx context.Context) (state.Event, error) {
		toBase, err := revert(ctx, lock.Reversal{Work: work, Earlier: step.Base, Kept: step.Kept})
		reverted := &state.TestsReverted{Tree: work, ToBase: toBase}
		if locked := step.Gate; locked != nil && err == nil {
			kept := slices.Concat(step.Kept, locked.Files)
			reverted.ToGate, err = revert(ctx, lock.Reversal{Work: work, Earlier: locked.Tree, Kept: kept, Recipes: true})
		}
		return closing(reverted, err)
	}}
}
