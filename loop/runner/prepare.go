package runner

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"loopgate/adapters/git"
	"loopgate/gate"
	"loopgate/loop"
	"loopgate/state"
)

const agentsWorkspace = "agents"

// workspacesDir holds a repository's workspaces, a folder for each run.
func workspacesDir(repo *git.Repo) string {
	sum := sha256.Sum256([]byte(repo.CommonDir))
	return filepath.Join(state.WorkHome(), "loopgate", fmt.Sprintf("%x", sum[:4]))
}

func (r *Runner) workspaceRoot() string { return filepath.Join(workspacesDir(r.repo), r.id) }

// makeWorkspaceRoot returns the folder's real path, which is the one that tools print.
func (r *Runner) makeWorkspaceRoot() (string, error) {
	root := r.workspaceRoot()
	if strings.HasPrefix(root, r.repo.Top+"/") {
		return "", fmt.Errorf("%s is inside the checkout", root)
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(root)
}

// openWorkspaces opens both on first use, and tells the bench where the run stands.
func (r *Runner) openWorkspaces(ctx context.Context) error {
	if r.bench == nil {
		root, err := r.makeWorkspaceRoot()
		if err != nil {
			return state.Hinted("set XDG_STATE_HOME to a folder outside the repository that you can write to", "make a workspace: %w", err)
		}
		agents, err := gate.OpenWorkspace(ctx, r.repo, r.run.Config, root, agentsWorkspace)
		if err != nil {
			return err
		}
		checks, err := gate.OpenWorkspace(ctx, r.repo, r.run.Config, root, "checks")
		if err != nil {
			return err
		}
		r.agents, r.bench = agents, gate.NewBench(checks, r.Dir())
	}
	r.bench.Head, r.bench.Checks = r.run.Head, r.run.Project.Checks
	return r.agents.IgnoreProducts(baselineProducts(r.run))
}

// baselineProducts is what checks left on the starting tree, where it is certain that no agent meant such a file.
func baselineProducts(run *state.Run) []string {
	var products []string
	for _, baseline := range run.Checks {
		if baseline.Tree == run.Start.Tree {
			products = append(products, baseline.Products...)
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
		if prepared.Project, err = gate.Project(ctx, r.repo, prepared.Tree, started.Config, nil); err != nil {
			return nil, err
		}
		return closing(prepared, r.setUp(ctx, prepared, started.Judge != nil))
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
	if _, ok := errors.AsType[*gate.SetupError](err); ok {
		return state.Hinted("it runs in a clean copy of the project; mend it, or set `setup` and `copy` in loopgate.toml", "%w", err)
	}
	return err
}

// startingPoint makes the run's branch at the user's working state.
func (r *Runner) startingPoint(ctx context.Context, started state.Started) (*state.Prepared, error) {
	if judge := started.Judge; judge != nil {
		return &state.Prepared{Commit: judge.Base, Tree: r.repo.Resolve(ctx, judge.Base+"^{tree}")}, nil
	}
	start := &state.Prepared{Branch: branchName(started.Request, started.ID)}
	tree, err := WorkingTree(ctx, r.repo, started.Config)
	if err == nil {
		err = r.takeWorkingState(ctx, start, tree)
	}
	if err != nil {
		return nil, err
	}
	if err := r.repo.SetRef(ctx, "refs/heads/"+start.Branch, start.Commit); err != nil {
		return nil, state.Hinted("a branch named just loopgate is in the way, if there is one; rename it", "%w", err)
	}
	return start, nil
}

// takeWorkingState makes a start of the checkout's tree. Uncommitted changes become a commit of their own.
func (r *Runner) takeWorkingState(ctx context.Context, start *state.Prepared, tree string) (err error) {
	start.Origin, start.From = r.repo.Resolve(ctx, "HEAD^{commit}"), r.repo.Branch(ctx)
	start.Commit, start.Tree = start.Origin, tree
	committed := start.Origin
	if committed == "" {
		if committed, err = r.repo.EmptyTree(ctx); err != nil {
			return err
		}
	}
	switch start.Carried, err = r.repo.Changed(ctx, committed, tree); {
	case err != nil:
	case len(start.Carried) > 0:
		start.Commit, err = r.repo.Commit(ctx, tree, start.Origin, "Carry in uncommitted changes")
	case start.Origin == "":
		start.Commit, err = r.repo.Commit(ctx, tree, "", "Start the repository")
	}
	return err
}

// WorkingTree is the user's checkout as it is, without the files that the configuration only copies.
func WorkingTree(ctx context.Context, repo *git.Repo, config state.Config) (string, error) {
	copies, err := gate.Copies(repo.Top, config.Copy)
	if err != nil {
		return "", err
	}
	return repo.WorkingTree(ctx, git.Patterns(copies))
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
