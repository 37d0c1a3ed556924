package runner

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"loopgate/gate/project"
	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/state"
)

const agentsWorkspace = "agents"

// openWorkspaces opens both on first use, and tells the bench where the run stands.
func (r *Runner) openWorkspaces(ctx context.Context) error {
	if r.bench == nil {
		root, err := r.makeWorkspaceRoot()
		if err != nil {
			return state.Hinted("set XDG_STATE_HOME to a folder outside the repository that you can write to", "make a workspace: %w", err)
		}
		agents, err := workspace.Open(ctx, r.repo, r.run.Config, root, agentsWorkspace)
		if err != nil {
			return err
		}
		checks, err := workspace.Open(ctx, r.repo, r.run.Config, root, "checks")
		if err != nil {
			return err
		}
		r.agents, r.bench = agents, workspace.NewChecks(checks, r.Dir())
	}
	r.bench.Head, r.bench.Project = r.run.Head, r.run.Project.Checks
	return r.agents.IgnoreArtifacts(baselineArtifacts(r.run))
}

// baselineArtifacts is what checks left on the starting tree, where it is certain that no agent meant such a file.
func baselineArtifacts(run *state.Run) []string {
	var products []string
	for _, baseline := range run.Checks {
		if baseline.Tree == run.Start.Tree {
			products = append(products, baseline.BuildOutput...)
		}
	}
	return products
}

func (r *Runner) prepare(ctx context.Context) error {
	if err := r.openWorkspaces(ctx); err != nil {
		return err
	}
	started := r.run.Started
	return r.work(ctx, job{doing("setting the workspaces up"), func(ctx context.Context) (state.Event, error) {
		prepared, err := r.startingPoint(ctx, started)
		if err != nil {
			return nil, err
		}
		if prepared.Project, err = project.Read(ctx, r.repo, prepared.Tree, started.Config, nil); err != nil {
			return nil, err
		}
		if err := r.setUp(ctx, prepared, started.Change != nil); err != nil {
			return nil, err
		}
		prepared.DirtySubmodules = r.bench.DirtySubmodules(ctx)
		return prepared, nil
	}})
}

func (r *Runner) setUp(ctx context.Context, start *state.Prepared, checksOnly bool) error {
	group, ctx := errgroup.WithContext(ctx)
	r.bench.Head = start.Commit
	group.Go(func() error { return r.bench.Load(ctx, start.Tree) })
	if !checksOnly {
		group.Go(func() error { return r.agents.Sync(ctx, start.Tree, start.Commit) })
		r.agentsAt = readiness{turn: 1, tree: start.Tree}
	}
	err := group.Wait()
	if failed, ok := errors.AsType[*workspace.SetupError](err); ok {
		return state.Hinted(failed.Hint(), "%w", err)
	}
	return err
}

// keep adds a tree to the run's chain of snapshots, so that git never collects it.
func (r *Runner) keep(ctx context.Context, tree, what string) error {
	ref := loop.RefPrefix(r.id) + "snapshots"
	if r.lastKept == "" {
		r.lastKept = r.repo.Resolve(ctx, ref)
	}
	var err error
	r.lastKept, err = r.repo.Keep(ctx, ref, tree, r.lastKept, what)
	return err
}
