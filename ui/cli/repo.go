package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/runner/deliver"
	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/ui/plain"
)

// openRepo opens the repository that the command was run in, and finishes any apply that was cut short there.
func openRepo(ctx context.Context) (*git.Repo, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, state.Hinted("change to a folder that exists", "%w", err)
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	recoverApply(ctx, repo)
	return repo, nil
}

// inRepo makes a command of a function that needs the repository.
func inRepo(run func(ctx context.Context, repo *git.Repo, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		repo, err := openRepo(command.Context())
		if err != nil {
			return err
		}
		return run(command.Context(), repo, args)
	}
}

// completeRun offers the repository's runs to the shell.
func completeRun(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var ids []string
	if repo, err := openRepo(command.Context()); err == nil && len(args) == 0 {
		ids, _ = journal.Runs(repo.CommonDir).IDs() // a completion has nowhere to report
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// runName is the RUN argument, or "" for the latest.
func runName(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// recoverApply ends an apply that a kill left half done. A failure is printed, and the command still runs.
func recoverApply(ctx context.Context, repo *git.Repo) {
	notice, err := deliver.Recover(ctx, repo)
	if err != nil {
		notice = err.Error()
	}
	plain.Problem(os.Stderr, notice, state.HintOf(err))
}
