package workspace

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"loopgate/adapters/agent"
	"loopgate/adapters/proc"
	"loopgate/adapters/sandbox"
	"loopgate/gate/confine"
	"loopgate/gate/detect"
	"loopgate/state"
)

// sandbox gives a program access to this workspace and to no other. It is nil where confinement is off.
func (w *Workspace) sandbox(ctx context.Context) sandbox.Rules {
	// The folder above the project's also holds the files that Env points at.
	own := strings.TrimSuffix(w.stateDir, ".state")
	return confine.Rules(ctx, w.config, w.Repo).With(sandbox.Hidden, filepath.Dir(own)).With(sandbox.Writable, own)
}

func (w *Workspace) installers(rules sandbox.Rules) detect.Installers {
	return detect.Installers{Workspace: w.Dir(), Tree: w.view, Setup: w.config.Setup, OwnMount: rules != nil && runtime.GOOS == "linux"}
}

// AgentProcess returns the environment to add for an agent that works here, and its sandbox.
func (w *Workspace) AgentProcess(ctx context.Context) ([]string, sandbox.Rules) {
	// An agent may download dependencies, but an edit to one must not reach the checks.
	rules := w.sandbox(ctx).Discarding(detect.SharedSources()...)
	if !w.config.Allow.Install {
		rules = rules.With(sandbox.ReadOnly, detect.SharedPackages()...)
	}
	installers := w.installers(rules)
	installers.Agent = true
	return append(w.Env(), installers.Env()...), rules
}

// checkProcess returns what every check, set-up and application gets: its Env, Withheld and Sandbox.
func (w *Workspace) checkProcess(ctx context.Context) proc.Spec {
	// Runners write their reports in the state folder.
	rules := w.sandbox(ctx).With(sandbox.Writable, w.stateDir)
	env := slices.Concat(w.Env(), w.installers(rules).Env(), []string{"CI=1", "NO_COLOR=1"})
	if w.traceless != nil {
		env = append(env, w.traceless.Env()...)
		rules = w.traceless.ForCheck(rules)
	}
	return proc.Spec{Env: env, Withheld: agent.WithheldKeys(w.config), Sandbox: rules}
}

// runCheckProcess runs a check or a set-up, with the wrapper, the environment and the sandbox that they all get.
func (w *Workspace) runCheckProcess(ctx context.Context, spec proc.Spec) (proc.Exit, error) {
	common := w.checkProcess(ctx)
	spec.Argv = slices.Concat(w.config.Wrap, spec.Argv)
	spec.Env = slices.Concat(common.Env, spec.Env)
	spec.Withheld, spec.Sandbox = common.Withheld, common.Sandbox
	exit, err := proc.Run(ctx, spec)
	if _, ours := errors.AsType[*sandbox.Error](err); ours {
		err = state.Hinted(agent.SandboxHint, "%w", err)
	}
	return exit, err
}

// leaveNoTraces keeps checks from leaving anything outside the workspace, until done is called.
func (w *Workspace) leaveNoTraces() (done func(), err error) {
	traceless, err := confine.NewTraceless(w.config.Wrap)
	if err != nil {
		return nil, err
	}
	w.traceless = traceless
	return func() {
		w.traceless = nil
		traceless.Close()
	}, nil
}
