package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/runner"
	"loopgate/loop/runner/remote"
	"loopgate/ui"
	"loopgate/ui/plain"
)

func (a *app) attachCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "attach [RUN]", Short: "Open a running run; leaving it lets it go on", Args: cobra.MaximumNArgs(1),
		RunE: inRepo(func(ctx context.Context, repo *git.Repo, args []string) error {
			reached, err := runner.Reach(repo, runName(args))
			switch {
			case errors.Is(err, remote.ErrNotRunning) && a.onScreen():
				return a.resume(ctx, repo, func() (*runner.Runner, error) { return runner.Replay(repo, reached.ID()) })
			case errors.Is(err, remote.ErrNotRunning):
				return a.finishWithStatus(repo, reached.ID(), true)
			case err != nil:
				return err
			}
			return a.attach(ctx, repo, reached)
		}),
	}
	command.Flags().BoolVar(&a.plain, "plain", false, "print lines, even on a terminal")
	a.addJSONFlag(command, "the run's events")
	return command
}

func (a *app) attach(ctx context.Context, repo *git.Repo, reached *runner.Remote) error {
	if a.onScreen() {
		options, err := a.loadScreenOptions(repo)
		if err != nil {
			return err
		}
		options.Attached = true
		if err := ui.Run(ctx, reached, options); err != nil {
			return err
		}
		return a.finishWithStatus(repo, reached.ID(), true)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	past, err := runner.Replay(repo, reached.ID())
	if err != nil {
		return err
	}
	if err := reached.Drive(ctx, plain.New(os.Stdout, a.json, past.BeforeOpened(), cancel).Watcher()); err != nil {
		return err
	}
	return a.finishWithStatus(repo, reached.ID(), false)
}

// finishWithStatus sets the exit status from where the run stands, and may print that.
func (a *app) finishWithStatus(repo *git.Repo, id string, show bool) error {
	result, err := runner.Status(repo, id)
	if err != nil {
		return err
	}
	a.exit = exitStatus(result.Status)
	if show {
		return a.printResult(result)
	}
	return nil
}

func stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop [RUN]", Short: "Interrupt a running run, keeping its work for resume", Args: cobra.MaximumNArgs(1),
		RunE: inRepo(func(ctx context.Context, repo *git.Repo, args []string) error {
			reached, err := runner.Reach(repo, runName(args))
			if err != nil {
				return err
			}
			if err := reached.Stop(ctx); err != nil {
				return err
			}
			fmt.Printf("Stopped. Go on with: loopgate resume %s\n", reached.ID())
			return nil
		}),
	}
}
