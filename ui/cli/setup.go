package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/gate/detect"
	"loopgate/loop/prompt"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/state/config"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init", Short: "Write a commented loopgate.toml from what is detected", Args: cobra.NoArgs,
		RunE: inRepo(func(ctx context.Context, repo *git.Repo, _ []string) error {
			tree, err := runner.WorkingTree(ctx, repo, state.Config{})
			if err != nil {
				return err
			}
			view, err := repo.View(ctx, tree)
			if err != nil {
				return err
			}
			project, err := detect.Project(ctx, view)
			if err != nil {
				return err
			}
			return writeNew(filepath.Join(repo.Top, config.File), config.Template(project))
		}),
	}
}

func writeNew(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, os.ErrExist) {
		return state.Hinted("edit it, or move it away first", "%s exists already", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err == nil {
		fmt.Println("Wrote", path)
	}
	return err
}

func promptCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "prompt STAGE", Short: "Print a stage's built-in prompt template, to start your own from", Args: cobra.ExactArgs(1),
		Example: "  mkdir -p .loopgate/prompts && loopgate prompt verify > .loopgate/prompts/verify.md",
		RunE: func(_ *cobra.Command, args []string) error {
			text, err := prompt.Source(state.Stage(args[0]))
			if err != nil || state.Stage(args[0]).Number() == 0 {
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
