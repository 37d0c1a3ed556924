package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui"
)

const baseUsage = "the `ref` to compare with (default: the merge base with the default branch)"

func (a *app) checkCommand() *cobra.Command {
	var base string
	options := runner.Options{Started: state.Started{Mode: state.ModeCheck}, Unattended: true}
	command := &cobra.Command{
		Use: "check", Short: "Judge the working tree against its base, whoever wrote it", Args: cobra.NoArgs,
		Long: "check gives a finished change the loop's judgement: its tests must fail on the base, all checks must pass,\n" +
			"no test may vanish, and the audit reads the diff. The configuration is the base's.",
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			repo, err := loadChange(ctx, base, &options.Started)
			if err != nil {
				return err
			}
			options.Request = fmt.Sprintf("The change since %.12s", options.Change.Base)
			if subjects := repo.Subjects(ctx, options.Change.Base); len(subjects) > 0 {
				options.Request = words.List(subjects)
			}
			run, err := runner.Start(repo, options)
			if err != nil {
				return err
			}
			a.plain = true
			return a.drive(ctx, run, ui.Options{})
		},
	}
	command.Flags().StringVar(&base, "base", "", baseUsage)
	command.Flags().StringVar(&options.Checker, "checker", "", "an agent that reviews the change too")
	a.addJSONFlag(command, "the events")
	return command
}

// loadChange fills in the change to be judged, and the configuration of its base.
func loadChange(ctx context.Context, base string, started *state.Started) (*git.Repo, error) {
	repo, err := openRepo(ctx)
	if err != nil {
		return nil, err
	}
	started.Change, started.Config, err = runner.CheckedChange(ctx, repo, base)
	return repo, err
}
