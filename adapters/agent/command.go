package agent

import (
	"cmp"
	"context"
	"io"
	"strings"

	"loopgate/adapters/agent/reply"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/state"
)

// command is the user's own program: the prompt goes to its stdin, and the reply comes from its stdout.
type command struct {
	argv   []string
	effort state.Effort
}

func findCommand(name string, settings state.AgentConfig, checkout string) (located, error) {
	argv, err := resolve(name, "command", settings.Command, checkout)
	return command{argv: argv, effort: settings.Effort}, err
}

// resolve finds the program of the command line under the agent's key, and any file of the checkout that it names.
func resolve(name, key string, argv []string, checkout string) ([]string, error) {
	program, err := locate(argv[0], checkout)
	if err != nil {
		return nil, state.Hinted(
			"correct "+key+" under [agents."+name+"]: an executable file (chmod +x), then each argument as an item of its own",
			"agent %s cannot be run: %w", name, err)
	}
	resolved := []string{program}
	for _, argument := range argv[1:] {
		resolved = append(resolved, cmp.Or(fileIn(checkout, argument), argument))
	}
	return resolved, nil
}

func (c command) where() string { return c.argv[0] }

func (c command) Turn(ctx context.Context, request Request) (Response, error) {
	request.effort = effortFor(request.Role, c.effort, true) // a program that does not know the variable ignores it
	emit := request.emitter()
	stdout, stderr := &textWriter{emit: emit}, &textWriter{emit: emit}
	// Each stream is masked by itself, since the other may break into the middle of a secret.
	maskedOut, maskedErr := request.mask.Writer(stdout), request.mask.Writer(stderr)
	turn, stop := context.WithCancel(ctx)
	defer stop()
	watch := watchForReply(request.Stage, stop)
	exit, err := request.run(turn, proc.Spec{
		Argv: c.argv, Stdin: strings.NewReader(request.Prompt),
		Stdout: io.MultiWriter(maskedOut, watch), Stderr: maskedErr, Spool: request.Spool,
	})
	_, _ = maskedOut.Close(), maskedErr.Close() // a textWriter does not fail
	stdout.flush()
	stderr.flush()

	object, stopped := watch.finish()
	if stopped {
		exit, err = proc.Exit{}, ctx.Err()
	}
	response := Response{Usage: state.Usage{CostUSD: reply.Price(gjson.Get(object, "cost_usd"))}}
	if err != nil {
		return response, err
	}
	response.Unreadable = request.badExit(exit)
	if response.Unreadable == "" {
		response.readReply(request.Stage, object)
	}
	return response, nil
}
