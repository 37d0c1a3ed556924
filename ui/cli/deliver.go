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

	"loopgate/adapters/git"
	"loopgate/loop/report"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/ui/plain"
	"loopgate/ui/text"
)

const acceptUsage = "deliver a result that still needs review"

// deliverable opens a finished run, moves it with rebase if its base has moved, and then proves it again.
func deliverable(ctx context.Context, repo *git.Repo, name string, accept bool, rebase func(*runner.Runner, context.Context) error) (*runner.Runner, error) {
	run, err := runner.Deliverable(repo, name, accept)
	if err != nil {
		return nil, err
	}
	defer run.Release()
	if err := rebase(run, ctx); err != nil || !run.Rebasing() {
		return run, err
	}
	fmt.Println("The base has moved, so the result is rebased and proved again.")
	tree, past := run.Run().Tree, run.Earlier()
	err = run.Drive(ctx, state.Watcher{Event: func(entry state.Entry) {
		past--
		if checked, ok := entry.Event.(*state.Checked); ok && past < 0 && checked.Tree == tree {
			plain.Check(os.Stdout, checked)
		}
	}})
	if err != nil {
		return nil, err
	}
	return run, errors.Join(ctx.Err(), run.MayDeliver(accept))
}

func applyCommand() *cobra.Command {
	var accept bool
	command := &cobra.Command{
		Use: "apply [RUN]", Short: "Bring a run's result into your checkout", Args: cobra.MaximumNArgs(1),
		Long: "apply fast-forwards a clean checkout to the result. With uncommitted changes there, it changes only your files.\n" +
			"If your code has moved on, the result is rebased and proved again first. On a conflict nothing changes.",
		RunE: inRepo(func(ctx context.Context, repo *git.Repo, args []string) error {
			run, err := deliverable(ctx, repo, runName(args), accept, (*runner.Runner).RebaseOnCheckout)
			if errors.Is(err, runner.ErrApplied) {
				fmt.Println("Your checkout has this change already.")
				return nil
			} else if err != nil {
				return err
			}
			committed, err := run.Apply(ctx)
			if files := state.Count(run.Run().Result.ChangedFiles, "file"); err == nil && committed {
				fmt.Printf("Applied: %s changed, and HEAD is at %.12s.\n", files, run.Run().Head)
			} else if err == nil {
				fmt.Printf("Applied: %s changed. Nothing is committed, since you have uncommitted changes of your own.\n", files)
			}
			return err
		}),
	}
	command.Flags().BoolVar(&accept, "accept", false, acceptUsage)
	return command
}

func prCommand() *cobra.Command {
	var accept, confirmed, draft bool
	command := &cobra.Command{
		Use: "pr [RUN]", Short: "Push a run's branch and open a pull request through gh", Args: cobra.MaximumNArgs(1),
		RunE: inRepo(func(ctx context.Context, repo *git.Repo, args []string) error {
			if _, err := exec.LookPath("gh"); err != nil {
				return state.Hinted("install GitHub's CLI and run `gh auth login`, or push the branch yourself", "gh is not on PATH")
			}
			run, err := deliverable(ctx, repo, runName(args), accept, (*runner.Runner).RebaseOnBranch)
			if errors.Is(err, runner.ErrApplied) {
				return state.Hinted("push that branch yourself", "the run's base branch has this change already")
			} else if err != nil {
				return err
			}
			return openPullRequest(ctx, repo, run, confirmed, draft)
		}),
	}
	command.Flags().BoolVar(&accept, "accept", false, acceptUsage)
	command.Flags().BoolVarP(&confirmed, "yes", "y", false, "push without asking")
	command.Flags().BoolVar(&draft, "draft", false, "open it as a draft")
	return command
}

func openPullRequest(ctx context.Context, repo *git.Repo, owner *runner.Runner, confirmed, draft bool) error {
	run := owner.Run()
	start := run.Start
	remote := repo.PushRemote(ctx, start.From)
	if remote == "" {
		return state.Hinted("add one with `git remote add origin URL`", "this repository has no remote")
	}
	if repo.Resolve(ctx, "refs/heads/"+start.Branch) != run.Head {
		return state.Hinted("push it yourself, or judge it with `loopgate check`", "%s is no longer the commit that was proved", start.Branch)
	}
	fmt.Printf("This pushes %s to %s, and opens a pull request.\n", start.Branch, text.Line(remote))
	if len(start.Carried) > 0 {
		fmt.Println("The branch also holds these files, which you had not committed:")
		for _, file := range start.Carried {
			fmt.Println("  " + text.Line(file))
		}
	}
	if !confirmed && !agrees(ctx) {
		return state.Hinted("answer y, or add --yes", "nothing was pushed")
	}
	if err := owner.Push(ctx, remote); err != nil {
		return state.Hinted("mend what git says above, and try again", "git push: %w", err)
	}
	args := []string{
		"pr", "create", "--head", start.Branch, "--title", state.Brief(text.Line(run.Goal()), 120),
		"--body-file", filepath.Join(run.Result.Package, "acceptance-summary.md"),
	}
	if start.From != "" {
		args = append(args, "--base", start.From)
	}
	if draft {
		args = append(args, "--draft")
	}
	gh := exec.CommandContext(ctx, "gh", args...)
	gh.Dir, gh.Stdin, gh.Stdout, gh.Stderr = repo.Top, os.Stdin, os.Stdout, os.Stderr
	if err := gh.Run(); err != nil {
		return state.Hinted("the branch is pushed; mend what gh says above, and try again", "gh pr create: %w", err)
	}
	return nil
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
