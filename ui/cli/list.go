package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/ui/plain"
	"loopgate/ui/text"
)

func (a *app) listCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "list", Short: "List this repository's runs, newest first", Args: cobra.NoArgs,
		RunE: inRepo(func(_ context.Context, repo *git.Repo, _ []string) error {
			results, err := runner.List(repo)
			if err != nil {
				return err
			}
			return a.printRuns(results)
		}),
	}
	a.addJSONFlag(command, "a result for each run")
	return command
}

func (a *app) printRuns(results []state.Result) error {
	out := bufio.NewWriter(os.Stdout)
	switch {
	case a.json:
		for i := range results {
			_ = plain.JSON(out, state.Entry{Event: &results[i]}) // the flush reports it
		}
	case len(results) == 0:
		fmt.Fprintln(out, `No runs yet. Start one with: loopgate run "your goal"`)
	default:
		_ = plain.List(out, results)
		explainUnreadable(out, results)
	}
	return out.Flush()
}

// explainUnreadable gives the hint of each run that the table could show only as an error.
func explainUnreadable(out io.Writer, results []state.Result) {
	for _, result := range results {
		if result.Goal == "" && result.Hint != "" {
			fmt.Fprintf(out, "\n%s: %s\n", result.Run, text.Line(result.Hint))
		}
	}
}
