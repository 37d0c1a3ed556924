package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/gate/skill"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/state/config"
	"loopgate/ui/plain"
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

// inFolder gives a command the folder that its argument names, with links resolved.
func inFolder(run func(ctx context.Context, folder string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		folder, err := filepath.Abs(append(args, ".")[0])
		if filepath.Base(folder) == "SKILL.md" {
			folder = filepath.Dir(folder)
		}
		if err == nil {
			folder, err = filepath.EvalSymlinks(folder)
		}
		if err == nil {
			_, err = os.ReadDir(folder)
		}
		if err != nil {
			return state.Hinted("name a folder that holds a SKILL.md, or a library of such folders", "%w", err)
		}
		return run(command.Context(), folder)
	}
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
				if spec.Changed, err = changedSince(ctx, folder, since); err != nil {
					return err
				}
			}
			if run {
				if err := withAgent(ctx, &spec, agent); err != nil {
					return err
				}
			}
			result, err := skill.Judge(ctx, spec)
			if err != nil {
				return err
			}
			return a.skillFindings(result)
		}),
	}
	command.Flags().BoolVar(&run, "run", false, "also have an agent run the skill's cases")
	command.Flags().StringVar(&agent, "agent", "", "the agent that runs them (default: the maker's)")
	command.Flags().StringVar(&since, "since", "", "also check the skills downstream of what has changed since this git `ref`")
	a.jsonFlag(command, "the findings")
	return command
}

// changedSince lists the changed files, from the folder.
func changedSince(ctx context.Context, folder, ref string) ([]string, error) {
	repo, err := git.Open(ctx, folder)
	if err != nil {
		return nil, err
	}
	subject, _, err := runner.CheckedChange(ctx, repo, ref)
	if err != nil {
		return nil, err
	}
	changed := make([]string, len(subject.Files))
	for i, file := range subject.Files {
		changed[i], _ = filepath.Rel(folder, filepath.Join(repo.Top, file)) // both are absolute
	}
	return changed, nil
}

// withAgent readies a spec to run cases. The configuration is that of the current folder or its repository.
func withAgent(ctx context.Context, spec *skill.Spec, agent string) (err error) {
	if spec.Checkout == "" {
		if spec.Checkout, err = os.Getwd(); err != nil {
			return err
		}
		if repo, err := here(ctx); err == nil {
			spec.Checkout = repo.Top
		}
	}
	if spec.Config, err = config.Load(spec.Checkout); err != nil {
		return err
	}
	roles, err := runner.Cast(runner.Options{Started: state.Started{Config: spec.Config}, Agent: agent, Checker: state.NoChecker}, spec.Checkout)
	spec.Agent, spec.Log = roles.Agent(state.Maker), progress{os.Stderr}
	return err
}

// progress shows, of a skill check's log, the line that opens each case.
type progress struct{ out io.Writer }

func (p progress) Write(line []byte) (int, error) {
	if name, ok := strings.CutPrefix(string(line), "case "); ok {
		fmt.Fprintln(p.out, "running", text.Line(strings.TrimSpace(name)))
	}
	return len(line), nil
}

func (a *app) skillFindings(result skill.Result) error {
	if a.json {
		return a.findings(result.Findings)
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

func (a *app) skillGraphCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "graph [DIR]", Short: "Show which skills of a library use which", Args: cobra.MaximumNArgs(1),
		RunE: inFolder(func(ctx context.Context, folder string) error {
			nodes, err := skill.Graph(ctx, folder, []string{"."})
			switch {
			case err != nil:
				return err
			case len(nodes) == 0:
				return state.Hinted("name a folder that holds a SKILL.md, or a library of such folders", "there is no skill in %s", folder)
			case a.json:
				return printJSON(struct {
					Skills []skill.Node `json:"skills"`
				}{nodes})
			}
			for _, node := range nodes {
				fmt.Println(text.Line(node.Skill))
				printEdges("uses   ", node.Uses)
				printEdges("used by", node.UsedBy)
			}
			return nil
		}),
	}
	a.jsonFlag(command, "the graph")
	return command
}

func printEdges(label string, skills []string) {
	if len(skills) > 0 {
		fmt.Printf("  %s  %s\n", label, text.Line(strings.Join(skills, ", ")))
	}
}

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
	a.driveFlags(command, &options.Unattended)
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
	if err == nil && !static && slices.ContainsFunc(nodes, func(node skill.Node) bool { return node.Cases > 0 }) {
		if err = withAgent(ctx, &spec, options.Agent); err == nil && result.Outcome == state.Passed {
			result, err = skill.Judge(ctx, spec)
		}
	}
	switch {
	case err != nil:
		return err
	case result.Outcome == state.Passed:
		return a.nothingToMend(result)
	}
	if err := mendable(ctx, repo, dir, result); err != nil {
		return err
	}
	options.Request = fmt.Sprintf("Mend %s by the cause of each finding, P0 before P1, and remove none of its steps.", filepath.Base(folder))
	options.GateCheck = &state.Check{Kind: state.KindSkill, Run: "loopgate skill check " + dir, Skills: spec.Dirs, Agent: spec.Agent}
	if options.Protect = skill.Locked(nodes); spec.Agent != "" {
		// Turns that a maker started would be paid for outside the run's limits.
		options.Request += " Leave --run to loopgate."
		options.GateCheck.Run += " --run"
	}
	return a.start(ctx, repo, options)
}

// mendable refuses a run that no maker could turn green.
func mendable(ctx context.Context, repo *git.Repo, dir string, result skill.Result) error {
	if i := slices.IndexFunc(result.Findings, skill.InLockedFile); i >= 0 {
		return state.Hinted("correct it yourself: cases and rules are locked during a fix", "%s", result.Findings[i])
	}
	tree, err := runner.WorkingTree(ctx, repo, state.Config{})
	if err != nil {
		return err
	}
	files, err := repo.Files(ctx, tree)
	inside := func(file string) bool {
		return (dir == "." || strings.HasPrefix(file, dir+"/")) && strings.EqualFold(filepath.Base(file), "SKILL.md")
	}
	if err == nil && !slices.ContainsFunc(slices.Collect(maps.Keys(files)), inside) {
		return state.Hinted("name a folder with a SKILL.md that git does not ignore", "git sees no skill in %s", dir)
	}
	return err
}

func (a *app) nothingToMend(result skill.Result) error {
	if a.json {
		return plain.JSON(os.Stdout, state.Entry{Event: &state.Result{Status: state.StatusPass, Reasons: []state.Reason{}}})
	}
	err := a.skillFindings(result)
	fmt.Println("nothing to mend")
	return err
}
