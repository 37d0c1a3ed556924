package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"loopgate/adapters/git"
	"loopgate/loop/report"
	"loopgate/loop/runner"
	"loopgate/loop/runner/deliver"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/plain"
	"loopgate/ui/text"
)

const acceptUsage = "deliver a result that still needs review"

// recoverApply ends an apply that a kill left half done. A failure is told, and keeps no command from running.
func recoverApply(ctx context.Context, repo *git.Repo) {
	notice, err := deliver.Recover(ctx, repo)
	if err != nil {
		notice = err.Error()
	}
	plain.Problem(os.Stderr, notice, state.HintOf(err))
}

func deliverable(repo *git.Repo, args []string, accept bool) (*runner.Handover, error) {
	run, err := runner.Deliverable(repo, runName(args), accept)
	if err == nil {
		run.Checked = func(checked *state.Checked) { plain.Check(os.Stdout, checked) }
	}
	return run, err
}

func applyCommand() *cobra.Command {
	var accept bool
	command := &cobra.Command{
		Use: "apply [RUN]", Short: "Bring a run's result into your checkout", Args: cobra.MaximumNArgs(1),
		Long: "apply fast-forwards a clean checkout to the result. With uncommitted changes there, it changes only your files.\n" +
			"If your code has moved on, the result is rebased and proved again first. It changes everything or nothing.",
		RunE: inRepo(func(ctx context.Context, repo *git.Repo, args []string) error {
			run, err := deliverable(repo, args, accept)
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
			run, err := deliverable(repo, args, accept)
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
	if err := consent(ctx, pull, confirmed); err != nil {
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

// consent lets --yes stand for the run's own work, and only a person for anything more.
func consent(ctx context.Context, pull *runner.PullRequest, confirmed bool) error {
	if len(pull.Unpushed) == 0 {
		if confirmed || agrees(ctx) {
			return nil
		}
		return state.Hinted("answer y, or add --yes", "nothing was pushed")
	}
	if term.IsTerminal(int(os.Stdin.Fd())) && agrees(ctx) {
		return nil
	}
	return state.Hinted("push them to "+pull.Base+" first, or run `loopgate pr` at a terminal and answer y; --yes does not cover them",
		"nothing was pushed: the change needs %s of yours", words.Plural(len(pull.Unpushed), "unpushed commit"))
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
	gh.Dir, gh.Stdin, gh.Stdout, gh.Stderr = repo.Top, os.Stdin, os.Stdout, os.Stderr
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

func agrees(ctx context.Context) bool {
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

func reportCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use: "report [RUN] --out DIR", Short: "Write a run's acceptance package to a folder", Args: cobra.MaximumNArgs(1),
		RunE: inRepo(func(_ context.Context, repo *git.Repo, args []string) error {
			result, err := runner.Status(repo, runName(args))
			switch {
			case err != nil:
				return err
			case result.Package == "":
				return state.Hinted("a run has one once it has ended; `loopgate status` shows where it stands", "run %s has no package yet", result.Run)
			case out == "":
				out = result.Package
			default:
				err = report.Export(result.Package, out)
			}
			if err == nil {
				fmt.Println(filepath.Join(out, "report.html"))
			}
			return err
		}),
	}
	command.Flags().StringVar(&out, "out", "", "the `folder` to write; without it, only the report's path is printed")
	return command
}
