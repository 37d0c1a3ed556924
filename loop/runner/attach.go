package runner

import (
	"context"
	"errors"

	"loopgate/adapters/git"
	"loopgate/loop"
	"loopgate/loop/runner/remote"
	"loopgate/state"
	"loopgate/state/journal"
)

// Remote is a run that another process has open.
type Remote struct {
	remote.Client
	repo *git.Repo
}

func newRemote(repo *git.Repo, id string) *Remote {
	store := journal.Runs(repo.CommonDir)
	client := remote.Client{RunID: id, RunDir: store.Dir(id), IsOwned: func() bool { return store.Owned(id) }}
	return &Remote{Client: client, repo: repo}
}

// Reach finds a running run.
func Reach(repo *git.Repo, name string) (*Remote, error) {
	store := journal.Runs(repo.CommonDir)
	id, err := store.Find(name)
	if err == nil && !store.Owned(id) {
		err = remote.NotRunning(id)
	}
	return newRemote(repo, id), err
}

// ID is the run's.
func (r *Remote) ID() string { return r.RunID }

// Dir is the run's folder.
func (r *Remote) Dir() string { return r.RunDir }

// Changes returns the difference between two trees.
func (r *Remote) Changes(ctx context.Context, from, to string) ([]state.FileChange, error) {
	return r.repo.Changes(ctx, from, to)
}

// ReadFile returns a file of a tree, or nil if the tree has no such file.
func (r *Remote) ReadFile(ctx context.Context, tree, path string) ([]byte, error) {
	return readFile(ctx, r.repo, tree, path)
}

// Drive shows the run to the watcher until it ends or ctx is cancelled. The run goes on regardless.
func (r *Remote) Drive(ctx context.Context, watch state.Watcher) error {
	return r.Watch(ctx, watch, func() ([]state.Entry, error) { return readRun(r.repo, r.RunID) })
}

// Answered says where an answer went.
type Answered struct {
	state.Answer
	Run string
	// Running is false when the run must be resumed.
	Running bool
}

// Answer answers a run's waiting decision, through its owner if it has one.
func Answer(repo *git.Repo, name string, answer state.Answer) (Answered, error) {
	r, err := reopen(repo, name)
	running := errors.Is(err, journal.ErrOwned)
	if running {
		r, err = Replay(repo, name)
	} else if err == nil {
		defer r.Release()
	}
	if err != nil {
		return Answered{}, err
	}
	waiting := r.run.Focus().Waiting
	if waiting == nil {
		return Answered{}, state.Hinted("`loopgate status` shows where it stands", "run %s has no decision waiting", r.id)
	}
	answer.ID = waiting.ID
	answered := Answered{answer, r.id, running}
	if running {
		return answered, newRemote(repo, r.id).Send(answer)
	}
	lane, events, err := loop.Obey(r.run, answer)
	if err != nil {
		return answered, err
	}
	return answered, r.record(lane, events...)
}
