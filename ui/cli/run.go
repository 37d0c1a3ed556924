package cli

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/state/config"
	"loopgate/ui"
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
			repo, err := here(command.Context())
			if err != nil {
				return err
			}
			if quick {
				options.Mode = state.ModeQuick
			}
			if err := checkGate(options, command.Flags().Changed("gate")); err != nil {
				return err
			}
			if options.Request, err = readGoal(args, file, options.GateCommand); err != nil {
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
	a.driveFlags(command, &options.Unattended)
	return command
}

func checkGate(options runner.Options, given bool) error {
	switch {
	case given && strings.TrimSpace(options.GateCommand) == "":
		return state.Hinted(`give a command that fails now, such as --gate "npm test"`, "--gate is empty")
	case given && options.Mode == state.ModeQuick:
		return state.Hinted("use one of them", "--quick means no gate, so it cannot go with --gate")
	}
	return nil
}

// maxGoal is far above any real task card, and keeps a wrong file from being paid for.
const maxGoal = 1 << 20

func readGoal(args []string, file, gate string) (string, error) {
	goal := strings.Join(args, " ")
	if file != "" {
		card, err := readCard(file)
		if err != nil {
			return "", err
		}
		goal += "\n\n" + card
	}
	switch goal = strings.TrimSpace(goal); {
	case len(goal) > maxGoal:
		return "", state.Hinted("keep the task short, and point to long material in the repository", "the goal is above the limit of 1 MiB")
	case goal != "":
		return strings.ToValidUTF8(goal, "\uFFFD"), nil
	case gate != "":
		return "Make `" + gate + "` pass", nil
	}
	return "", state.Hinted(`say what should change: loopgate run "your goal", or --file task.md`, "there is no goal")
}

func readCard(file string) (string, error) {
	source := os.Stdin
	if file != "-" {
		var err error
		if source, err = os.Open(file); err != nil {
			return "", state.Hinted("give --file the path of a text file", "%w", err)
		}
		defer source.Close()
	}
	raw, err := io.ReadAll(io.LimitReader(source, maxGoal+1))
	if err == nil && len(raw) > maxGoal {
		return "", state.Hinted("keep the task short, and point to long material in the repository", "%s is larger than 1 MiB", file)
	}
	var card string
	if err == nil {
		card, err = config.Text(raw)
	}
	if err != nil {
		return "", state.Hinted("give --file a text file, saved as UTF-8", "the task cannot be read: %w", err)
	}
	if strings.TrimSpace(card) == "" {
		return "", state.Hinted("write the goal in it", "%s is empty, so there is no goal", file)
	}
	return card, nil
}

func (a *app) start(ctx context.Context, repo *git.Repo, options runner.Options) error {
	var err error
	if options.Config, err = config.Load(repo.Top); err != nil {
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

func (a *app) resumeCommand() *cobra.Command {
	var how state.Opened
	command := &cobra.Command{
		Use: "resume [RUN]", Short: "Continue a parked, interrupted or stopped run", Args: cobra.MaximumNArgs(1),
		RunE: inRepo(func(ctx context.Context, repo *git.Repo, args []string) error {
			how.Review = how.Review || a.onScreen()
			return a.resume(ctx, repo, func() (*runner.Runner, error) { return runner.Resume(ctx, repo, runName(args), how) })
		}),
	}
	command.Flags().BoolVar(&how.Review, "review", false, "ask the verdict of a run that ended as NEEDS_REVIEW; the screen always does")
	a.driveFlags(command, &how.Unattended)
	return command
}

// currentScreen reads the screen's settings afresh. A run that exists has all others in its journal.
func (a *app) currentScreen(repo *git.Repo) (ui.Options, error) {
	if !a.onScreen() {
		return ui.Options{}, nil
	}
	current, err := config.Load(repo.Top)
	if err != nil {
		return ui.Options{}, err
	}
	return a.screenOptions(current)
}

// resume drives a run that exists.
func (a *app) resume(ctx context.Context, repo *git.Repo, open func() (*runner.Runner, error)) error {
	screen, err := a.currentScreen(repo)
	if err != nil {
		return err
	}
	run, err := open()
	if err != nil {
		return err
	}
	return a.drive(ctx, run, screen)
}
