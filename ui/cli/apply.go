package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/plain"
)

const acceptUsage = "deliver a result that still needs review"

func openForDelivery(repo *git.Repo, args []string, accept bool) (*runner.Handover, error) {
	run, err := runner.Deliverable(repo, runName(args), accept)
	if err != nil {
		return nil, err
	}
	run.Checked = func(checked *state.Checked) { plain.Check(os.Stdout, checked) }
	return run, nil
}

func applyCommand() *cobra.Command {
	var accept bool
	command := &cobra.Command{
		Use: "apply [RUN]", Short: "Bring a run's result into your checkout", Args: cobra.MaximumNArgs(1),
		Long: "apply fast-forwards a clean checkout to the result. With uncommitted changes there, it changes only your files.\n" +
			"If your code has moved on, the result is rebased and proved again first. It changes everything or nothing.",
		RunE: inRepo(func(ctx context.Context, repo *git.Repo, args []string) error {
			run, err := openForDelivery(repo, args, accept)
			if err != nil {
				return err
			}
			defer run.Release()
			return apply(ctx, run)
		}),
	}
	command.Flags().BoolVar(&accept, "accept", false, acceptUsage)
	return command
}

func apply(ctx context.Context, run *runner.Handover) error {
	run.Proving = func(*state.Prepared) { fmt.Println("The base has moved, so the result is rebased and proved again.") }
	applied, err := run.Apply(ctx)
	files := words.Plural(applied.Files, "file")
	switch {
	case errors.Is(err, runner.ErrApplied):
		fmt.Println("Your checkout has this change already.")
	case err != nil:
		return err
	case applied.Head != "":
		fmt.Printf("Applied: %s changed, and HEAD is at %.12s.\n", files, applied.Head)
	default:
		fmt.Printf("Applied: %s changed. Nothing is committed, since you have uncommitted changes of your own.\n", files)
	}
	if applied.Unrecorded != nil {
		plain.Problem(os.Stderr, "the run's own branch or package is not up to date with that: "+applied.Unrecorded.Error(), "")
	}
	return nil
}
