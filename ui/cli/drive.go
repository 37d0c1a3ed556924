package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/ui"
	"loopgate/ui/plain"
)

// addDriveFlags readies a command that carries a run out. Call it once RunE is set.
func (a *app) addDriveFlags(command *cobra.Command, unattended *bool) {
	command.Flags().BoolVarP(unattended, "yes", "y", false, "run unattended: take each recommended answer")
	command.Flags().BoolVar(&a.plain, "plain", false, "print lines, even on a terminal")
	command.Flags().BoolVar(&a.detach, "detach", false, "run in the background; attach opens it")
	a.addJSONFlag(command, "the run's events")
	command.RunE = a.inChildProcess(command.RunE)
}

// drive carries a run out, on screen or off it, and sets the exit status.
func (a *app) drive(ctx context.Context, run *runner.Runner, options ui.Options) error {
	if a.detach && run.Run().Result == nil {
		return a.driveDetached(ctx, run)
	}
	var err error
	run.Attended = a.onScreen()
	if run.Attended {
		err = a.driveOnScreen(ctx, run, options)
	} else {
		err = a.drivePlain(ctx, run)
	}
	if err != nil {
		return err
	}
	a.finish(run)
	return nil
}

func (a *app) driveOnScreen(ctx context.Context, run *runner.Runner, options ui.Options) error {
	if a.launcher != nil {
		id := run.Run().ID
		options.Detach = func() error { return a.detachRun(run, id) }
	}
	return ui.Run(ctx, run, options)
}

func (a *app) drivePlain(ctx context.Context, run *runner.Runner) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	err := run.Drive(ctx, plain.New(os.Stdout, a.json, run.Earlier(), cancel).Watcher())
	a.errorStreamed = run.Run().Error != nil
	return err
}

// finish sets the exit status, and prints the result where the screen, now closed, showed it.
func (a *app) finish(run *runner.Runner) {
	result := run.Run().Result
	if result == nil {
		return
	}
	if run.Attended {
		brief := *result
		brief.Decision = nil
		plain.Result(os.Stdout, &brief)
	}
	if result.Status == state.StatusFail {
		problem := ""
		if errored := run.Run().Error; errored != nil {
			problem = errored.Text
		}
		plain.Problem(os.Stderr, problem, result.Hint)
	}
	a.exit = exitStatus(result.Status)
}
