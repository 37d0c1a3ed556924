package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"loopgate/loop/demo"
	"loopgate/loop/runner"
	"loopgate/state/config"
)

func (a *app) demoCommand() *cobra.Command {
	var unattended, fast bool
	command := &cobra.Command{
		Use: "demo", Short: "Watch the real loop on a sample project, with a scripted agent", Args: cobra.NoArgs,
		Long: "demo runs the real loop, git and `go test` on a sample project in a temporary folder.\n" +
			"Only the agent is scripted. Without a terminal it runs unattended and at full speed.",
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			// The demo takes the user's theme and keys, and nothing else of theirs.
			settings, err := config.Load("")
			if err != nil {
				settings = config.Defaults()
			}
			screen, err := a.screenOptions(settings)
			if err != nil {
				return err
			}
			repo, started, err := demo.Prepare(ctx, a.onScreen() && !fast)
			if err != nil {
				return err
			}
			run, err := runner.Start(repo, runner.Options{Started: started, Unattended: unattended || !a.onScreen()})
			if err != nil {
				return err
			}
			err = a.drive(ctx, run, screen)
			_, _, _ = runner.Clean(ctx, repo) // what stays is only temporary files
			if !a.json {
				fmt.Printf("\nThe demo's repository is %s. Try it on yours: loopgate run \"your goal\"\n", repo.Top)
			}
			return err
		},
	}
	command.Flags().BoolVar(&fast, "fast", false, "do not slow the scripted agent down for reading")
	a.addDriveFlags(command, &unattended)
	return command
}

// demoAgentCommand is the demo's agent: an ordinary command agent, whose program is loopgate itself.
func demoAgentCommand() *cobra.Command {
	return &cobra.Command{
		Use: demo.AgentCommand + " MEMO", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return demo.Act(command.Context(), args[0], os.Stdin, os.Stdout)
		},
	}
}
