package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/report"
	"loopgate/loop/runner"
	"loopgate/ui/plain"
)

func (a *app) statsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "stats", Short: "Sum up this repository's runs: first claims that held, rounds, sticking points, cost", Args: cobra.NoArgs,
		RunE: inRepo(func(_ context.Context, repo *git.Repo, _ []string) error {
			results, err := runner.List(repo)
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(report.Sum(results))
			}
			return plain.Stats(os.Stdout, report.Sum(results))
		}),
	}
	a.addJSONFlag(command, "the figures")
	return command
}
