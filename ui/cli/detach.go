package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"loopgate/loop/report"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/ui/plain"
)

// startWait is how long --detach stays to report an error in the set-up or the baseline.
const startWait = 10 * time.Second

// driveDetached carries a run out with nobody watching. It waits at decisions for `attach` or `answer`.
func (a *app) driveDetached(ctx context.Context, run *runner.Runner) error {
	status := report.Unfinished(run.Run(), true)
	begun := make(chan struct{})
	pastBaseline := sync.OnceFunc(func() { close(begun) })
	run.Attended = true
	driven := make(chan error, 1)
	go func() {
		driven <- run.Drive(ctx, state.Watcher{Event: func(entry state.Entry) {
			switch entry.Event.(type) {
			case *state.Entered, *state.Asked:
				pastBaseline()
			}
		}})
	}()
	select {
	case err := <-driven:
		if err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		driven <- nil // for the receive below
	case <-begun:
	case <-time.After(startWait):
	}
	if a.json {
		_ = plain.JSON(os.Stdout, state.Entry{Event: status}) // the run goes on, read or not
	}
	return errors.Join(a.detachRun(run, status.Run), <-driven)
}

// detachRun says how to come back, and detaches this process from its terminal.
func (a *app) detachRun(run *runner.Runner, id string) error {
	run.Detached.Store(true)
	if !a.json {
		fmt.Printf("Run %s goes on in the background.\n  loopgate attach %[1]s   watch it and answer it\n  loopgate stop %[1]s     interrupt it\n", id)
	}
	return a.launcher.detach()
}
