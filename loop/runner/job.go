package runner

import (
	"cmp"
	"context"
	"slices"

	"loopgate/loop"
	"loopgate/state"
)

// work is the slow part of a step.
type work struct {
	// opening is journaled before do starts. It may be nil.
	opening state.Event
	// do runs on a goroutine of its own, and must not touch the run. The event that it returns closes the step,
	// and is journaled even when there is an error too.
	do func(ctx context.Context) (state.Event, error)
	// next, where set, gives the step's further work once do has succeeded. It may read the run.
	next func(ctx context.Context) (work, error)
}

// describedWork is work that gives its event or an error, never both.
func describedWork[E state.Event](what string, do func(ctx context.Context) (E, error)) work {
	return work{opening: &state.StepStarted{What: what}, do: func(ctx context.Context) (state.Event, error) {
		event, err := do(ctx)
		if err != nil {
			return nil, err // a nil pointer would not be a nil Event
		}
		return event, nil
	}}
}

// runningJob is a task that is under way.
type runningJob struct {
	task   loop.Task
	origin state.Origin
	leases leases
	work   work
	// program names the agent or check that it runs, or is "".
	program string
	ctx     context.Context
	cancel  context.CancelFunc
}

// outcome is how a job's work ended.
type outcome struct {
	job   *runningJob
	event state.Event
	err   error
}

func (r *Runner) tasksUnderWay() []loop.Task {
	tasks := make([]loop.Task, len(r.jobs))
	for i, job := range r.jobs {
		tasks[i] = job.task
	}
	return tasks
}

func (r *Runner) cancel(task loop.Task) {
	for _, job := range r.jobs {
		if job.task.Is(task) {
			job.cancel()
		}
	}
}

func (r *Runner) cancelAll() {
	for _, job := range r.jobs {
		job.cancel()
	}
}

// startJob returns workspace.ErrAllLeased if the task has to wait.
func (r *Runner) startJob(ctx context.Context, task loop.Task) error {
	held, err := r.leaseFor(ctx, task.Step)
	if err != nil {
		return err
	}
	started := &runningJob{task: task, origin: r.newOrigin(task.Lane), leases: held, program: r.programOf(task)}
	started.ctx, started.cancel = context.WithCancel(ctx)
	if err := r.launch(ctx, started); err != nil {
		started.end()
		return err
	}
	r.jobs = append(r.jobs, started)
	return nil
}

func (r *Runner) launch(ctx context.Context, job *runningJob) (err error) {
	if job.program != "" {
		if err := r.beforeProgram(ctx, job); err != nil {
			return err
		}
	}
	if job.work, err = r.workFor(ctx, job.task, job.leases); err != nil {
		return err
	}
	return r.runWork(job)
}

func (r *Runner) runWork(job *runningJob) error {
	if job.work.opening != nil {
		if err := r.recordAs(job.origin, job.work.opening); err != nil {
			return err
		}
	}
	go func() {
		ended := outcome{job: job}
		defer func() { r.outcomes <- ended }()
		defer catchPanic(&ended.err)
		ended.event, ended.err = job.work.do(job.ctx)
	}()
	return nil
}

func (j *runningJob) end() {
	j.cancel()
	j.leases.release()
}

// closeJob journals how a job's work ended, and goes on with its next if it has one.
func (r *Runner) closeJob(ctx context.Context, ended outcome) (err error) {
	defer catchPanic(&err)
	job := ended.job
	cancelled := job.ctx.Err() != nil
	wanted := !cancelled && !r.run.Paused
	if job.work.next != nil && ended.err == nil && wanted {
		ended.err = r.continueJob(ctx, job)
		if ended.err == nil {
			return nil
		}
	}
	if cancelled {
		ended.err = nil // that is no failure
	}
	job.end()
	r.jobs = slices.DeleteFunc(r.jobs, func(other *runningJob) bool { return other == job })
	if err := r.stillInPlace(); err != nil {
		return err // what a check shows now says nothing of the work, and a turn has its receipt
	}
	ctx = context.WithoutCancel(ctx)
	return cmp.Or(r.recordOutcome(ctx, ended), ended.err, r.afterProgram(ctx, job))
}

func (r *Runner) continueJob(ctx context.Context, job *runningJob) (err error) {
	defer catchPanic(&err) // the job must still be taken off the list
	further, err := job.work.next(ctx)
	if err != nil {
		return err
	}
	job.work = further
	return r.runWork(job)
}

// recordOutcome closes the step in the journal. One that failed is closed by the error that ends the run.
func (r *Runner) recordOutcome(ctx context.Context, ended outcome) error {
	job := ended.job
	switch {
	case ended.event != nil:
		return r.recordAs(job.origin, ended.event)
	case ended.err != nil:
		return nil
	}
	switch job.work.opening.(type) {
	case *state.TurnStarted:
		return r.recoverTurn(ctx, job.task.Lane.Working())
	case *state.StepStarted:
		return r.recordAs(job.origin, &state.StepStarted{})
	}
	return nil
}

// stopJobs cancels what is under way, and keeps whatever that has come to.
func (r *Runner) stopJobs(ctx context.Context) error {
	r.cancelAll()
	var first error
	for len(r.jobs) > 0 {
		first = cmp.Or(first, r.closeJob(ctx, <-r.outcomes))
	}
	// A job that could not be launched has left its watch on.
	return cmp.Or(first, r.endTamperWatch(context.WithoutCancel(ctx)))
}
