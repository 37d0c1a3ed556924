package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/state/config"
)

func (a *app) runCommand() *cobra.Command {
	var options runner.Options
	var file string
	var quick bool
	command := &cobra.Command{
		Use:   "run [GOAL]",
		Short: "Take a goal through the five stages to a branch",
		Example: `  loopgate run "total() must count quantities"
  loopgate run --gate "go test ./cart" --yes
  loopgate run --file task.md --agent claude --checker codex`,
		RunE: func(command *cobra.Command, args []string) error {
			repo, err := openRepo(command.Context())
			if err != nil {
				return err
			}
			if quick {
				options.Mode = state.ModeQuick
			}
			if err := checkGateFlag(options, command.Flags().Changed("gate")); err != nil {
				return err
			}
			options.Request, err = readGoal(args, file, options.GateCommand)
			if err != nil {
				return err
			}
			return a.start(command.Context(), repo, options)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&file, "file", "f", "", "read the goal from a task card or Markdown plan; - for stdin")
	flags.StringVar(&options.GateCommand, "gate", "", "your own failing `command`; done means that it passes")
	flags.BoolVar(&quick, "quick", false, "no plan and no gate; only your key makes it PASS")
	flags.StringVar(&options.Agent, "agent", "", "the agent for every role")
	flags.StringVar(&options.Checker, "checker", "", "the checker's agent, or none")
	a.addDriveFlags(command, &options.Unattended)
	return command
}

func checkGateFlag(options runner.Options, given bool) error {
	switch {
	case given && strings.TrimSpace(options.GateCommand) == "":
		return state.Hinted(`give a command that fails now, such as --gate "npm test"`, "--gate is empty")
	case given && options.Mode == state.ModeQuick:
		return state.Hinted("use one of them", "--quick means no gate, so it cannot go with --gate")
	}
	return nil
}

func (a *app) start(ctx context.Context, repo *git.Repo, options runner.Options) error {
	var err error
	options.Config, err = config.Load(repo.Top)
	if err != nil {
		return err
	}
	screen, err := a.screenOptions(options.Config)
	if err != nil {
		return err
	}
	run, err := runner.Start(repo, options)
	if err != nil {
		return err
	}
	return a.drive(ctx, run, screen)
}
