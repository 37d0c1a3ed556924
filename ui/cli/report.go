package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/report"
	"loopgate/loop/runner"
	"loopgate/state"
)

func reportCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use: "report [RUN] --out DIR", Short: "Write a run's acceptance package to a folder", Args: cobra.MaximumNArgs(1),
		RunE: inRepo(func(_ context.Context, repo *git.Repo, args []string) error {
			result, err := runner.Status(repo, runName(args))
			if err != nil {
				return err
			}
			if result.Package == "" {
				return state.Hinted("a run has one once it has ended; `loopgate status` shows where it stands", "run %s has no package yet", result.Run)
			}
			if out != "" {
				if err := report.Export(result.Package, out); err != nil {
					return err
				}
			}
			fmt.Println(filepath.Join(cmp.Or(out, result.Package), "report.html"))
			return nil
		}),
	}
	command.Flags().StringVar(&out, "out", "", "the `folder` to write; without it, only the report's path is printed")
	return command
}
