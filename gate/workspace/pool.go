package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"loopgate/adapters/git"
	"loopgate/state"
)

// The names of the first workspace of each kind. Further ones are numbered, as in agents-2.
const (
	FirstAgents = "agents"
	FirstChecks = "checks"
)

// ErrAllLeased means that a step must wait for another to give its workspace back.
var ErrAllLeased = errors.New("every workspace is in use")

// Pool holds the workspaces of one kind, and leases each to one step at a time. Agents and checks have
// a pool each, so a workspace that an agent has had never serves for checks. Use it from one goroutine.
type Pool[W any] struct {
	leases []*Lease[W]
	open   func(ctx context.Context, name string) (W, error)
}

// Lease is the sole use of a workspace, until Release.
type Lease[W any] struct {
	Name  string
	Space W
	// opened is set once Space is. A workspace is opened when it is first leased.
	opened, taken bool
}

// NewAgentsPool returns a pool of at most size workspaces for agents, below root.
func NewAgentsPool(repo *git.Repo, config state.Config, root string, size int) *Pool[*Workspace] {
	return newPool(FirstAgents, size, func(ctx context.Context, name string) (*Workspace, error) {
		return Open(ctx, repo, config, root, name)
	})
}

// NewChecksPool returns a pool of at most size workspaces for checks, below root. Their logs go to runDir.
func NewChecksPool(repo *git.Repo, config state.Config, root, runDir string, size int) *Pool[*Checks] {
	return newPool(FirstChecks, size, func(ctx context.Context, name string) (*Checks, error) {
		space, err := Open(ctx, repo, config, root, name)
		if err != nil {
			return nil, err
		}
		return NewChecks(space, runDir), nil
	})
}

func newPool[W any](first string, size int, open func(context.Context, string) (W, error)) *Pool[W] {
	pool := &Pool[W]{open: open, leases: []*Lease[W]{{Name: first}}}
	for n := 2; n <= size; n++ {
		pool.leases = append(pool.leases, &Lease[W]{Name: fmt.Sprintf("%s-%d", first, n)})
	}
	return pool
}

// Lease takes the first workspace that is free, which is also the likeliest to be set up.
func (p *Pool[W]) Lease(ctx context.Context) (*Lease[W], error) {
	free := slices.IndexFunc(p.leases, func(lease *Lease[W]) bool { return !lease.taken })
	if free < 0 {
		return nil, ErrAllLeased
	}
	return p.LeaseNamed(ctx, p.leases[free].Name)
}

// LeaseNamed takes one workspace for what is in it, such as the edits of a turn that was cut short.
func (p *Pool[W]) LeaseNamed(ctx context.Context, name string) (*Lease[W], error) {
	at := slices.IndexFunc(p.leases, func(lease *Lease[W]) bool { return lease.Name == name })
	if at < 0 {
		return nil, fmt.Errorf("there is no workspace %q", name)
	}
	lease := p.leases[at]
	if lease.taken {
		return nil, ErrAllLeased
	}
	if !lease.opened {
		space, err := p.open(ctx, name)
		if err != nil {
			return nil, err
		}
		lease.Space, lease.opened = space, true
	}
	lease.taken = true
	return lease, nil
}

// Release gives the workspace back. A nil lease holds none.
func (l *Lease[W]) Release() {
	if l != nil {
		l.taken = false
	}
}
