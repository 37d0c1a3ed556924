package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/runner"
	"loopgate/state/words"
	"loopgate/ui/text"
)

func cleanCommand() *cobra.Command {
	return &cobra.Command{
		Use: "clean", Short: "Remove this repository's workspaces; runs, branches and frozen work stay", Args: cobra.NoArgs,
		RunE: inRepo(func(ctx context.Context, repo *git.Repo, _ []string) error {
			removed, kept, err := runner.Clean(ctx, repo)
			fmt.Printf("Removed the workspaces of %s.\n", words.Plural(removed, "run"))
			for _, run := range kept {
				fmt.Printf("Kept those of %s: %s\n", run.Run, text.Line(run.Why))
			}
			return err
		}),
	}
}
