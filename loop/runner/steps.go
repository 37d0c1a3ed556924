package runner

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"loopgate/gate/lock"
	"loopgate/gate/project"
	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
)

// workFor returns the work of a slow step. Each of its parts copies from the run what it needs before it starts.
func (r *Runner) workFor(ctx context.Context, task loop.Task, held leases) (work, error) {
	lane := task.Lane
	switch step := task.Step.(type) {
	case loop.Prepare:
		return r.prepare(held), nil
	case loop.Turn:
		return r.turn(ctx, lane, step, held.agents)
	case loop.Sleep:
		return sleep(step.Sleeping), nil
	case loop.RunCheck:
		return r.runCheck(step.Request, held.checks.Space), nil
	case loop.Draft:
		return r.draft(lane, step, held.checks.Space), nil
	case loop.ApplyOverlay:
		return r.applyOverlay(lane, step), nil
	case loop.Regenerate:
		return r.move(lane, "regenerating golden files", func(ctx context.Context, tree string) (*state.Moved, error) {
			return held.checks.Space.Regenerate(ctx, tree, step.Gate)
		}), nil
	case loop.Install:
		return r.move(lane, "installing "+words.List(step.Packages), func(ctx context.Context, tree string) (*state.Moved, error) {
			return held.checks.Space.Install(ctx, tree, step.Packages)
		}), nil
	case loop.Detect:
		return r.detect(lane), nil
	case loop.RevertTests:
		return r.revertTests(lane, step), nil
	case loop.Audit:
		return r.audit(lane, step), nil
	case loop.Mutate:
		return r.mutate(lane, step, held.checks.Space), nil
	}
	return work{}, fmt.Errorf("the runner does not know the step %T", task.Step)
}

// sleep waits for an agent's service.
func sleep(sleeping state.Sleeping) work {
	return work{opening: &sleeping, do: func(ctx context.Context) (state.Event, error) {
		for time.Now().Before(sleeping.Until) {
			// Timers stand still while a laptop sleeps, so the wall clock is read again every minute.
			select {
			case <-time.After(min(time.Until(sleeping.Until), time.Minute)):
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
		return &state.Woke{}, nil
	}}
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN.-]+`)

func (r *Runner) runCheck(request state.CheckRequest, checks *workspace.Checks) work {
	r.lastCheckLog = max(r.lastCheckLog, highestLogNumber(r.run.Checks)) + 1
	log := fmt.Sprintf("checks/%03d-%.40s.log", r.lastCheckLog, unsafeInName.ReplaceAllString(request.Name, "-"))
	return describedWork("running "+request.Run, func(ctx context.Context) (*state.Checked, error) {
		return checks.Run(ctx, request, log)
	})
}

// highestLogNumber may be above the count of the checks, since one that was cancelled has used its number up.
func highestLogNumber(checks []*state.Checked) int {
	highest := len(checks)
	for _, checked := range checks {
		var number int
		_, _ = fmt.Sscanf(checked.Log, "checks/%d-", &number) // a check whose set-up failed has no log
		highest = max(highest, number)
	}
	return highest
}

// treeKeeper returns keep, or for a run that leaves nothing in the repository a function that does nothing.
func (r *Runner) treeKeeper() func(ctx context.Context, tree, what string) error {
	if r.run.Mode == state.ModeCheck {
		return func(context.Context, string, string) error { return nil }
	}
	return r.keep
}

func (r *Runner) draft(lane *state.Lane, step loop.Draft, checks *workspace.Checks) work {
	draft := workspace.Draft{
		Gate: step.Gate, From: step.From, Tree: lane.Tree, Onto: step.Onto,
		Planned: lane.Slice.Files, TestsOnly: step.TestsOnly, Narrow: step.Narrow,
	}
	keep := r.treeKeeper()
	return describedWork("reading the gate", func(ctx context.Context) (*state.Drafted, error) {
		complete, err := checks.CompleteGate(ctx, draft)
		if err == nil && complete.Tree != draft.Tree {
			err = keep(ctx, complete.Tree, "The gate on the code before")
		}
		return &state.Drafted{Gate: complete}, err
	})
}

// move is work that changes the lane's tree.
func (r *Runner) move(lane *state.Lane, what string, change func(ctx context.Context, tree string) (*state.Moved, error)) work {
	tree := lane.Tree
	return describedWork(what, func(ctx context.Context) (*state.Moved, error) {
		moved, err := change(ctx, tree)
		if err == nil && moved.Tree != tree {
			err = r.keep(ctx, moved.Tree, "After "+what)
		}
		return moved, err
	})
}

func (r *Runner) applyOverlay(lane *state.Lane, step loop.ApplyOverlay) work {
	if step.Overlay.HiddenTurn != 0 {
		return r.move(lane, "adding the hidden cases", func(ctx context.Context, tree string) (*state.Moved, error) {
			tree, err := workspace.AddHiddenCases(ctx, r.repo, r.Dir(), tree, step.Overlay)
			return &state.Moved{Why: step.Why, Tree: tree, Files: step.Overlay.Paths}, err
		})
	}
	return r.move(lane, "bringing the split slice's gate back", func(ctx context.Context, tree string) (*state.Moved, error) {
		tree, files, err := lock.ApplyOverlay(ctx, r.repo, tree, step.Overlay, step.KeepChangedSince)
		return &state.Moved{Why: step.Why, Tree: tree, Files: files}, err
	})
}

func (r *Runner) detect(lane *state.Lane) work {
	tree, config, known := lane.Tree, r.run.Config, r.run.Project.Checks
	return describedWork("looking for new checks", func(ctx context.Context) (*state.Detected, error) {
		found, err := project.Read(ctx, r.repo, tree, config, known)
		return &state.Detected{Tree: tree, Project: found}, err
	})
}

func (r *Runner) mutate(lane *state.Lane, step loop.Mutate, checks *workspace.Checks) work {
	mutation := workspace.Mutation{
		Base: lane.Base, Tree: lane.Tree, Green: step.Green,
		TimeBox: r.run.Limits.Strength.Std(), Overtime: r.run.Limits.Check.Std(),
		UntilCaught: step.UntilCaught, InDoubt: step.InDoubt, KeepHunks: step.Refactor,
	}
	return describedWork("testing the gate with mutants", func(ctx context.Context) (*state.Strength, error) {
		return checks.Strength(ctx, mutation)
	})
}

func (r *Runner) revertTests(lane *state.Lane, step loop.RevertTests) work {
	tree, keep := lane.Tree, r.treeKeeper()
	revert := func(ctx context.Context, reversal lock.Reversal) (state.Reverted, error) {
		reverted, err := reversal.Revert(ctx, r.repo)
		if err == nil && reverted.Tree != tree {
			err = keep(ctx, reverted.Tree, "The work with earlier tests")
		}
		return reverted, err
	}
	return describedWork("looking for changes to the tests", func(ctx context.Context) (*state.TestsReverted, error) {
		toBase, err := revert(ctx, lock.Reversal{Work: tree, Earlier: step.Base, Kept: step.Kept})
		reverted := &state.TestsReverted{Tree: tree, ToBase: toBase}
		if gate := step.Gate; gate != nil && err == nil {
			kept := slices.Concat(step.Kept, gate.Files)
			reverted.ToGate, err = revert(ctx, lock.Reversal{Work: tree, Earlier: gate.Tree, Kept: kept, Recipes: true})
		}
		return reverted, err
	})
}
