package agent

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"loopgate/adapters/proc"
	"loopgate/state"
)

// acpGrace is how long an agent gets to act on session/cancel, and to exit once its input is closed.
const acpGrace = time.Second

// acpAgent is a program that speaks the Agent Client Protocol.
type acpAgent struct {
	cli
	argv  []string
	model string
}

func findACP(name string, settings state.AgentConfig, checkout string) (located, error) {
	argv, err := resolve(name, "acp", settings.ACP, checkout)
	agent := acpAgent{cli: cli{title: "agent " + name, login: "run its program by itself and sign in"}, argv: argv, model: settings.Model}
	// A built-in keeps its own restrictions, since it may not ask before it writes.
	for _, c := range builtins {
		if !runsProgram(settings.ACP, c.name) {
			continue
		}
		if c.speaksACP {
			agent.cli = *c
		}
		if c.ownSandbox {
			agent.ownSandbox = true
		}
	}
	return agent, err
}

// runsProgram reports whether a command line runs a program whose name starts with name, directly or through a launcher such as npx.
func runsProgram(argv []string, name string) bool {
	words := slices.DeleteFunc(slices.Clone(argv), func(word string) bool { return strings.HasPrefix(word, "-") })
	return slices.ContainsFunc(words[:min(2, len(words))], func(word string) bool { return strings.HasPrefix(filepath.Base(word), name) })
}

func (a acpAgent) where() string { return a.argv[0] }

func (a acpAgent) Turn(ctx context.Context, request Request) (Response, error) {
	if err := ctx.Err(); err != nil {
		return Response{}, err
	}
	turn, cancel := request.withTimeout(ctx)
	defer cancel()
	t := newTranscript(&a.cli, request)
	t.request.Timeout = 0 // the program is asked to cancel before it is signalled
	s := newACPSession(t)
	defer context.AfterFunc(turn, s.cancel)()

	t.locked(func() { t.setTimer(longestWait, t.stop) }) // for a program that waits for something other than ACP
	exchanged := make(chan error, 1)
	go func() {
		err := s.exchange(a.model, a.prompt(request))
		s.hangUp()
		exchanged <- err
	}()
	exit, err := t.run(context.WithoutCancel(ctx), proc.Spec{Argv: a.argv, Stdin: s.stdin}, s.read)
	s.disconnect()
	exchangeErr := <-exchanged

	t.mu.Lock()
	defer t.mu.Unlock()
	t.request.Timeout, s.over = request.Timeout, true
	switch {
	case err != nil, ctx.Err() != nil:
		return t.response(exit, errors.Join(err, ctx.Err()))
	case turn.Err() != nil:
		return t.response(proc.Exit{TimedOut: true}, nil)
	}
	return t.response(proc.Exit{}, s.recordFailure(exchangeErr, exit))
}
