// Package runner carries out the steps that package loop asks for. It is the
// journal's one writer, and holds no rule of the method.
package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"loopgate/adapters/git"
	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/loop/prompt"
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

	// agents is where agents work; agentsAt is the turn that it is ready for.
	agents   *workspace.Workspace
	agentsAt readiness
	bench    *workspace.Checks
	mask     *secret.Mask

	// lastKept is the newest snapshot.
	lastKept string
	// crashed is set when the last owner did not let go of the run; rebasing, while a moved result is proved.
	crashed, rebasing bool

	subscribers subscribers
	notifying   sync.WaitGroup
	commands    chan pendingCommand
	done        chan struct{}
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

// Drive replays the journal to the watcher, then takes steps until the run
// ends, parks, fails, or ctx is cancelled. Unless it returns an error, the run then has a Result.
func (r *Runner) Drive(ctx context.Context, watch state.Watcher) error {
	defer close(r.done)
	r.watch, r.subscribers.entries = watch, 0
	for _, entry := range r.past {
		r.show(entry)
	}
	if r.past = nil; r.journal == nil {
		return nil
	}
	defer r.notifying.Wait()
	defer r.Release()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer r.serve(stop)()
	err := r.recover(ctx)
	for err == nil && r.run.Result == nil {
		if err = ctx.Err(); err == nil {
			err = r.step(ctx)
		}
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		_ = r.lend(context.WithoutCancel(ctx)) // the run is suspended all the same
		return r.suspend(context.WithoutCancel(ctx))
	}
	return r.abort(context.WithoutCancel(ctx), err)
}

func (r *Runner) take(ctx context.Context, step loop.Step) error {
	if waiting := r.run.Waiting; waiting != nil && !stillAsks(step, waiting) {
		return r.record(&state.Withdrawn{ID: waiting.ID})
	}
	if _, sleeps := step.(loop.Sleep); r.run.Sleep != nil && !sleeps {
		return r.record(&state.Woke{})
	}
	if wouldLoseEdits(step) {
		if edited, err := r.reclaim(ctx, step); edited || err != nil {
			return err
		}
	}
	if r.waitsForPerson(step) {
		if err := r.lend(ctx); err != nil {
			return err
		}
	}
	switch step := step.(type) {
	case loop.Sleep:
		return r.sleep(ctx, step.Sleeping)
	case loop.Record:
		return r.recordFreezing(ctx, step.Events)
	case loop.Ask:
		return r.ask(ctx, step.Decision)
	case loop.Hold:
		return r.await(ctx)
	case loop.Prepare:
		return r.prepare(ctx)
	case loop.Commit:
		return r.commit(ctx, step)
	case loop.End:
		return r.end(ctx, step)
	case loop.Abort:
		return step.Err
	}
	if err := r.openWorkspaces(ctx); err != nil {
		return err
	}
	if turn, ok := step.(loop.Turn); ok {
		return r.turn(ctx, turn)
	}
	job, ok := r.jobFor(step)
	if !ok {
		return fmt.Errorf("the runner does not know the step %T", step)
	}
	return r.work(ctx, job)
}

func stillAsks(step loop.Step, waiting *state.Decision) bool {
	switch step := step.(type) {
	case loop.Hold:
		return true
	case loop.Ask:
		return step.Decision.Topic == waiting.Topic
	}
	return false
}

// record journals events, folds them, and only then lets anyone see them.
func (r *Runner) record(events ...state.Event) error {
	if len(events) == 0 {
		return nil
	}
	now := time.Now().UTC().Truncate(time.Millisecond)
	entries := make([]state.Entry, len(events))
	for i, event := range events {
		entries[i] = state.Entry{At: now, Event: event}
	}
	// A handover journals a proof only once it has held.
	if !r.rebasing {
		if err := r.journal.Append(entries...); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		r.run.Apply(entry)
		r.show(entry)
		r.notify(entry)
	}
	return nil
}

func (r *Runner) show(entry state.Entry) {
	r.subscribers.publish(message{Entry: &entry})
	if r.watch.Event != nil {
		r.watch.Event(entry)
	}
}

// recordFreezing makes the refs of frozen trees before the journal names them.
func (r *Runner) recordFreezing(ctx context.Context, events []state.Event) error {
	for _, event := range events {
		if frozen, ok := event.(*state.Frozen); ok {
			if _, err := r.repo.Keep(ctx, frozen.Ref, frozen.Tree, r.run.Head, "Frozen: "+frozen.Why); err != nil {
				return err
			}
		}
	}
	return r.record(events...)
}

func (r *Runner) ask(ctx context.Context, decision state.Asked) error {
	switch waiting := r.run.Waiting; {
	case waiting == nil:
		return r.record(&decision)
	case r.run.Unattended:
		events, err := loop.Obey(r.run, state.Answer{ID: waiting.ID, Option: waiting.Recommended, Assumed: true})
		return errors.Join(err, r.record(events...))
	case r.Attended:
		return r.await(ctx)
	}
	return r.suspend(ctx)
}
