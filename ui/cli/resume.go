package cli

import (
	"context"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/runner"
	"loopgate/state"
)

func (a *app) resumeCommand() *cobra.Command {
	var opened state.Opened
	command := &cobra.Command{
		Use: "resume [RUN]", Short: "Continue a parked, interrupted or stopped run", Args: cobra.MaximumNArgs(1),
		RunE: inRepo(func(ctx context.Context, repo *git.Repo, args []string) error {
			opened.Review = opened.Review || a.onScreen()
			return a.resume(ctx, repo, func() (*runner.Runner, error) { return runner.Resume(ctx, repo, runName(args), opened) })
		}),
	}
	command.Flags().BoolVar(&opened.Review, "review", false, "ask the verdict of a run that ended as NEEDS_REVIEW; the screen always does")
	a.addDriveFlags(command, &opened.Unattended)
	return command
}

// resume drives a run that exists.
func (a *app) resume(ctx context.Context, repo *git.Repo, open func() (*runner.Runner, error)) error {
	screen, err := a.loadScreenOptions(repo)
	if err != nil {
		return err
	}
	run, err := open()
	if err != nil {
		return err
	}
	return a.drive(ctx, run, screen)
}
