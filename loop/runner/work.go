package runner

import (
	"context"
	"fmt"
	"runtime/debug"

	"loopgate/loop"
	"loopgate/state"
)

// job is the slow part of a step. It runs on its own goroutine and must not touch the run.
type job struct {
	// begun is journaled before it starts.
	begun state.Event
	// do returns the step's closing event, which is journaled even when there is an error too.
	do func(ctx context.Context) (state.Event, error)
}

func doing(what string) state.Event { return &state.StepStarted{What: what} }

type outcome struct {
	event state.Event
	err   error
}

// run turns a panic into an error, which would otherwise leave the terminal raw and the journal open.
func (j job) run(ctx context.Context) (ended outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			ended = outcome{err: crashed(cause)}
		}
	}()
	event, err := j.do(ctx)
	return outcome{event, err}
}

// step takes the step that is due. As in a job, a panic becomes an error: damage
// that no checksum covered can lead the method to a slice or a turn that is not there.
func (r *Runner) step(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = crashed(cause)
		}
	}()
	if err := r.stillInPlace(); err != nil {
		return err
	}
	return r.takeWatched(ctx, loop.Next(r.run))
}

func crashed(cause any) error { return fmt.Errorf("a step crashed: %v\n%s", cause, debug.Stack()) }

// work runs jobs side by side and takes commands meanwhile. It returns when all have ended.
func (r *Runner) work(ctx context.Context, jobs ...job) error {
	jobCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, job := range jobs {
		if job.begun != nil {
			if err := r.record(job.begun); err != nil {
				return err
			}
		}
	}
	outcomes := make(chan outcome)
	for _, job := range jobs {
		go func() { outcomes <- job.run(jobCtx) }()
	}
	var failure error
	for left := len(jobs); left > 0; {
		select {
		case delivered := <-r.commands:
			if r.obey(ctx, delivered) && r.interrupts(delivered.command) {
				cancel()
			}
		case ended := <-outcomes:
			left--
			if err := r.close(ended, jobCtx.Err() != nil); err != nil && failure == nil {
				failure = err
			}
			if failure != nil || left > 0 && !r.stillWanted() {
				cancel()
			}
		}
	}
	if failure == nil && r.run.Working() != nil {
		failure = r.recoverTurn(context.WithoutCancel(ctx))
	}
	if failure == nil && r.run.Doing != "" {
		return r.record(doing(""))
	}
	return failure
}

// close journals how a job ended. The error of one that was cancelled is no failure.
func (r *Runner) close(ended outcome, cancelled bool) error {
	if err := r.stillInPlace(); err != nil {
		return err // what a check shows now says nothing of the work, and a turn has its receipt
	}
	if ended.event != nil {
		if err := r.record(ended.event); err != nil {
			return err
		}
	}
	if cancelled {
		return nil
	}
	return ended.err
}

func (r *Runner) interrupts(command state.Command) bool {
	switch command.(type) {
	case state.GoBack:
		return true
	case state.Interrupt:
		return r.run.Working() != nil
	}
	return false
}

// stillWanted reports whether the job that runs beside a turn is of any use, now that one of the two has ended.
func (r *Runner) stillWanted() bool {
	if r.run.Working() != nil {
		return true
	}
	switch loop.Next(r.run).(type) {
	case loop.Mutate, loop.Turn, loop.Sleep, loop.Hold:
		return true
	}
	return false
}

// closing passes on a job's event only when there is one: a nil pointer is not a nil Event.
func closing[E state.Event](event E, err error) (state.Event, error) {
	if err != nil {
		return nil, err
	}
	return event, nil
}
