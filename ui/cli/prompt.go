package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"loopgate/loop/prompt"
	"loopgate/state"
)

func promptCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "prompt STAGE", Short: "Print a stage's built-in prompt template, to start your own from", Args: cobra.ExactArgs(1),
		Example: "  mkdir -p .loopgate/prompts && loopgate prompt verify > .loopgate/prompts/verify.md",
		RunE: func(_ *cobra.Command, args []string) error {
			stage := state.Stage(args[0])
			text, err := prompt.Source(stage)
			if err != nil || stage.Number() == 0 {
				return state.Hinted("the stages are frame, model, gate, implement and verify", "there is no stage %q", args[0])
			}
			fmt.Print(text)
			return nil
		},
	}
	for _, stage := range state.Stages {
		command.ValidArgs = append(command.ValidArgs, string(stage))
	}
	return command
}
