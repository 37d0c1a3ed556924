package skill

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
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

// The dynamic rules. The workaround's name is the audit's.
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
		if s.bystander && s.changedUpstream(spec.Changed) == "" {
			continue
		}
		if !slices.Contains(s.files, casesFile) || len(s.cases) == 0 && len(s.found) == 0 {
			s.report(p2, ruleCases, place{manifest, 1}, "was not run: it declares no case in %s", casesFile)
		}
		for _, c := range s.cases {
			t := &trial{skill: s, testCase: c, from: len(s.found), sandbox: rules}
			used, err := t.run(ctx, worker, spec)
			if usage = usage.Plus(used); err != nil {
				return usage, err
			}
			t.conclude()
		}
	}
	return usage, nil
}

// caseSandbox confines a case's agent like any other, and keeps it from changing the skills that it was copied from.
func caseSandbox(ctx context.Context, spec Spec) sandbox.Rules {
	repo, _ := git.Open(ctx, spec.Checkout) // a skill need not be in a repository
	rules := confine.Rules(ctx, spec.Config, repo)
	if inRun := spec.Scratch != ""; inRun {
		return rules // the skills are in a workspace, which is hidden
	}
	for _, dir := range spec.Dirs {
		rules = rules.With(sandbox.ReadOnly, filepath.Join(spec.Root, dir))
	}
	return rules
}

// trial is one run of a case, in a copy of the skill.
type trial struct {
	*skill
	testCase
	// work is the copy, where the agent works.
	work    string
	sandbox sandbox.Rules
	// from is where this trial's findings begin among the skill's.
	from  int
	calls []call
	// changed lists the files that the run made or rewrote.
	changed []string
}

// call is a tool call with its result.
type call struct {
	state.Output
	result state.Output
}

func (t *trial) run(ctx context.Context, worker agent.Agent, spec Spec) (state.Usage, error) {
	if t.front.text("name") == "" || t.front.text("description") == "" {
		t.report(p0, ruleStart, t.place(), "no agent can load the skill until its front matter is mended")
		return state.Usage{}, nil
	}
	scratch, err := t.prepare(spec.Scratch)
	defer os.RemoveAll(scratch)
	if err != nil {
		return state.Usage{}, state.Hinted("check that the disk has room, and that the skill's files can be read", "copy %s to run it: %w", t.label(), err)
	}
	before := stamps(t.work)
	fmt.Fprintf(spec.Log, "case %s\n", t.nameOf(t.testCase))
	response, err := worker.Turn(ctx, agent.Request{
		TurnStarted: state.TurnStarted{N: 1, Stage: state.StageImplement, Role: state.Maker, Agent: spec.Agent, Cause: "case"},
		Prompt:      t.prompt(), Dir: t.work, Scratch: scratch, Timeout: time.Duration(spec.Config.Limits.Turn),
		Wrap: spec.Config.Wrap, Allow: spec.Config.Allow, Sandbox: t.sandbox,
		Env:  []string{"LOOPGATE_SKILL=" + t.folder(), "LOOPGATE_CASE=" + t.Name, "CLAUDE_SKILL_DIR=" + t.work, "PYTHONDONTWRITEBYTECODE=1"},
		Emit: func(item state.Output) { t.record(item, spec.Log) },
	})
	if err != nil {
		return response.Usage, err
	}
	for file, stamp := range stamps(t.work) {
		if !before[file].Equal(stamp) {
			t.changed = append(t.changed, file)
		}
	}
	slices.Sort(t.changed)
	t.observe(response, len(spec.Config.Agents[spec.Agent].Command) == 0)
	return response.Usage, nil
}

func (t *trial) place() place { return place{casesFile, t.line} }

func (t *trial) prompt() string {
	return fmt.Sprintf(`Use the skill %q for the task below. The skill is in the current folder, which is also where you work: read SKILL.md first, and follow it.
Nobody can answer questions. Do not change the skill's own files. If you cannot go on, reply with "blocked" and the fact.

Task:
%s
`, t.folder(), strings.TrimSpace(t.Prompt))
}

