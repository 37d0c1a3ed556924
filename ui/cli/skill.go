package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/gate/skill"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/state/config"
	"loopgate/ui/text"
)

func (a *app) skillCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "skill", Short: "Check and mend Agent Skills", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.skillCheckCommand(), a.skillFixCommand(), a.skillGraphCommand())
	return command
}

const skillFolderHint = "name a folder that holds a SKILL.md, or a library of such folders"

// inFolder makes a command of a function that needs the folder which its argument names.
func inFolder(run func(ctx context.Context, folder string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		name := "."
		if len(args) > 0 {
			name = args[0]
		}
		folder, err := skillFolder(name)
		if err != nil {
			return state.Hinted(skillFolderHint, "%w", err)
		}
		return run(command.Context(), folder)
	}
}

// skillFolder returns the absolute path, with links resolved, of a folder that can be read.
// A SKILL.md stands for its folder.
func skillFolder(name string) (string, error) {
	folder, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if filepath.Base(folder) == "SKILL.md" {
		folder = filepath.Dir(folder)
	}
	folder, err = filepath.EvalSymlinks(folder)
	if err != nil {
		return "", err
	}
	_, err = os.ReadDir(folder)
	return folder, err
}

func (a *app) skillCheckCommand() *cobra.Command {
	var run bool
	var agent, since string
	command := &cobra.Command{
		Use: "check [DIR]", Short: "Find the faults of a skill, or of a library of skills", Args: cobra.MaximumNArgs(1),
		RunE: inFolder(func(ctx context.Context, folder string) (err error) {
			spec := skill.Spec{Root: folder, Dirs: []string{"."}}
			if agent != "" && !run {
				return state.Hinted("add --run to have it run the skill's cases", "--agent does nothing in a static check")
			}
			if since != "" {
				spec.Changed, err = changedSince(ctx, folder, since)
				if err != nil {
					return err
				}
			}
			if run {
				if err := addAgent(ctx, &spec, agent); err != nil {
					return err
				}
			}
			result, err := skill.Judge(ctx, spec)
			if err != nil {
				return err
			}
			return a.printSkillFindings(result)
		}),
	}
	command.Flags().BoolVar(&run, "run", false, "also have an agent run the skill's cases")
	command.Flags().StringVar(&agent, "agent", "", "the agent that runs them (default: the maker's)")
	command.Flags().StringVar(&since, "since", "", "also check the skills downstream of what has changed since this git `ref`")
	a.addJSONFlag(command, "the findings")
	return command
}

// changedSince lists the files that have changed since a ref, relative to the folder.
func changedSince(ctx context.Context, folder, ref string) ([]string, error) {
	repo, err := git.Open(ctx, folder)
	if err != nil {
		return nil, err
	}
	change, _, err := runner.CheckedChange(ctx, repo, ref)
	if err != nil {
		return nil, err
	}
	changed := make([]string, len(change.Files))
	for i, file := range change.Files {
		changed[i], _ = filepath.Rel(folder, filepath.Join(repo.Top, file)) // both are absolute
	}
	return changed, nil
}

// addAgent readies a spec to run cases. The configuration is that of the current folder or its repository.
func addAgent(ctx context.Context, spec *skill.Spec, agent string) (err error) {
	if spec.Checkout == "" {
		spec.Checkout, err = os.Getwd()
		if err != nil {
			return err
		}
		if repo, err := openRepo(ctx); err == nil {
			spec.Checkout = repo.Top
		}
	}
	spec.Config, err = config.Load(spec.Checkout)
	if err != nil {
		return err
	}
	roles, err := runner.Cast(runner.Options{Started: state.Started{Config: spec.Config}, Agent: agent, Checker: state.NoChecker}, spec.Checkout)
	spec.Agent, spec.Log = roles.Agent(state.Maker), caseProgress{os.Stderr}
	return err
}

// caseProgress takes a skill check's log, and prints the name of each case as it starts.
type caseProgress struct{ out io.Writer }

func (p caseProgress) Write(line []byte) (int, error) {
	if name, ok := strings.CutPrefix(string(line), "case "); ok {
		fmt.Fprintln(p.out, "running", text.Line(strings.TrimSpace(name)))
	}
	return len(line), nil
}

func (a *app) printSkillFindings(result skill.Result) error {
	if a.json {
		return a.printFindings(result.Findings)
	}
	for _, finding := range result.Findings {
		fmt.Printf("%s  %s\n", finding.Priority, text.Line(finding.String()))
	}
	summary, _, _ := strings.Cut(result.Text, "\n")
	if cost := result.Usage.CostUSD; cost != nil {
		summary += fmt.Sprintf(", $%.2f", *cost)
	}
	fmt.Println(summary)
	if result.Outcome != state.Passed {
		a.exit = exitReview
	}
	return nil
}
