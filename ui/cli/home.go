package cli

import (
	"github.com/spf13/cobra"

	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/ui"
)

// home shows the repository's runs and a box for a goal, or without a terminal the help.
func (a *app) home(command *cobra.Command) error {
	if !a.onScreen() {
		return command.Help()
	}
	ctx := command.Context()
	repo, err := openRepo(ctx)
	if err != nil {
		return err
	}
	screen, err := a.loadScreenOptions(repo)
	if err != nil {
		return err
	}
	pick, err := ui.Home(ctx, func() ([]state.Result, error) { return runner.List(repo) }, screen)
	switch {
	case err != nil || pick == ui.Pick{}:
		return err
	case pick.Goal != "":
		return a.start(ctx, repo, runner.Options{Started: state.Started{Request: pick.Goal}})
	}
	if remote, err := runner.Reach(repo, pick.Run); err == nil {
		return a.attach(ctx, repo, remote)
	}
	return a.resume(ctx, repo, func() (*runner.Runner, error) {
		// Opening a run that has ended only shows it; resuming a FAIL is asked for by name.
		if result, err := runner.Status(repo, pick.Run); err == nil && result.Status.Verdict() {
			return runner.Replay(repo, pick.Run)
		}
		return runner.Resume(ctx, repo, pick.Run, state.Opened{})
	})
}
