// Package agent takes turns with coding agents: it starts an agent's program,
// turns its stream into state.Output items, and reads its reply.
package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"loopgate/adapters/proc"
	"loopgate/adapters/sandbox"
	"loopgate/state"
	"loopgate/state/secret"
)

// Agent takes turns, each in a fresh process.
type Agent interface {
	// Turn fails, with a hint, only when the agent could not start or its service
	// refused the turn, or with ctx's error. The response has its Usage even then.
	// A refusal is a *Refusal in the error's chain.
	Turn(ctx context.Context, request Request) (Response, error)
}

// located is an agent that has been found.
type located interface {
	Agent
	// where returns the path of its program, or its endpoint.
	where() string
}

// Request is one turn to take.
type Request struct {
	state.TurnStarted
	Prompt string
	// Dir is the workspace, and Scratch a private folder outside it.
	Dir, Scratch string
	Timeout      time.Duration
	// Wrap goes before the agent's command line, and Env is added to its environment.
	Wrap, Env []string
	Allow     state.Allow
	// Sandbox confines the agent, unless it is nil. Dir and Scratch are opened to it.
	Sandbox sandbox.Rules
	// Emit gets the turn's stream. It is never called concurrently, nor after Turn returns.
	Emit func(state.Output)
	// Spool, if set, is the file that keeps the agent's stdout for Recall.
	Spool string
	// mask is set by Masked.
	mask *secret.Mask
}

// SandboxHint is what to try when the sandbox fails for one program, though it worked when it was tried.
const SandboxHint = "try again; if it fails alike, start a new run with `confine = false` in loopgate.toml"

// Response is what a turn came to.
type Response struct {
	Reply state.Reply
	// Unreadable says in one line why Reply is empty.
	Unreadable string
	Usage      state.Usage
}

// keep writes a file for the agent outside the workspace, and returns its path.
func (r Request) keep(name, content string) (string, error) {
	if err := os.MkdirAll(r.Scratch, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(r.Scratch, name)
	return path, os.WriteFile(path, []byte(content), 0o600)
}

// bounded returns a context that ends with the turn's time.
func (r Request) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.Timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, r.Timeout)
}

// emitter returns Emit in a form that the readers of stdout and stderr can share.
func (r Request) emitter() func(state.Output) {
	if r.Emit == nil {
		return func(state.Output) {}
	}
	var turn sync.Mutex
	return func(item state.Output) {
		turn.Lock()
		defer turn.Unlock()
		r.Emit(item)
	}
}

// run completes the spec with what every agent gets, and runs it.
func (r Request) run(ctx context.Context, spec proc.Spec) (proc.Exit, error) {
	spec.Argv, spec.Dir, spec.Timeout = slices.Concat(r.Wrap, spec.Argv), r.Dir, r.Timeout
	spec.Env = append(slices.Concat(r.Env, spec.Env),
		"LOOPGATE_STAGE="+string(r.Stage), "LOOPGATE_REASON="+string(r.Cause), "LOOPGATE_SLICE="+strconv.Itoa(r.Slice),
		"LOOPGATE_ROUND="+strconv.Itoa(r.Round), "LOOPGATE_TURN="+strconv.Itoa(r.N))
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

// badExit says why the way that the agent ended gives no reply, or returns "".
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

// oneLine makes outside text fit in a message.
func oneLine(text string) string {
	return clip(strings.Join(strings.Fields(text), " "), 300)
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
