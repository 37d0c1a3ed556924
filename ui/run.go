package ui

import (
	"context"
	"errors"
)

// Run drives the session in the background and shows it. An ended run stays on
// screen until the person quits. Quitting earlier cancels Drive and waits for it.
// Run returns Drive's error.
func Run(ctx context.Context, session Session, options Options) error {
	m, err := newModel(options)
	if err != nil {
		return err
	}
	run := connect(ctx, session)
	defer run.stop()
	shown := newRunScreen(ctx, m.terminal, run, ownership{attached: options.Attached, canDetach: options.Detach != nil})

	screenErr := m.run(ctx, shown)
	if screenErr == nil && shown.exit == exitDetached {
		screenErr = options.Detach()
		if screenErr == nil {
			return <-run.result
		}
	}
	run.stop()
	if shown.exit == exitForced {
		return context.Canceled
	}
	driveErr := <-run.result
	switch {
	case screenErr == nil:
		return driveErr
	case errors.Is(driveErr, context.Canceled):
		return screenErr
	default:
		return errors.Join(screenErr, driveErr)
	}
}
