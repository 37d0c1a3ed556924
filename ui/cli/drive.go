package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/ui"
	"loopgate/ui/plain"
)

func (a *app) driveFlags(command *cobra.Command, unattended *bool) {
	command.Flags().BoolVarP(unattended, "yes", "y", false, "run unattended: take each recommended answer")
	command.Flags().BoolVar(&a.plain, "plain", false, "print lines, even on a terminal")
	command.Flags().BoolVar(&a.detach, "detach", false, "run in the background; attach opens it")
	a.jsonFlag(command, "the run's events")
	command.RunE = a.launching(command.RunE)
}

// onScreen reports whether a person can see the screen and press keys.
func (a *app) onScreen() bool {
	if a.json || a.plain || a.detach || os.Getenv("TERM") == "dumb" || !term.IsTerminal(int(os.Stdout.Fd())) {
		return false
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return true
	}
	// With the goal on stdin, keys come from the terminal itself.
	tty, err := os.Open("/dev/tty")
	return err == nil && tty.Close() == nil
}

// screenOptions is checked before a run starts, so that a wrong theme costs nothing.
func (a *app) screenOptions(config state.Config) (ui.Options, error) {
	options := ui.Options{Screen: config.Screen, NoColor: a.noColor || os.Getenv("NO_COLOR") != ""}
	if !a.onScreen() {
		return options, nil
	}
	return options, ui.Check(options)
}

// drive carries a run out, on screen or off it, and sets the exit status.
func (a *app) drive(ctx context.Context, run *runner.Runner, options ui.Options) error {
	if a.detach && run.Run().Result == nil {
		return a.background(ctx, run)
	}
	var err error
	if run.Attended = a.onScreen(); run.Attended {
		if id := run.Run().ID; a.tie != nil {
			options.Detach = func() error { return a.leave(run, id) }
		}
		err = ui.Run(ctx, run, options)
	} else {
		err = a.print(ctx, run)
	}
	if err != nil {
		return err
	}
	result := run.Run().Result
	if result == nil {
		return nil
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
	return nil
}

func (a *app) print(ctx context.Context, run *runner.Runner) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	err := run.Drive(ctx, plain.New(os.Stdout, a.json, run.Earlier(), cancel).Watcher())
	a.streamed = run.Run().Error != nil
	return err
}

func exitStatus(status state.Status) int {
	switch status {
	case state.StatusPass, state.StatusRunning:
		return exitPass
	case state.StatusFail:
		return exitFail
	case state.StatusNeedsReview:
		return exitReview
	case state.StatusParked:
		return exitParked
	}
	return exitInterrupted
}
