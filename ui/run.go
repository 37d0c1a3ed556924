package ui

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
)

// Run drives the session in the background and shows it. An ended run stays on
// screen until the person quits. Quitting earlier cancels Drive and waits for it.
// Run returns Drive's error.
func Run(ctx context.Context, session Session, options Options) error {
	s, err := newShell(options)
	if err != nil {
		return err
	}
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	driving, stop := context.WithCancel(ctx)
	defer stop()

	a := newApp(ctx, s, session, stop)
	driven := make(chan error, 1)
	go func() {
		driven <- drive(driving, session, a.inbox)
		a.inbox.close()
	}()
	if err = s.show(ctx, a); err == nil && a.detaching {
		if err = options.Detach(); err == nil {
			return <-driven
		}
	}
	stop()
	if a.forced {
		return context.Canceled
	}
	if driveErr := <-driven; err == nil {
		return driveErr
	} else if !errors.Is(driveErr, context.Canceled) {
		return errors.Join(err, driveErr)
	}
	return err
}

// drive turns a panic into an error, because a panic here would leave the terminal raw.
func drive(ctx context.Context, session Session, in *inbox) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the run crashed: %v\n%s", cause, debug.Stack())
		}
	}()
	return session.Drive(ctx, in.watcher())
}
