// Package doctor checks that a run could start, without running an agent or a check.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"loopgate/adapters/agent"
	"loopgate/adapters/git"
	"loopgate/adapters/sandbox"
	"loopgate/adapters/shell"
	"loopgate/gate/confine"
	"loopgate/gate/probe"
	"loopgate/gate/project"
	"loopgate/loop"
	"loopgate/loop/prompt"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/state/config"
)

// Level is how a finding bears on a run.
type Level string

// A warning limits what a run can prove; a fault stops it.
const (
	OK      Level = "ok"
	Warning Level = "warn"
	Fault   Level = "fault"
)

// Finding is the state of one thing that a run needs.
type Finding struct {
	Subject string `json:"subject"`
	Level   Level  `json:"level"`
	Text    string `json:"text"`
	Hint    string `json:"hint,omitempty"`
}

type findings []Finding

// note records the text, or at the level the error if there is one. It reports whether all is well.
func (f *findings) note(subject, text string, level Level, err error) bool {
	finding := Finding{Subject: subject, Level: OK, Text: text}
	if err != nil {
		finding.Level, finding.Text, finding.Hint = level, err.Error(), state.HintOf(err)
	}
	*f = append(*f, finding)
	return err == nil
}

// Examine looks at the set-up for the repository that dir is in.
func Examine(ctx context.Context, dir string) []Finding {
	var f findings
	repo, err := git.Open(ctx, dir)
	checkout := ""
	if err == nil {
		checkout = repo.Top
	}
	f.note("git", "the repository at "+checkout, Fault, err)
	settings, err := config.Load(checkout)
	if err == nil {
		_, err = prompt.Load(settings.Prompts)
	}
	if !f.note("configuration", "valid", Fault, err) {
		settings = config.Defaults()
	}
	f.agents(settings, checkout)
	if len(settings.Wrap) > 0 {
		f.note("wrap", strings.Join(settings.Wrap, " "), Fault, onPath(settings.Wrap[0]))
	}
	f.confinement(settings)
	var project state.Project
	if repo != nil {
		project = f.project(ctx, repo, settings)
	}
	browser, err := probe.FindBrowser(settings.App.Browser, checkout)
	if err != nil && project.App.Start == "" {
		browser, err = "none, and this project has no app that needs one", nil
	}
	f.note("browser", browser, Warning, err)
	return f
}

func (f *findings) agents(settings state.Config, checkout string) {
	roles, err := runner.Cast(runner.Options{Started: state.Started{Config: settings}}, checkout)
	if err != nil {
		f.note("agents", "", Fault, err)
		return
	}
	for _, role := range state.AllRoles {
		name := roles.Agent(role)
		if name == state.NoChecker {
			f.note(string(role), "", Warning, state.Hinted("give roles.checker an agent", "there is none, so an unattended run cannot PASS"))
			continue
		}
		f.agent(string(role), name, settings, checkout)
	}
	if roles.Escalate != "" {
		f.agent("escalate", roles.Escalate, settings, checkout)
	}
}

func (f *findings) agent(subject, name string, settings state.Config, checkout string) {
	where, err := agent.Describe(name, settings, checkout)
	f.note(subject, fmt.Sprintf("%s (%s)", name, where), Fault, err)
}

func (f *findings) confinement(settings state.Config) {
	why := confine.WhyOff(settings)
	if why != nil {
		why = state.Hinted(state.HintOf(why), "%s", state.UnconfinedNotice(why.Error()))
	}
	text := "agents and checks are confined, by " + sandbox.Means
	if !sandbox.Nests {
		text += "; Codex only by its own sandbox, which hides nothing from it"
	}
	f.note("confinement", text, Warning, why)
}

func (f *findings) project(ctx context.Context, repo *git.Repo, settings state.Config) state.Project {
	tree, err := runner.WorkingTree(ctx, repo, settings)
	var detected state.Project
	if err == nil {
		detected, err = project.Read(ctx, repo, tree, settings, nil)
	}
	if err != nil {
		f.note("checks", "", Fault, err)
		return detected
	}
	if detected.Setup != "" {
		f.note("set-up", detected.Setup, Fault, programsOnPath(detected.Setup))
	}
	for _, check := range detected.Checks {
		if check.Kind != state.KindRuntime {
			f.note("check "+check.Name, check.Run, Fault, programsOnPath(check.Run))
		}
	}
	if !loop.HasTests(detected.Checks) {
		f.note("checks", "", Warning, state.Hinted("add a [[check]] to loopgate.toml, or let a run's first slice set tests up", "found no tests"))
	}
	if detected.App.Start != "" {
		f.note("app", detected.App.Start, Warning, programsOnPath(detected.App.Start))
	}
	return detected
}

var shellBuiltIns = strings.Fields(". : [ cd command echo eval exec exit export false printf set source test true type umask unset")

func programsOnPath(command string) error {
	for _, program := range shell.Programs(command) {
		// A path may be one that only the set-up makes.
		if !strings.Contains(program, "/") && !slices.Contains(shellBuiltIns, program) {
			if err := onPath(program); err != nil {
				return err
			}
		}
	}
	return nil
}

func onPath(program string) error {
	if _, err := exec.LookPath(program); err != nil && !errors.Is(err, exec.ErrDot) {
		return state.Hinted("install it, or change the command in loopgate.toml", "%s is not on PATH", program)
	}
	return nil
}
