// Package agent takes turns with coding agents: it starts an agent's program,
// turns its stream into state.Output items, and reads its reply.
//
// There are four kinds of agent: a built-in CLI (cli.go, and a cli_NAME.go for each), the user's own
// program (command.go), a program that speaks ACP (acp.go), and a model behind an address (endpoint.go).
// All but the user's own program record a turn in a transcript, which decides the response.
package agent

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"loopgate/adapters/agent/reply"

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
	// Sandbox confines the agent, unless it is nil. Dir and Scratch are made writable for it.
	Sandbox sandbox.Rules
	// Emit gets the turn's stream. It is never called concurrently, nor after Turn returns.
	Emit func(state.Output)
	// Spool, if set, is the file that keeps the agent's stdout for Recall.
	Spool string
	// effort is the level to ask the model for, or "". The agent that takes the turn sets it.
	effort state.Effort
	// mask is set by Masked.
	mask *secret.Mask
}

// SandboxHint is what to try when the sandbox fails for one program, though it worked when it was tried.
const SandboxHint = "try again; if it fails alike, start a new run with `confine = false` in loopgate.toml"

// Response is the outcome of a turn.
type Response struct {
	Reply state.Reply
	// Unreadable says in one line why Reply is empty.
	Unreadable string
	Usage      state.Usage
}

// readReply gives the response the reply in a JSON object, or the reason that it holds none.
func (r *Response) readReply(stage state.Stage, object string) {
	var why string
	r.Reply, why = reply.Read(stage, object)
	r.Unreadable = oneLine(why)
}

// writeScratch writes a file for the agent outside the workspace, and returns its path.
func (r Request) writeScratch(name, content string) (string, error) {
	if err := os.MkdirAll(r.Scratch, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(r.Scratch, name)
	return path, os.WriteFile(path, []byte(content), 0o600)
}

// withTimeout returns a context that ends with the turn's time.
func (r Request) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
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
	var mu sync.Mutex
	return func(item state.Output) {
		mu.Lock()
		defer mu.Unlock()
		r.Emit(item)
	}
}
