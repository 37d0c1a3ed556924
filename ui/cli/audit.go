package cli

import (
	"github.com/spf13/cobra"

	"loopgate/gate/audit"
	"loopgate/loop/runner"
	"loopgate/state"
)

func (a *app) auditCommand() *cobra.Command {
	var base string
	command := &cobra.Command{
		Use: "audit", Short: "Read the working tree's diff for cheats and risks, running nothing", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var judged state.Started
			repo, err := loadChange(command.Context(), base, &judged)
			if err != nil {
				return err
			}
			audited, _, err := runner.Audit(command.Context(), repo, judged.Change.Base, judged.Change.Tree, judged.Config, audit.Input{})
			if err != nil {
				return err
			}
			return a.printFindings(audited.Findings)
		},
	}
	command.Flags().StringVar(&base, "base", "", baseUsage)
	a.addJSONFlag(command, "the findings")
	return command
}
