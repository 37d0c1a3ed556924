package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"loopgate/loop/doctor"
	"loopgate/ui/text"
)

func (a *app) doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "doctor", Short: "Check git, the configuration, agents, checks and the browser", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.doctor(command.Context()) },
	}
	a.addJSONFlag(command, "the findings")
	return command
}

func (a *app) doctor(ctx context.Context) error {
	_, _ = openRepo(ctx) // ends an apply that was cut short; the findings cover a missing repository
	findings := doctor.Examine(ctx, ".")
	for _, finding := range findings {
		if finding.Level == doctor.Fault {
			a.exit = exitUsage
		}
	}
	if a.json {
		return printJSON(struct {
			Findings []doctor.Finding `json:"findings"`
		}{findings})
	}
	for _, finding := range findings {
		fmt.Printf("%-5s %-14s %s\n", finding.Level, text.Line(finding.Subject), text.Line(finding.Text))
		if finding.Hint != "" {
			fmt.Printf("%20s hint: %s\n", "", text.Line(finding.Hint))
		}
	}
	return nil
}
