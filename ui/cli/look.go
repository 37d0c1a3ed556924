package cli

import (
	"bufio"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/ui/plain"
)

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "status [RUN]", Short: "Show where a run stands, and the decision that waits", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			repo, err := here(command.Context())
			if err != nil {
				return err
			}
			result, err := runner.Status(repo, runName(args))
			switch {
			case err != nil:
				return err
			case a.json:
				return plain.JSON(os.Stdout, state.Entry{Event: result})
			}
			plain.Result(os.Stdout, result)
			return nil
		},
	}
	a.jsonFlag(command, "the result")
	return command
}

func (a *app) listCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "list", Short: "List this repository's runs, newest first", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			repo, err := here(command.Context())
			if err != nil {
				return err
			}
			results, err := runner.List(repo)
			if err != nil {
				return err
			}
			return a.list(results)
		},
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
	}
	return out.Flush()
}

func (a *app) answerCommand() *cobra.Command {
	var answer state.Answer
	command := &cobra.Command{
		Use: "answer [RUN] OPTION", Short: "Answer the decision that a run waits at", Args: cobra.RangeArgs(1, 2),
		Example: `  loopgate answer approve
  loopgate answer reject --text "an empty cart must cost 0"`,
		RunE: func(command *cobra.Command, args []string) error {
			repo, err := here(command.Context())
			if err != nil {
				return err
			}
			last := len(args) - 1
			answer.Option = args[last]
			answered, err := runner.Answer(command.Context(), repo, runName(args[:last]), answer)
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
		},
	}
	command.Flags().StringVar(&answer.Text, "text", "", "your words, for an option that takes them")
	a.jsonFlag(command, "the answer")
	return command
}

func cleanCommand() *cobra.Command {
	return &cobra.Command{
		Use: "clean", Short: "Remove this repository's workspaces; runs, branches and frozen work stay", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			repo, err := here(command.Context())
			if err != nil {
				return err
			}
			removed, kept, err := runner.Clean(repo)
			fmt.Printf("Removed the workspaces of %s.\n", state.Count(removed, "run"))
			for _, id := range kept {
				fmt.Printf("Kept those of %s, which is running or has edits that only `loopgate resume` can save.\n", id)
			}
			return err
		},
	}
}
