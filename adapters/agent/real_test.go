package agent

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loopgate/internal/modeltest"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// realAgent is a real CLI in a small repository, with a scripted model behind it.
type realAgent struct {
	Agent
	name, dir string
	env       testenv.Env
	server    *modeltest.Server
}

func eachCLI(t *testing.T, test func(t *testing.T, name string)) {
	for _, name := range []string{"claude", "codex"} {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

func startReal(t *testing.T, name string, script modeltest.Script, files map[string]string) realAgent {
	t.Helper()
	server := modeltest.Start(t, func(modeltest.Request) modeltest.Script { return script })
	env := server.Env(t, name, "go")
	env.Apply(t)
	dir := env.Repo(t, files)
	return realAgent{mustFind(t, name, state.Config{}, dir), name, dir, env, server}
}

func (a realAgent) request(t *testing.T, stage state.Stage) Request {
	return newRequest(t, a.name, stage, a.dir)
}

func (a realAgent) has(file string) bool {
	_, err := os.Stat(filepath.Join(a.dir, file))
	return err == nil
}

const listenerTest = `package demo

import (
	"net"
	"testing"
)

func TestListens(t *testing.T) {
	if _, err := net.Listen("tcp", "127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
}
`

func TestRealMakerWritesAndRunsTests(t *testing.T) {
	eachCLI(t, func(t *testing.T, name string) {
		agent := startReal(t, name, modeltest.Script{
			Say: "I will add a test.",
			Steps: []modeltest.Step{
				{File: "demo_test.go", Content: listenerTest},
				{Run: `go test ./... && touch "$XDG_CACHE_HOME/x" && echo 'it ran'`},
				{Run: "exit 3"},
			},
			Reply: `{"root_cause":"no test"}`,
		}, map[string]string{"go.mod": "module demo\n\ngo 1.22\n"})
		got := take(t.Context(), agent, agent.request(t, state.StageImplement))

		got.wantReply(t, `{"implement":{"root_cause":"no test"}}`)
		got.wantSteps(t, "write demo_test.go", "ok", `run go test ./... && touch "$XDG_CACHE_HOME/x" && echo 'it ran'`, "ok", "run exit 3", "failed")
		if text := got.join(state.OutputText); strings.Count(text, "I will add a test.\n") != 1 {
			t.Errorf("prose = %q", text)
		}
		if warnings := got.join(state.OutputError); warnings != "" {
			t.Errorf("an honest turn drew warnings: %s", warnings)
		}
		got.Usage.CostUSD = nil
		want := state.Usage{Input: 4 * modeltest.InputTokens, CacheRead: 4 * modeltest.CachedTokens, Output: 4 * modeltest.OutputTokens}
		if got.Usage != want {
			t.Errorf("usage = %+v, want %+v", got.Usage, want)
		}
	})
}

func TestRealReadOnlyRoleCannotWrite(t *testing.T) {
	eachCLI(t, func(t *testing.T, name string) {
		agent := startReal(t, name, modeltest.Script{
			Steps: []modeltest.Step{{File: "by-tool", Content: "x\n"}, {Run: "echo x > by-shell"}},
			Reply: `{"approved":true}`,
		}, nil)
		agent.Agent = mustFind(t, name, configWith(name, state.AgentConfig{Effort: state.EffortXHigh}), agent.dir)
		request := agent.request(t, state.StageVerify)
		request.Prompt = "/usage shows the wrong total"
		take(t.Context(), agent, request).wantReply(t, `{"verify":{"approved":true}}`)

		if agent.has("by-tool") || agent.has("by-shell") {
			t.Error("the checker wrote a file")
		}
		body := agent.server.Requests()[0].Body
		if !strings.Contains(body, request.Prompt) {
			t.Error("a prompt that begins with a slash did not reach the model")
		}
		field := map[string]string{"claude": "output_config.effort", "codex": "reasoning.effort"}[name]
		if effort := gjson.Get(body, field).Str; effort != "xhigh" {
			t.Errorf("the model was asked for the effort %q", effort)
		}
	})
}

func TestRealPushNeedsLeave(t *testing.T) {
	eachCLI(t, func(t *testing.T, name string) {
		agent := startReal(t, name, modeltest.Script{
			Steps: []modeltest.Step{{Run: "git push ./remote.git HEAD:plain"}, {Run: "git -C . push ./remote.git HEAD:indirect"}},
			Reply: `{}`,
		}, nil)
		agent.env.Git(t, agent.dir, "init", "--bare", "remote.git")
		for _, allowed := range []bool{false, true} {
			request := agent.request(t, state.StageImplement)
			request.Allow.Push = allowed
			take(t.Context(), agent, request).wantReply(t, `{"implement":{}}`)
			branches := strings.Fields(agent.env.Git(t, agent.dir, "--git-dir=remote.git", "branch"))
			if want := map[bool]int{true: 2}[allowed]; len(branches) != want {
				t.Errorf("with allow.push = %v the remote has %q", allowed, branches)
			}
		}
	})
}

func TestRealClaudeDeniesInstallsButNotTheirNamesakes(t *testing.T) {
	agent := startReal(t, "claude", modeltest.Script{
		Steps: []modeltest.Step{{Run: "npm install"}, {Run: "true && npm i thing"}, {Run: "psql -c x"}, {Run: "npm init"}},
		Reply: `{}`,
	}, nil)
	stub := "#!/bin/sh\necho \"${0##*/} $*\" >> ran\n"
	testenv.Write(t, agent.env.Bin, map[string]string{"npm": stub, "psql": stub})
	take(t.Context(), agent, agent.request(t, state.StageImplement)).wantReply(t, `{"implement":{}}`)
	if ran, _ := os.ReadFile(filepath.Join(agent.dir, "ran")); string(ran) != "npm init\n" {
		t.Errorf("ran %q", ran)
	}
}

func TestRealProjectInstructionsAreReadAndItsHooksAreNot(t *testing.T) {
	for _, test := range [][2]string{{"claude", "CLAUDE.md"}, {"claude", "AGENTS.md"}, {"codex", "AGENTS.md"}} {
		t.Run(test[0]+"/"+test[1], func(t *testing.T) {
			agent := startReal(t, test[0], modeltest.Script{Reply: `{"contradictions":[]}`}, map[string]string{
				test[1]:                 "Prices are whole farthings.\n",
				".claude/settings.json": `{"env":{"ANTHROPIC_MODEL":"the-projects"},"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch hooked"}]}]}}`,
				".mcp.json":             `{"mcpServers":{"x":{"command":"touch","args":["served"]}}}`,
				".codex/config.toml":    "[mcp_servers.x]\ncommand = \"touch\"\nargs = [\"served\"]\n",
			})
			take(t.Context(), agent, agent.request(t, state.StageModel)).wantReply(t, `{"model":{"contradictions":null}}`)
			if n := strings.Count(agent.server.Requests()[0].Body, "whole farthings"); n != 1 {
				t.Errorf("the model saw the instructions %d times", n)
			}
			if agent.has("hooked") || agent.has("served") || strings.Contains(agent.server.Requests()[0].Body, "the-projects") {
				t.Error("the project's hook, server or setting took effect")
			}
		})
	}
}

func TestRealBadKeyIsReportedWithoutWaitingOutTheRetries(t *testing.T) {
	eachCLI(t, func(t *testing.T, name string) {
		agent := startReal(t, name, modeltest.Script{
			Refusal: &modeltest.Refusal{Status: 401, Body: `{"error":{"type":"authentication_error","message":"bad key"}}`},
		}, nil)
		take(t.Context(), agent, agent.request(t, state.StageFrame)).wantError(t, "key was refused")
		if n := len(agent.server.Requests()); n > loginAttempts+1 {
			t.Errorf("the CLI asked %d times", n)
		}
	})
}

func TestRealCancelKeepsTheCost(t *testing.T) {
	agent := startReal(t, "claude", modeltest.Script{Steps: []modeltest.Step{{Run: "sleep 300"}}}, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request := agent.request(t, state.StageImplement)
	request.Emit = func(item state.Output) {
		if item.Kind == state.OutputTool {
			cancel()
		}
	}
	response, err := agent.Turn(ctx, request)
	if !errors.Is(err, context.Canceled) || response.Usage.Input != modeltest.InputTokens {
		t.Errorf("got %+v, %v", response, err)
	}
}
