package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/report"
	"loopgate/loop/runner"
	"loopgate/loop/runner/remote"
	"loopgate/state"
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
				return a.standing(repo, reached.ID(), true)
			case err != nil:
				return err
			}
			return a.attach(ctx, repo, reached)
		}),
	}
	command.Flags().BoolVar(&a.plain, "plain", false, "print lines, even on a terminal")
	a.jsonFlag(command, "the run's events")
	return command
}

func (a *app) attach(ctx context.Context, repo *git.Repo, remote *runner.Remote) error {
	if a.onScreen() {
		options, err := a.currentScreen(repo)
		if options.Attached = true; err == nil {
			err = ui.Run(ctx, remote, options)
		}
		if err != nil {
			return err
		}
		return a.standing(repo, remote.ID(), true)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	past, err := runner.Replay(repo, remote.ID())
	if err != nil {
		return err
	}
	if err := remote.Drive(ctx, plain.New(os.Stdout, a.json, past.BeforeOpened(), cancel).Watcher()); err != nil {
		return err
	}
	return a.standing(repo, remote.ID(), false)
}

// standing sets the exit status from where the run stands, and may print that.
func (a *app) standing(repo *git.Repo, id string, show bool) error {
	result, err := runner.Status(repo, id)
	if err != nil {
		return err
	}
	if a.exit = exitStatus(result.Status); show {
		return a.result(result)
	}
	return nil
}

func stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop [RUN]", Short: "Interrupt a running run, keeping its work for resume", Args: cobra.MaximumNArgs(1),
		RunE: inRepo(func(ctx context.Context, repo *git.Repo, args []string) error {
			remote, err := runner.Reach(repo, runName(args))
			if err == nil {
				err = remote.Stop(ctx)
			}
			if err == nil {
				fmt.Printf("Stopped. Go on with: loopgate resume %s\n", remote.ID())
			}
			return err
		}),
	}
}

// leave says how to come back, and detaches this process from its terminal.
func (a *app) leave(run *runner.Runner, id string) error {
	run.Detached.Store(true)
	if !a.json {
		fmt.Printf("Run %s goes on in the background.\n  loopgate attach %[1]s   watch it and answer it\n  loopgate stop %[1]s     interrupt it\n", id)
	}
	return a.tie.detach()
}

// startWait is how long --detach stays to report an error in the set-up or the baseline.
const startWait = 10 * time.Second

// background carries a run out with nobody watching. It waits at decisions for `attach` or `answer`.
func (a *app) background(ctx context.Context, run *runner.Runner) error {
	standing, begun, driven := report.Unfinished(run.Run(), true), make(chan struct{}), make(chan error, 1)
	pastBaseline := sync.OnceFunc(func() { close(begun) })
	run.Attended = true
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
		driven <- nil
	case <-begun:
	case <-time.After(startWait):
	}
	if a.json {
		_ = plain.JSON(os.Stdout, state.Entry{Event: standing}) // the run goes on, read or not
	}
	return errors.Join(a.leave(run, standing.Run), <-driven)
}
