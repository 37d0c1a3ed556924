package runner

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"loopgate/gate/project"
	"loopgate/gate/workspace"
	"loopgate/state"
)

func (r *Runner) prepare(held leases) work {
	started := r.run.Started
	return describedWork("setting the workspaces up", func(ctx context.Context) (*state.Prepared, error) {
		prepared, err := r.startingPoint(ctx, started)
		if err != nil {
			return nil, err
		}
		if prepared.Project, err = project.Read(ctx, r.repo, prepared.Tree, started.Config, nil); err != nil {
			return nil, err
		}
		if err := setUp(ctx, held, prepared); err != nil {
			return nil, err
		}
		prepared.DirtySubmodules = held.checks.Space.DirtySubmodules(ctx)
		return prepared, nil
	})
}

func setUp(ctx context.Context, held leases, start *state.Prepared) error {
	group, ctx := errgroup.WithContext(ctx)
	checks := held.checks.Space
	checks.Head = start.Commit
	group.Go(func() error { return checks.Load(ctx, start.Tree) })
	if held.agents != nil {
		group.Go(func() error { return held.agents.Space.SetUpAhead(ctx, start.Tree, start.Commit) })
	}
	err := group.Wait()
	if failed, ok := errors.AsType[*workspace.SetupError](err); ok {
		return state.Hinted(failed.Hint(), "%w", err)
	}
	return err
}
