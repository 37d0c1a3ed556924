package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/ui/plain"
)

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
	a.addJSONFlag(command, "the answer")
	return command
}
