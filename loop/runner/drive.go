package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/loop/runner/remote"
	"loopgate/state"
)

// Drive replays the journal to the watcher, then takes steps until the run
// ends, parks, fails, or ctx is cancelled. Unless it returns an error, the run then has a Result.
func (r *Runner) Drive(ctx context.Context, watch state.Watcher) error {
	defer close(r.done)
	r.watch = watch
	r.server = &remote.Server{}
	for _, entry := range r.past {
		r.show(entry)
	}
	r.past = nil
	if r.journal == nil {
		return nil
	}
	defer r.notifying.Wait()
	defer r.Release()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer r.server.Serve(r.Dir(), remote.Owner{Send: r.Send, Stop: stop})()
	err := r.driveUntil(ctx, func() bool { return r.run.Result != nil })
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		_ = r.lend(context.WithoutCancel(ctx), r.run.Focus()) // the run is suspended all the same
		return r.suspend(context.WithoutCancel(ctx))
	}
	return r.abort(context.WithoutCancel(ctx), err)
}

// driveUntil goes on until done says so. However it ends, no job is left running.
func (r *Runner) driveUntil(ctx context.Context, done func() bool) error {
	err := r.recover(ctx)
	for err == nil && !done() {
		err = r.advance(ctx)
	}
	stopped := r.stopJobs(ctx)
	if err != nil {
		return err
	}
	return stopped
}

// advance does one thing: it begins a task that is due, or waits for a job to end or a command to come.
func (r *Runner) advance(ctx context.Context) (err error) {
	defer catchPanic(&err)
	if err := ctx.Err(); err != nil {
		return err
	}
	if len(r.jobs) == 0 {
		if err := r.stillInPlace(); err != nil {
			return err
		}
	}
	agenda := loop.Next(r.run, r.tasksUnderWay())
	for _, task := range agenda.Cancel {
		r.cancel(task)
	}
	for _, task := range agenda.Start {
		if err := r.begin(ctx, task); !errors.Is(err, workspace.ErrAllLeased) {
			return err
		}
	}
	if len(r.jobs) > 0 {
		return r.await(ctx)
	}
	return r.awaitPerson(ctx)
}

// catchPanic, when deferred, turns a panic into an error, since it would leave the terminal raw and the journal open.
// Damage that no checksum covered can lead the method to a slice or a turn that is not there.
func catchPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("a step crashed: %v\n%s", cause, debug.Stack())
	}
}

// begin takes a quick step to its end, and starts a job for a slow one.
func (r *Runner) begin(ctx context.Context, task loop.Task) error {
	if wouldLoseEdits(task.Step) {
		if edited, err := r.reclaim(ctx, task); edited || err != nil {
			return err
		}
	}
	if r.leavesRunToPerson(task.Step) {
		if err := r.lend(ctx, task.Lane); err != nil {
			return err
		}
	}
	switch step := task.Step.(type) {
	case loop.Record:
		return r.recordFreezing(ctx, task.Lane, step.Events)
	case loop.Ask:
		return r.record(task.Lane, &step.Decision)
	case loop.Commit:
		return r.commit(ctx, task.Lane, step)
	case loop.End:
		return r.onEnd(ctx, task.Lane, step)
	case loop.Abort:
		return step.Err
	}
	return r.startJob(ctx, task)
}

// await waits until a job ends or a command comes.
func (r *Runner) await(ctx context.Context) error {
	select {
	case ended := <-r.outcomes:
		return r.closeJob(ctx, ended)
	case pending := <-r.commands:
		r.obey(ctx, pending)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// awaitPerson is for a run in which nothing more can happen without one. With nobody to answer, the run is parked.
func (r *Runner) awaitPerson(ctx context.Context) error {
	if err := r.lend(ctx, r.run.Focus()); err != nil {
		return err
	}
	if r.Attended || r.run.Paused {
		return r.await(ctx)
	}
	return r.suspend(ctx)
}
