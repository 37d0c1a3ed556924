// Package runner carries out the steps that package loop asks for. It is the
// journal's one writer, and holds no rule of the method.
package runner

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"loopgate/adapters/git"
	"loopgate/loop"
	"loopgate/loop/prompt"
	"loopgate/loop/runner/remote"
	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/state/secret"
)

// Runner has one run open. Only the goroutine in Drive touches the run;
// jobs get copies of what they need, and commands arrive by channel.
type Runner struct {
	// Attended says that a person is at a screen. Without one, a decision parks the run.
	Attended bool
	// Detached says that nobody will see an error, so the run must keep it.
	Detached atomic.Bool

	id      string
	repo    *git.Repo
	store   journal.Store
	journal *journal.Journal
	run     *state.Run
	// past is what the journal held before Drive.
	past    []state.Entry
	prompts prompt.Set
	watch   state.Watcher

	mask *secret.Mask

	// pools is nil until a workspace is needed.
	pools *pools
	// jobs are the steps under way. Each sends how its work ended to outcomes.
	jobs     []*runningJob
	outcomes chan outcome
	// lastStep and lastCheckLog are the highest numbers given out, to steps that may have no event yet.
	lastStep, lastCheckLog int
	snapshots              struct {
		sync.Mutex
		newest string
	}
	// onEnd takes the method's verdict.
	onEnd func(ctx context.Context, lane *state.Lane, end loop.End) error

	// crashed is set when the last owner did not let go of the run.
	crashed bool
	// rehearsing is set while a result is proved on another base, in memory.
	rehearsing bool

	// server is set by Drive.
	server    *remote.Server
	notifying sync.WaitGroup
	commands  chan pendingCommand
	done      chan struct{}
}

// Dir is the run's folder.
func (r *Runner) Dir() string { return r.store.Dir(r.id) }

// Run is the folded run. It is for before and after Drive.
func (r *Runner) Run() *state.Run { return r.run }

// Earlier counts the entries that an earlier process has shown. It is for before Drive.
func (r *Runner) Earlier() int {
	if r.journal == nil {
		return max(len(r.past)-1, 0) // an ended run still says how it ended
	}
	return r.BeforeOpened()
}

// BeforeOpened counts the entries from before the run was last resumed.
func (r *Runner) BeforeOpened() int {
	for i, entry := range slices.Backward(r.past) {
		if _, opened := entry.Event.(*state.Opened); opened && i > 1 {
			return i
		}
	}
	return 0
}

// Changes returns the difference between two trees.
func (r *Runner) Changes(ctx context.Context, from, to string) ([]state.FileChange, error) {
	return r.repo.Changes(ctx, from, to)
}

// ReadFile returns a file of a tree, or nil if the tree has no such file.
func (r *Runner) ReadFile(ctx context.Context, tree, path string) ([]byte, error) {
	return readFile(ctx, r.repo, tree, path)
}

func readFile(ctx context.Context, repo *git.Repo, tree, path string) ([]byte, error) {
	files, err := repo.View(ctx, tree)
	if err != nil {
		return nil, err
	}
	contents, err := files.Read(ctx, path)
	return contents[path], err
}

// Release lets go of a run that will not be driven.
func (r *Runner) Release() { _ = r.closeJournal() }
