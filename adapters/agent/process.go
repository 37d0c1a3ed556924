package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"syscall"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/adapters/sandbox"
	"loopgate/state"
)

// run completes the spec with what every agent gets, and runs it.
func (r Request) run(ctx context.Context, spec proc.Spec) (proc.Exit, error) {
	spec.Argv = slices.Concat(r.Wrap, spec.Argv)
	spec.Dir, spec.Timeout = r.Dir, r.Timeout
	spec.Env = append(slices.Concat(r.Env, spec.Env),
		"LOOPGATE_STAGE="+string(r.Stage), "LOOPGATE_REASON="+string(r.Cause), "LOOPGATE_SLICE="+strconv.Itoa(r.Slice),
		"LOOPGATE_ROUND="+strconv.Itoa(r.Round), "LOOPGATE_TURN="+strconv.Itoa(r.N), "LOOPGATE_EFFORT="+string(r.effort))
	// Claude Code's memory would carry one role's notes to the next. Any kind of agent may be Claude Code underneath.
	spec.Env = append(spec.Env, "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1")
	if !r.Allow.Push {
		spec.Env = append(spec.Env, pushGuard()...)
	}
	spec.Sandbox = r.Sandbox.With(sandbox.Writable, r.Dir, r.Scratch)
	exit, err := proc.Run(ctx, spec)
	if err != nil && ctx.Err() == nil {
		hint := "check that it is a program that you can run; a script needs a #! line"
		if _, ours := errors.AsType[*sandbox.Error](err); ours {
			hint = SandboxHint
		} else if len(r.Wrap) > 0 {
			hint = "check `wrap` in the configuration"
		}
		return exit, state.Hinted(hint, "agent %s could not start: %w", r.Agent, err)
	}
	return exit, err
}

// pushGuard has git send every push to a protocol that does not exist. It keeps the user's own entries.
func pushGuard() []string {
	n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	return []string{
		fmt.Sprintf("GIT_CONFIG_COUNT=%d", n+1),
		fmt.Sprintf("GIT_CONFIG_KEY_%d=url.push-disabled://.pushInsteadOf", n),
		fmt.Sprintf("GIT_CONFIG_VALUE_%d=", n),
	}
}

// badExit explains an exit after which no reply is accepted. For a normal exit it returns "".
func (r Request) badExit(exit proc.Exit) string {
	switch {
	case exit.TimedOut:
		return fmt.Sprintf("the turn was stopped at its time limit of %s", state.Duration(r.Timeout))
	case exit.Flooded != "":
		return "the agent was stopped, as " + exit.Flooded
	case exit.Code != 0:
		return fmt.Sprintf("the agent exited with status %d", exit.Code)
	}
	return ""
}

// run runs the agent's program until it ends or the transcript stops it. Being stopped that way counts as exit status 0.
func (t *transcript) run(ctx context.Context, spec proc.Spec, event func(gjson.Result)) (proc.Exit, error) {
	running, abort := context.WithCancel(ctx)
	defer abort()
	defer context.AfterFunc(t.stopped, abort)()
	stdout, stderr := t.stdout(event), &lineWriter{each: t.readStderr}
	spec.Stdout, spec.Stderr = stdout, stderr
	spec.Stop = syscall.SIGINT // on this signal a CLI ends its commands, and Claude reports the cost so far
	if t.cli.env != nil {
		spec.Env = append(spec.Env, t.cli.env(t.request)...)
	}
	if t.cli.forget != nil {
		t.cli.forget(t.request.Dir)
		defer t.cli.forget(t.request.Dir)
	}
	request := t.request
	if t.cli.ownSandbox && !sandbox.Nests {
		request.Sandbox = nil
	}
	exit, err := request.run(running, spec)
	stdout.flush()
	stderr.flush()
	t.locked(t.stopTimer)
	if ctx.Err() == nil && running.Err() != nil {
		return proc.Exit{}, nil
	}
	return exit, err
}
