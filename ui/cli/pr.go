package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/text"
)

func prCommand() *cobra.Command {
	var accept, confirmed, draft bool
	command := &cobra.Command{
		Use: "pr [RUN]", Short: "Push a run's branch and open a pull request through gh", Args: cobra.MaximumNArgs(1),
		Long: "pr puts the run's own commits on what the remote has, with only those of your uncommitted files that they need,\n" +
			"and proves that. Unpushed commits of yours need your yes at a terminal. A known secret is never pushed.",
		RunE: inRepo(func(ctx context.Context, repo *git.Repo, args []string) error {
			if _, err := exec.LookPath("gh"); err != nil {
				return state.Hinted("install GitHub's CLI and run `gh auth login`, or push the branch yourself", "gh is not on PATH")
			}
			run, err := openForDelivery(repo, args, accept)
			if err != nil {
				return err
			}
			defer run.Release()
			pull, err := push(ctx, run, confirmed)
			if err != nil {
				return err
			}
			return openPullRequest(ctx, repo, pull, draft)
		}),
	}
	command.Flags().BoolVar(&accept, "accept", false, acceptUsage)
	command.Flags().BoolVarP(&confirmed, "yes", "y", false, "push without asking")
	command.Flags().BoolVar(&draft, "draft", false, "open it as a draft")
	return command
}

func push(ctx context.Context, run *runner.Handover, confirmed bool) (*runner.PullRequest, error) {
	run.Proving = func(start *state.Prepared) {
		fmt.Printf("The result is proved again on %.12s, with %s of yours.\n", start.Origin, words.Plural(len(start.Carried), "uncommitted file"))
	}
	pull, err := run.PreparePull(ctx)
	if err != nil {
		return nil, err
	}
	describePull(pull)
	if err := confirmPush(ctx, pull, confirmed); err != nil {
		return nil, errors.Join(ctx.Err(), err)
	}
	return pull, run.Push(ctx, pull)
}

func describePull(pull *runner.PullRequest) {
	fmt.Printf("This pushes %s to %s, and opens a pull request against %s.\n", pull.Branch, text.Line(pull.Remote), text.Line(pull.Base))
	var commits []string
	for _, commit := range pull.Unpushed {
		line := fmt.Sprintf("%.12s %s", commit.ID, commit.Subject())
		if commit.Dropped {
			line += " (you have since dropped it)"
		}
		commits = append(commits, line)
	}
	printList("It leaves out these files, which you had not committed and it does not need:", pull.LeftOut)
	printList("It leaves out these, which hold a secret; the checks had any that git does not track:", pull.Withheld)
	printList("It needs these files, and holds them as they were when the run began. You had not committed them:", pull.Needed)
	printList("It needs these commits of yours, and holds them. You have not pushed them to that branch:", commits)
}

func printList(heading string, items []string) {
	if len(items) > 0 {
		fmt.Println(heading)
	}
	for _, item := range items {
		fmt.Println("  " + text.Line(item))
	}
}

// confirmPush accepts --yes for the run's own commits. To push the user's commits too, a person must answer at a terminal.
func confirmPush(ctx context.Context, pull *runner.PullRequest, confirmed bool) error {
	if len(pull.Unpushed) == 0 {
		if confirmed || askYes(ctx) {
			return nil
		}
		return state.Hinted("answer y, or add --yes", "nothing was pushed")
	}
	if isTerminal(os.Stdin) && askYes(ctx) {
		return nil
	}
	return state.Hinted("push them to "+pull.Base+" first, or run `loopgate pr` at a terminal and answer y; --yes does not cover them",
		"nothing was pushed: the change needs %s of yours", words.Plural(len(pull.Unpushed), "unpushed commit"))
}

func askYes(ctx context.Context) bool {
	fmt.Print("Go ahead? [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}

func openPullRequest(ctx context.Context, repo *git.Repo, pull *runner.PullRequest, draft bool) error {
	args := []string{
		"pr", "create", "--head", pull.Branch, "--title", words.Truncate(text.Line(pull.Title), 120),
		"--body-file", pull.BodyFile, "--base", pull.Base,
	}
	if draft {
		args = append(args, "--draft")
	}
	gh := exec.CommandContext(ctx, "gh", args...)
	gh.Dir = repo.Top
	gh.Stdin, gh.Stdout, gh.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := gh.Run()
	if err == nil {
		return nil
	}
	hint := "the branch is pushed; mend what gh says above, and try again"
	if pull.Again {
		hint = fmt.Sprintf("the branch is pushed; if its pull request is open, `gh pr edit %s --body-file %q` updates the body", pull.Branch, pull.BodyFile)
	}
	return state.Hinted(hint, "gh pr create: %w", err)
}