// prepare copies the skill, and beside it those that it uses, into a new folder.
func (t *trial) prepare(parent string) (scratch string, err error) {
	if parent != "" {
		if err := os.MkdirAll(parent, 0o700); err != nil {
			return "", err
		}
	}
	if scratch, err = os.MkdirTemp(parent, "case-"); err != nil {
		return "", err
	}
	t.work = filepath.Join(scratch, "skills", t.folder())
	for _, other := range t.ancestors() {
		err = cmp.Or(err, other.copyTo(filepath.Join(scratch, "skills", other.folder()), func(string) bool { return false }))
	}
	// An output that is there already would prove nothing.
	err = cmp.Or(err, t.copyTo(t.work, func(file string) bool { return t.isOutput(file) && !t.isGiven(file) }))
	for name, text := range t.Files {
		err = cmp.Or(err, writeFile(filepath.Join(t.work, name), []byte(text), 0o644))
	}
	return scratch, err
}

func (t *trial) isGiven(file string) bool {
	return file == manifest || t.scripts[file] != nil || slices.ContainsFunc(t.Inputs, func(input string) bool { return matches(input, file) })
}

// copyTo leaves out the cases, which the agent must not see. Links are followed, so that none leads back to the original.
func (s *skill) copyTo(folder string, omit func(file string) bool) error {
	for _, file := range s.files {
		info, err := os.Stat(s.abs(file))
		if file == casesFile || omit(file) || err != nil || !info.Mode().IsRegular() {
			continue
		}
		content, err := os.ReadFile(s.abs(file))
		if err = cmp.Or(err, writeFile(filepath.Join(folder, file), content, info.Mode().Perm()|0o600)); err != nil {
			return err
		}
	}
	for _, dir := range []string{".", "scripts"} {
		if packages := path.Join(dir, "node_modules"); s.has(packages) {
			if err := os.CopyFS(filepath.Join(folder, packages), os.DirFS(s.abs(packages))); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeFile(name string, content []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, content, mode)
}

func stamps(folder string) map[string]time.Time {
	all := map[string]time.Time{}
	for _, file := range listFiles(folder) {
		if info, err := os.Lstat(filepath.Join(folder, file)); err == nil {
			all[file] = info.ModTime()
		}
	}
	return all
}

// record keeps the tool calls, with paths from the skill, so that two runs read alike.
func (t *trial) record(item state.Output, log io.Writer) {
	for _, folder := range t.spellings() {
		item.Text = strings.NewReplacer(folder+"/", "", folder, ".").Replace(item.Text)
	}
	switch item.Kind {
	case state.OutputTool:
		t.calls = append(t.calls, call{Output: item})
		fmt.Fprintf(log, "  %s %s\n", item.Tool, words.Truncate(item.Text, 200))
	case state.OutputResult:
		if i := slices.IndexFunc(t.calls, func(c call) bool { return c.ID == item.ID }); i >= 0 {
			t.calls[i].result = item
		}
		if item.Failed {
			fmt.Fprintf(log, "    failed: %s\n", words.Truncate(item.Text, 1000))
		}
	}
}

// spellings gives the copy's path with its links resolved, and as it was made.
func (t *trial) spellings() []string {
	resolved, err := filepath.EvalSymlinks(t.work)
	if err != nil {
		return []string{t.work}
	}
	return []string{resolved, t.work}
}

// conclude gives the trial's findings to its case.
func (t *trial) conclude() {
	own := t.found[t.from:]
	for i := range own {
		own[i].test, own[i].text = t.nameOf(t.testCase), fmt.Sprintf("case %q: %s", t.Name, own[i].text)
	}
	if !slices.ContainsFunc(own, finding.blocks) {
		t.passed = append(t.passed, t.nameOf(t.testCase))
	}
}
