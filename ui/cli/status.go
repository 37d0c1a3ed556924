package cli

import (
	"context"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/runner"
)

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "status [RUN]", Short: "Show where a run stands, and the decision that waits", Args: cobra.MaximumNArgs(1),
		RunE: inRepo(func(_ context.Context, repo *git.Repo, args []string) error {
			result, err := runner.Status(repo, runName(args))
			if err != nil {
				return err
			}
			return a.printResult(result)
		}),
	}
	a.addJSONFlag(command, "the result")
	return command
}
