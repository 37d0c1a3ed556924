package runner

import (
	"context"

	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/state"
)

// poolSize is how many workspaces of each kind a run has, and so how many turns and how many checks go on at once.
const poolSize = 1

type (
	agentsLease = workspace.Lease[*workspace.Workspace]
	checksLease = workspace.Lease[*workspace.Checks]
)

// pools holds the run's workspaces.
type pools struct {
	agents *workspace.Pool[*workspace.Workspace]
	checks *workspace.Pool[*workspace.Checks]
}

// leases are the workspaces that a step holds. Either may be nil.
type leases struct {
	agents *agentsLease
	checks *checksLease
}

func (l leases) release() {
	l.agents.Release()
	l.checks.Release()
}

// openPools makes the folder of the workspaces on first use.
func (r *Runner) openPools() error {
	if r.pools != nil {
		return nil
	}
	root, err := r.makeWorkspaceRoot()
	if err != nil {
		return state.Hinted("set XDG_STATE_HOME to a folder outside the repository that you can write to", "make a workspace: %w", err)
	}
	r.pools = &pools{
		agents: workspace.NewAgentsPool(r.repo, r.run.Config, root, poolSize),
		checks: workspace.NewChecksPool(r.repo, r.run.Config, root, r.Dir(), poolSize),
	}
	return nil
}

// leaseFor takes all the workspaces that the step needs, or none of them.
func (r *Runner) leaseFor(ctx context.Context, step loop.Step) (held leases, err error) {
	switch step.(type) {
	case loop.Prepare:
		held.checks, err = r.leaseChecks(ctx)
		if err == nil && r.run.Mode != state.ModeCheck {
			held.agents, err = r.leaseAgents(ctx, workspace.FirstAgents)
		}
	case loop.Turn:
		held.agents, err = r.leaseAgents(ctx, "")
	case loop.RunCheck, loop.Draft, loop.Regenerate, loop.Install, loop.Mutate:
		held.checks, err = r.leaseChecks(ctx)
	}
	if err != nil {
		held.release()
		return leases{}, err
	}
	return held, nil
}

// leaseAgents takes the agents' workspace of that name, or with no name any.
func (r *Runner) leaseAgents(ctx context.Context, name string) (lease *agentsLease, err error) {
	if err := r.openPools(); err != nil {
		return nil, err
	}
	if name == "" {
		lease, err = r.pools.agents.Lease(ctx)
	} else {
		lease, err = r.pools.agents.LeaseNamed(ctx, name)
	}
	if err != nil {
		return nil, err
	}
	if err := lease.Space.IgnoreArtifacts(loop.BaselineArtifacts(r.run)); err != nil {
		lease.Release()
		return nil, err
	}
	return lease, nil
}

func (r *Runner) leaseChecks(ctx context.Context) (*checksLease, error) {
	if err := r.openPools(); err != nil {
		return nil, err
	}
	lease, err := r.pools.checks.Lease(ctx)
	if err != nil {
		return nil, err
	}
	lease.Space.Head, lease.Space.Project = r.run.Head, r.run.Project.Checks
	return lease, nil
}

// idleChecksDirs returns the folders of the checks' workspaces that no step holds, and so that nothing should change.
func (r *Runner) idleChecksDirs(ctx context.Context) []string {
	lease, err := r.leaseChecks(ctx)
	if err != nil {
		return nil // none is left, or the next check will report why it cannot be opened
	}
	defer lease.Release()
	return append(r.idleChecksDirs(ctx), lease.Space.Dir())
}
