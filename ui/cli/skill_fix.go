package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/gate/skill"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/ui/plain"
)

func (a *app) skillFixCommand() *cobra.Command {
	var options runner.Options
	var static bool
	command := &cobra.Command{
		Use: "fix [DIR]", Short: "Run the loop until a skill has no blocking finding", Args: cobra.MaximumNArgs(1),
		RunE: inFolder(func(ctx context.Context, folder string) error { return a.fixSkill(ctx, folder, options, static) }),
	}
	command.Flags().StringVar(&options.Agent, "agent", "", "the agent for every role, and for the cases")
	command.Flags().StringVar(&options.Checker, "checker", "", "the checker's agent, or none")
	command.Flags().BoolVar(&static, "static", false, "do not run the skill's cases")
	a.addDriveFlags(command, &options.Unattended)
	return command
}

func (a *app) fixSkill(ctx context.Context, folder string, options runner.Options, static bool) error {
	repo, err := git.Open(ctx, folder)
	if err != nil {
		return err
	}
	recoverApply(ctx, repo)
	dir, err := filepath.Rel(repo.Top, folder)
	if err != nil {
		return err
	}
	spec := skill.Spec{Root: repo.Top, Dirs: []string{dir}, Checkout: repo.Top}
	nodes, err := skill.Graph(ctx, spec.Root, spec.Dirs)
	if err != nil {
		return err
	}
	result, err := skill.Judge(ctx, spec)
	if err != nil {
		return err
	}
	hasCases := slices.ContainsFunc(nodes, func(node skill.Node) bool { return node.Cases > 0 })
	if hasCases && !static {
		if err := addAgent(ctx, &spec, options.Agent); err != nil {
			return err
		}
		// Cases cost an agent's turns, so they run here only if the static check found nothing to fix.
		if result.Outcome == state.Passed {
			result, err = skill.Judge(ctx, spec)
			if err != nil {
				return err
			}
		}
	}
	if result.Outcome == state.Passed {
		return a.printNothingToFix(result)
	}
	if err := checkFixable(ctx, repo, dir, result); err != nil {
		return err
	}
	options.Request = fmt.Sprintf("Mend %s by the cause of each finding, P0 before P1, and remove none of its steps.", filepath.Base(folder))
	options.GateCheck = &state.Check{Kind: state.KindSkill, Run: "loopgate skill check " + dir, Skills: spec.Dirs, Agent: spec.Agent}
	options.Protect = skill.Locked(nodes)
	if spec.Agent != "" {
		// Turns that a maker started would be paid for outside the run's limits.
		options.Request += " Leave --run to loopgate."
		options.GateCheck.Run += " --run"
	}
	return a.start(ctx, repo, options)
}

// checkFixable refuses a run that no maker could turn green.
func checkFixable(ctx context.Context, repo *git.Repo, dir string, result skill.Result) error {
	if i := slices.IndexFunc(result.Findings, skill.InLockedFile); i >= 0 {
		return state.Hinted("correct it yourself: cases and rules are locked during a fix", "%s", result.Findings[i])
	}
	tree, err := runner.WorkingTree(ctx, repo, state.Config{})
	if err != nil {
		return err
	}
	files, err := repo.Files(ctx, tree)
	if err != nil {
		return err
	}
	for file := range files {
		inDir := dir == "." || strings.HasPrefix(file, dir+"/")
		if inDir && strings.EqualFold(filepath.Base(file), "SKILL.md") {
			return nil
		}
	}
	return state.Hinted("name a folder with a SKILL.md that git does not ignore", "git sees no skill in %s", dir)
}

func (a *app) printNothingToFix(result skill.Result) error {
	if a.json {
		return plain.JSON(os.Stdout, state.Entry{Event: &state.Result{Status: state.StatusPass, Reasons: []state.Reason{}}})
	}
	err := a.printSkillFindings(result)
	fmt.Println("nothing to mend")
	return err
}
