package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/gate/audit"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui"
	"loopgate/ui/plain"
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
			repo, err := subjectOf(ctx, base, &options.Started)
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
	a.jsonFlag(command, "the events")
	return command
}

// subjectOf fills in the change to be judged, and the configuration of its base.
func subjectOf(ctx context.Context, base string, started *state.Started) (*git.Repo, error) {
	repo, err := here(ctx)
	if err == nil {
		started.Change, started.Config, err = runner.CheckedChange(ctx, repo, base)
	}
	return repo, err
}

func (a *app) auditCommand() *cobra.Command {
	var base string
	command := &cobra.Command{
		Use: "audit", Short: "Read the working tree's diff for cheats and risks, running nothing", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var judged state.Started
			repo, err := subjectOf(command.Context(), base, &judged)
			if err != nil {
				return err
			}
			audited, _, err := runner.Audit(command.Context(), repo, judged.Change.Base, judged.Change.Tree, judged.Config, audit.Input{})
			if err != nil {
				return err
			}
			return a.findings(audited.Findings)
		},
	}
	command.Flags().StringVar(&base, "base", "", baseUsage)
	a.jsonFlag(command, "the findings")
	return command
}

func (a *app) findings(findings []state.Finding) error {
	for _, finding := range findings {
		if finding.Severity == state.SeverityReview {
			a.exit = exitReview
		}
	}
	if !a.json {
		plain.Findings(os.Stdout, findings)
		return nil
	}
	return printJSON(struct {
		Findings []state.Finding `json:"findings"`
	}{findings})
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
