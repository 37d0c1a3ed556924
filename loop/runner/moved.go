package runner

import (
	"cmp"
	"context"
	"path/filepath"

	"loopgate/adapters/git"
	"loopgate/adapters/proc"
	"loopgate/state"
	"loopgate/state/journal"
)

func locationOf(repo *git.Repo) state.Location {
	return state.Location{Checkout: repo.Top, GitDir: repo.CommonDir}
}

// locatePackages corrects the path that each result was written with, since the repository may have moved or been copied.
func locatePackages(runDir string, entries ...state.Entry) {
	for _, entry := range entries {
		if result, ok := entry.Event.(*state.Result); ok && result.Package != "" {
			result.Package = filepath.Join(runDir, filepath.Base(result.Package))
		}
	}
}

// ownCheckout returns the worktree that the run was started in, while that is still one of this repository's, or else the present one.
func (r *Runner) ownCheckout(ctx context.Context) *git.Repo {
	if r.run.Checkout == r.repo.Top || !exists(r.run.Checkout) {
		return r.repo
	}
	own, err := git.Open(ctx, r.run.Checkout)
	if err != nil || own.CommonDir != r.repo.CommonDir {
		return r.repo
	}
	return own
}

// endOrphansOfFormerPlace ends what a killed owner left running before the repository moved. Those processes
// are marked with the run's old path. If the run is still there this is a copy, and they are the original's.
func (r *Runner) endOrphansOfFormerPlace() {
	gitDir := cmp.Or(r.run.GitDir, filepath.Join(r.run.Checkout, ".git"))
	former := journal.Runs(gitDir)
	if gitDir == r.repo.CommonDir || r.run.Result != nil {
		return
	}
	if !former.Has(r.id) || sameFolder(gitDir, r.repo.CommonDir) {
		proc.EndOwned(former.Dir(r.id))
	}
}

// stillInPlace stops a run whose repository was moved under it, before any check can fail for that.
func (r *Runner) stillInPlace() error {
	if r.journal.InPlace() {
		return nil
	}
	return state.Hinted("`loopgate resume "+r.id+"` goes on with it from the new place", "the repository was moved from %s, or removed, while the run went on", r.repo.Top)
}
