package agent

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"loopgate/adapters/proc"
	"loopgate/state"
)

// maxSteps bounds the requests of one turn.
const maxSteps = 100

// endpoint is loopgate's own small agent, for a model behind an OpenAI-compatible address.
type endpoint struct {
	cli
	url, model, keyEnv string
	effort             state.Effort
	// withheld names the keys that its commands do not get.
	withheld []string
}

func findEndpoint(name string, settings state.AgentConfig, withheld []string) (located, error) {
	section := "[agents." + name + "]"
	switch {
	case settings.Model == "":
		return nil, state.Hinted("set model under "+section+", as the endpoint names it", "agent %s has a url and no model", name)
	case settings.KeyEnv != "" && strings.TrimSpace(os.Getenv(settings.KeyEnv)) == "":
		return nil, state.Hinted("export it, or remove key_env under "+section, "agent %s has no key: $%s is not set", name, settings.KeyEnv)
	}
	login := "set key_env under " + section + " to the variable that holds the key"
	if settings.KeyEnv != "" {
		login = "correct $" + settings.KeyEnv
	}
	return endpoint{
		cli: cli{title: "agent " + name, login: login, instructions: []string{"AGENTS.md", "CLAUDE.md"}},
		url: strings.TrimSuffix(strings.TrimRight(settings.URL, "/"), completionsPath), model: settings.Model, keyEnv: settings.KeyEnv,
		effort: settings.Effort, withheld: withheld,
	}, nil
}

func (e endpoint) where() string { return e.url }

func (e endpoint) Turn(ctx context.Context, request Request) (Response, error) {
	request.effort = effortFor(request.Role, e.effort, false) // many services refuse the parameter
	turn, cancel := request.withTimeout(ctx)
	defer cancel()
	c := &chat{transcript: newTranscript(&e.cli, request), endpoint: e, key: strings.TrimSpace(os.Getenv(e.keyEnv))}
	err := c.converse(turn)
	if turn.Err() != nil {
		return c.response(proc.Exit{TimedOut: true}, ctx.Err())
	}
	return c.response(proc.Exit{}, err)
}

// chat is one turn's conversation.
type chat struct {
	*transcript
	endpoint endpoint
	key      string
	messages []message
}

// converse goes on until the model answers without calling a tool. It fails only if a command cannot be started.
func (c *chat) converse(ctx context.Context) error {
	c.messages = []message{
		{Role: "system", Content: "You are a coding agent in a repository. Work through your tools, with paths from its root. " +
			"Nobody can answer questions. Your last message calls no tool, and ends with the JSON reply that the task asks for."},
		{Role: "user", Content: c.cli.prompt(c.request)},
	}
	for step := range maxSteps {
		answer, ok := c.ask(ctx)
		if !ok || len(answer.ToolCalls) == 0 {
			return nil
		}
		c.messages = append(c.messages, answer)
		for i := range answer.ToolCalls {
			call := &answer.ToolCalls[i]
			call.ID = cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", step, i))
			output, err := c.useTool(ctx, call)
			if err != nil {
				return err
			}
			c.messages = append(c.messages, message{Role: "tool", ToolCallID: call.ID, Content: output})
		}
	}
	c.failure = fmt.Sprintf("it gave no reply in %d steps", maxSteps)
	return nil
}

// hideKey keeps the key out of logs, should a service or a file repeat it. A short one is a local server's dummy.
func (c *chat) hideKey(text string) string {
	if len(c.key) < 8 {
		return text
	}
	return strings.ReplaceAll(text, c.key, "$"+c.endpoint.keyEnv)
}
