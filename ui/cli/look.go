package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/report"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/plain"
	"loopgate/ui/text"
)

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "status [RUN]", Short: "Show where a run stands, and the decision that waits", Args: cobra.MaximumNArgs(1),
		RunE: inRepo(func(_ context.Context, repo *git.Repo, args []string) error {
			result, err := runner.Status(repo, runName(args))
			if err != nil {
				return err
			}
			return a.result(result)
		}),
	}
	a.jsonFlag(command, "the result")
	return command
}

func (a *app) result(result *state.Result) error {
	if a.json {
		return plain.JSON(os.Stdout, state.Entry{Event: result})
	}
	plain.Result(os.Stdout, result)
	return nil
}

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
	a.jsonFlag(command, "the figures")
	return command
}

func (a *app) listCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "list", Short: "List this repository's runs, newest first", Args: cobra.NoArgs,
		RunE: inRepo(func(_ context.Context, repo *git.Repo, _ []string) error {
			results, err := runner.List(repo)
			if err != nil {
				return err
			}
			return a.list(results)
		}),
	}
	a.jsonFlag(command, "a result for each run")
	return command
}

func (a *app) list(results []state.Result) error {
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

func (a *app) answerCommand() *cobra.Command {
	var answer state.Answer
	command := &cobra.Command{
		Use: "answer [RUN] OPTION", Short: "Answer the decision that a run waits at", Args: cobra.RangeArgs(1, 2),
		Example: `  loopgate answer approve
  loopgate answer reject --text "an empty cart must cost 0"`,
		RunE: inRepo(func(_ context.Context, repo *git.Repo, args []string) error {
			last := len(args) - 1
			answer.Option = args[last]
			answered, err := runner.Answer(repo, runName(args[:last]), answer)
			switch {
			case err != nil:
				return err
			case a.json:
				return plain.JSON(os.Stdout, state.Entry{Event: &answered.Answer})
			case answered.Running:
				fmt.Printf("Answered %s. The run goes on.\n", answer.Option)
			default:
				fmt.Printf("Answered %s. Go on with: loopgate resume %s\n", answer.Option, answered.Run)
			}
			return nil
		}),
	}
	command.Flags().StringVar(&answer.Text, "text", "", "your words, for an option that takes them")
	a.jsonFlag(command, "the answer")
	return command
}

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
