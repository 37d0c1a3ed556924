package skill

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"loopgate/adapters/agent"
	"loopgate/adapters/git"
	"loopgate/adapters/sandbox"
	"loopgate/gate/confine"
	"loopgate/state"
	"loopgate/state/words"
)

// The rules for a run of a case. Package workaround has one more.
const (
	ruleStart     = "failed-start"
	ruleScript    = "script-error"
	ruleSkipped   = "skipped-step"
	ruleMissing   = "output-missing"
	ruleMisplaced = "output-misplaced"
	ruleEmpty     = "output-empty"
	ruleGarbled   = "output-garbled"
	ruleContent   = "output-content"
	ruleUnread    = "unread-output"
)

// runCases has the agent run the cases of the skills that were asked for, and of those downstream of a change.
func (l *library) runCases(ctx context.Context, spec Spec, worker agent.Agent) (usage state.Usage, err error) {
	rules := caseSandbox(ctx, spec)
	for _, s := range l.skills {
		if s.unrequested && s.changedUpstream(spec.Changed) == "" {
			continue
		}
		// A file with no usable case may have a finding that already says why.
		isUnexplained := len(s.cases) == 0 && len(s.findings) == 0
		if !slices.Contains(s.files, casesFile) || isUnexplained {
			s.report(p2, ruleCases, place{manifest, 1}, "was not run: it declares no case in %s", casesFile)
		}
		for _, c := range s.cases {
			r := &caseRun{skill: s, testCase: c, firstFinding: len(s.findings), sandbox: rules}
			used, err := r.run(ctx, worker, spec)
			usage = usage.Plus(used)
			if err != nil {
				return usage, err
			}
			r.conclude()
		}
	}
	return usage, nil
}

// caseSandbox confines a case's agent like any other, and keeps it from changing the skills that it was copied from.
func caseSandbox(ctx context.Context, spec Spec) sandbox.Rules {
	repo, _ := git.Open(ctx, spec.Checkout) // a skill need not be in a repository
	rules := confine.Rules(ctx, spec.Config, repo)
	inRun := spec.Scratch != ""
	if inRun {
		return rules // the skills are in a workspace, which is hidden
	}
	for _, dir := range spec.Dirs {
		rules = rules.With(sandbox.ReadOnly, filepath.Join(spec.Root, dir))
	}
	return rules
}

// caseRun is one run of a case, in a copy of the skill.
type caseRun struct {
	*skill
	testCase
	// work is the copy, where the agent works.
	work    string
	sandbox sandbox.Rules
	// firstFinding is where this run's findings begin among the skill's.
	firstFinding int
	calls        []toolCall
	// changed lists the files that the run made or rewrote.
	changed []string
}

// toolCall is a tool call with its result.
type toolCall struct {
	state.Output
	result state.Output
}

func (r *caseRun) run(ctx context.Context, worker agent.Agent, spec Spec) (state.Usage, error) {
	if r.front.text("name") == "" || r.front.text("description") == "" {
		r.report(p0, ruleStart, r.place(), "no agent can load the skill until its front matter is mended")
		return state.Usage{}, nil
	}
	scratch, err := r.prepare(spec.Scratch)
	defer os.RemoveAll(scratch)
	if err != nil {
		return state.Usage{}, state.Hinted("check that the disk has room, and that the skill's files can be read", "copy %s to run it: %w", r.label(), err)
	}
	before := modTimes(r.work)
	fmt.Fprintf(spec.Log, "case %s\n", r.nameOf(r.testCase))
	response, err := worker.Turn(ctx, agent.Request{
		TurnStarted: state.TurnStarted{N: 1, Stage: state.StageImplement, Role: state.Maker, Agent: spec.Agent, Cause: "case"},
		Prompt:      r.prompt(), Dir: r.work, Scratch: scratch, Timeout: time.Duration(spec.Config.Limits.Turn),
		Wrap: spec.Config.Wrap, Allow: spec.Config.Allow, Sandbox: r.sandbox,
		Env:  []string{"LOOPGATE_SKILL=" + r.folder(), "LOOPGATE_CASE=" + r.Name, "CLAUDE_SKILL_DIR=" + r.work, "PYTHONDONTWRITEBYTECODE=1"},
		Emit: func(item state.Output) { r.record(item, spec.Log) },
	})
	if err != nil {
		return response.Usage, err
	}
	for file, modified := range modTimes(r.work) {
		if !before[file].Equal(modified) {
			r.changed = append(r.changed, file)
		}
	}
	slices.Sort(r.changed)
	isPlainCommand := len(spec.Config.Agents[spec.Agent].Command) > 0
	r.checkRun(response, !isPlainCommand)
	return response.Usage, nil
}

func (r *caseRun) place() place { return place{casesFile, r.line} }

func (r *caseRun) prompt() string {
	return fmt.Sprintf(`Use the skill %q for the task below. The skill is in the current folder, which is also where you work: read SKILL.md first, and follow it.
Nobody can answer questions. Do not change the skill's own files. If you cannot go on, reply with "blocked" and the fact.

Task:
%s
`, r.folder(), strings.TrimSpace(r.Prompt))
}

// record keeps the tool calls, with paths from the skill, so that two runs read alike.
func (r *caseRun) record(item state.Output, log io.Writer) {
	for _, folder := range r.spellings() {
		item.Text = strings.NewReplacer(folder+"/", "", folder, ".").Replace(item.Text)
	}
	switch item.Kind {
	case state.OutputTool:
		r.calls = append(r.calls, toolCall{Output: item})
		fmt.Fprintf(log, "  %s %s\n", item.Tool, words.Truncate(item.Text, 200))
	case state.OutputResult:
		if i := slices.IndexFunc(r.calls, func(c toolCall) bool { return c.ID == item.ID }); i >= 0 {
			r.calls[i].result = item
		}
		if item.Failed {
			fmt.Fprintf(log, "    failed: %s\n", words.Truncate(item.Text, 1000))
		}
	}
}

// spellings gives the copy's path with its links resolved, and as it was made.
func (r *caseRun) spellings() []string {
	resolved, err := filepath.EvalSymlinks(r.work)
	if err != nil {
		return []string{r.work}
	}
	return []string{resolved, r.work}
}

// conclude puts the case's name on the run's findings, and notes a case that passed.
func (r *caseRun) conclude() {
	own := r.findings[r.firstFinding:]
	for i := range own {
		own[i].caseName = r.nameOf(r.testCase)
		own[i].text = fmt.Sprintf("case %q: %s", r.Name, own[i].text)
	}
	if !slices.ContainsFunc(own, finding.blocks) {
		r.passedCases = append(r.passedCases, r.nameOf(r.testCase))
	}
}

// changedWhere lists the changed files that pass a test.
func (r *caseRun) changedWhere(test func(file string) bool) []string {
	return slices.DeleteFunc(slices.Clone(r.changed), func(file string) bool { return !test(file) })
}
