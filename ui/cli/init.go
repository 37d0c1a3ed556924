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
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	fmt.Println("Wrote", path)
	return nil
}
