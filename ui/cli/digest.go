package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"loopgate/adapters/proc"
	"loopgate/gate/digest"
	"loopgate/state"
)

func (a *app) digestCommand() *cobra.Command {
	var exit int
	command := &cobra.Command{
		Use: "digest (--exit N | -- CMD...)", Short: "Cut a test runner's output to what failed, in at most 20 lines",
		Example: `  npm test > out.txt 2>&1; loopgate digest --exit $? < out.txt
  loopgate digest --json -- go test ./...`,
		RunE: func(command *cobra.Command, args []string) error {
			dir, _ := os.Getwd() // without it, paths only stay absolute
			reader := digest.New(dir)
			var err error
			exitGiven := command.Flags().Changed("exit")
			switch {
			case len(args) > 0 && exitGiven:
				return state.Hinted("leave --exit out", "the command gives its own exit status")
			case len(args) > 0:
				exit, err = runInto(command.Context(), reader, dir, args)
			case !exitGiven || isTerminal(os.Stdin):
				return state.Hinted("pipe the output in and give its status with --exit N, or use: loopgate digest -- CMD", "digest needs a runner's output and its exit status")
			default:
				_, err = io.Copy(reader, os.Stdin)
			}
			if err != nil {
				return err
			}
			return a.printDigest(reader.Finish(exit))
		},
	}
	command.Flags().IntVar(&exit, "exit", 0, "the exit status of the output on stdin")
	a.addJSONFlag(command, "the digest")
	return command
}

// runInto runs the command through the shell, so that a missing program is a broken check like any other.
func runInto(ctx context.Context, output io.Writer, dir string, args []string) (int, error) {
	argv := []string{"sh", "-c", args[0]}
	if len(args) > 1 {
		argv = append([]string{"sh", "-c", `"$@"`, "sh"}, args...)
	}
	exit, err := proc.Run(ctx, proc.Spec{Argv: argv, Dir: dir, Stdout: output, Stderr: output})
	return exit.Code, err
}

func (a *app) printDigest(read state.Digest) error {
	if a.json {
		return printJSON(state.Digest{Outcome: read.Outcome, Fingerprint: read.Fingerprint, Text: read.Text, Runner: read.Runner})
	}
	// The outcome goes to stderr, so that stdout keeps to its 20 lines.
	fmt.Fprintln(os.Stderr, read.Outcome, read.Fingerprint)
	if read.Text != "" {
		fmt.Println(read.Text)
	}
	return nil
}
