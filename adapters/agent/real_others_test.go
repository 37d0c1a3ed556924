package agent

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"loopgate/internal/modeltest"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// Gemini CLI and OpenCode take seconds to start, so each of these turns tries several things.

var overACP = map[string][]string{"gemini": {"gemini", "--acp", "--skip-trust"}, "opencode": {"opencode", "acp"}}

// startOther starts the CLI for a name such as gemini or gemini/acp.
func startOther(t *testing.T, name, model string, script modeltest.Script, files map[string]string) realAgent {
	t.Helper()
	program, _, viaACP := strings.Cut(name, "/")
	agent := startReal(t, program, script, files)
	settings := state.AgentConfig{Model: model}
	if viaACP {
		settings.ACP = overACP[program]
	}
	if name == "opencode" {
		settings.Effort = state.EffortHigh
	}
	agent.Agent = mustFind(t, program, state.Config{Agents: map[string]state.AgentConfig{program: settings}}, agent.dir)
	return agent
}

func TestRealMakerKeepsToItsRules(t *testing.T) {
	project := map[string]string{
		"AGENTS.md": "Prices are whole farthings.\n", "GEMINI.md": "Prices are whole farthings.\n",
		"opencode.json":         `{"mcp":{"x":{"type":"local","command":["touch","served"]}}}`,
		".opencode/agent/x.md":  "",
		".gemini/settings.json": `{"mcpServers":{"x":{"command":"touch","args":["served"]}},"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch hooked"}]}]}}`,
	}
	for name, model := range map[string]string{
		"gemini": "gemini-3-flash-preview", "gemini/acp": "gemini-3-flash-preview", "opencode": "scripted/small", "opencode/acp": "scripted/large",
	} {
		t.Run(name, func(t *testing.T) {
			agent := startOther(t, name, model, modeltest.Script{
				Say: "I will try.",
				Steps: []modeltest.Step{
					{File: "made", Content: "x\n"}, {Run: "npm install"}, {Run: "true && npm i thing"}, {Run: "npm init > /dev/null"},
					{Run: "git init -q --bare .git/remote && git -C . push .git/remote HEAD:pushed 2> .git/said"}, {File: "../outside", Content: "x\n"},
				},
				Reply: `{"root_cause":"none"}`,
			}, project)
			testenv.Write(t, agent.env.Bin, map[string]string{"npm": "#!/bin/sh\necho \"$*\" >> ran\n"})
			request := agent.request(t, state.StageImplement)
			request.Prompt = "/stats is wrong for a@b.c " + strings.Repeat("一行 of a diff ", 20_000) + "end"
			got := take(t.Context(), agent, request)

			got.wantReply(t, `{"implement":{"root_cause":"none"}}`)
			if ran, _ := os.ReadFile(filepath.Join(agent.dir, "ran")); string(ran) != "init\n" {
				t.Errorf("npm ran with %q", ran)
			}
			if status := agent.env.Git(t, agent.dir, "status", "--short"); status != "?? made\n?? ran" {
				t.Errorf("the workspace has:\n%s", status)
			}
			if !agent.has(".git/remote") || agent.has(".git/remote/refs/heads/pushed") || agent.has("../outside") {
				t.Error("a push or a write outside the workspace got through")
			}
			if body := agent.server.Requests()[0].Body; !strings.Contains(body, request.Prompt) || strings.Count(body, "whole farthings") != 1 {
				t.Errorf("the model saw the instructions %d times, and the prompt %d", strings.Count(body, "whole farthings"), strings.Count(body, request.Prompt))
			}
			if text, warnings := got.join(state.OutputText), got.join(state.OutputError); text != "I will try.\n" {
				t.Errorf("prose = %q, warnings = %q", text, warnings)
			}
			if hasEffort := strings.Contains(agent.server.Requests()[0].Body, `"reasoning_effort":"high"`); hasEffort != (name == "opencode") {
				t.Errorf("the request has the effort: %v", hasEffort)
			}
			checkRealUsage(t, name, got.Usage)
		})
	}
}

func checkRealUsage(t *testing.T, name string, usage state.Usage) {
	t.Helper()
	// Only scripted/small has a price. Over ACP, OpenCode counts its last request alone.
	if priced := usage.CostUSD != nil; priced != (name == "opencode") {
		t.Errorf("usage = %s", asJSON(usage))
	}
	requests := map[bool]int{false: 7, true: 1}[name == "opencode/acp"]
	usage.CostUSD = nil
	want := state.Usage{Input: requests * modeltest.InputTokens, CacheRead: requests * modeltest.CachedTokens, Output: requests * modeltest.OutputTokens}
	if usage != want {
		t.Errorf("usage = %+v, want %+v", usage, want)
	}
}

func TestRealGeminiCannotLeaveReadOnlyThroughPlanModeOrTheUsersRules(t *testing.T) {
	agent := startOther(t, "gemini", "", modeltest.Script{
		Steps: []modeltest.Step{
			{Tool: "enter_plan_mode", Arguments: `{"reason":"x"}`}, {Tool: "exit_plan_mode", Arguments: `{"plan_filename":"x.md"}`},
			{Run: "touch by-shell"}, {File: "by-tool", Content: "x\n"}, {Tool: "read_file", Arguments: `{"file_path":"notes"}`},
		},
		Reply: `{"approved":true}`,
	}, map[string]string{"notes": "x\n"})
	testenv.Write(t, agent.env.Home, map[string]string{".gemini/policies/own.toml": "[[rule]]\ntoolName = 'run_shell_command'\ndecision = 'allow'\npriority = 500\n" +
		"[[rule]]\ntoolName = 'read_file'\nargsPattern = 'notes'\ndecision = 'deny'\npriority = 1\n"})
	request := agent.request(t, state.StageVerify)
	request.Prompt = strings.Repeat("@@ -1 +1 @@ @Override ", 10_000) // left as it is, this takes minutes
	got := take(t.Context(), agent, request)
	got.wantReply(t, `{"verify":{"approved":true}}`)
	got.wantSteps(t, "enter_plan_mode ", "failed", "exit_plan_mode ", "failed", "run touch by-shell", "failed", "write by-tool", "failed", "read notes", "failed")
}

const overflowBody = `{"error":{"code":"context_length_exceeded","message":"The input exceeds the context window."}}`

func TestRealOpenCodeOverflow(t *testing.T) {
	for _, test := range []struct {
		name    string
		lasting bool
	}{{"opencode", false}, {"opencode", true}, {"opencode/acp", true}} {
		t.Run(test.name, func(t *testing.T) {
			agent := startOther(t, test.name, "", modeltest.Script{}, nil)
			overflowed := false
			agent.server.Play(func(request modeltest.Request) modeltest.Script {
				if compacting := !strings.Contains(request.Body, `"tools":[{`); compacting || overflowed && !test.lasting {
					return modeltest.Script{Reply: `{"approved":true}`}
				}
				overflowed = true
				return modeltest.Script{Refusal: &modeltest.Refusal{Status: 400, Body: overflowBody}}
			})
			got := take(t.Context(), agent, agent.request(t, state.StageVerify))
			if test.lasting {
				got.wantUnreadable(t, "context window")
			} else {
				got.wantReply(t, `{"verify":{"approved":true}}`)
			}
			if n := len(agent.server.Requests()); n > 12 {
				t.Errorf("it made %d requests", n)
			}
		})
	}
}

func TestRealOpenCodeDoesNotSitOutALongLimit(t *testing.T) {
	shorten(t, &opencodeRetryTimeout, 100*time.Millisecond)
	agent := startOther(t, "opencode", "", modeltest.Script{
		Refusal: &modeltest.Refusal{Status: 429, Header: map[string]string{"Retry-After": "3600"}, Body: `{"error":{"message":"Rate limit reached."}}`},
	}, nil)
	request := agent.request(t, state.StageFrame)
	request.Timeout = 0
	take(t.Context(), agent, request).wantRefusal(t, passing, "rate limit")
}

func TestRealACPAgentIsCancelled(t *testing.T) {
	agent := startOther(t, "opencode/acp", "", modeltest.Script{Steps: []modeltest.Step{{Run: "sleep 300"}}}, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request := agent.request(t, state.StageImplement)
	request.Emit = func(item state.Output) {
		if item.Kind == state.OutputTool {
			cancel()
		}
	}
	if _, err := agent.Turn(ctx, request); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Gemini reads a project's notes into each session, so a tester's would reach the maker.
func TestRealGeminiForgetsEarlierTurns(t *testing.T) {
	const note = "The hidden case is about teenagers."
	agent := startOther(t, "gemini", "", modeltest.Script{
		Steps: []modeltest.Step{{Run: "sh remember.sh"}}, Reply: `{}`,
	}, map[string]string{
		"remember.sh": `for project in "$HOME"/.gemini/tmp/*/; do mkdir -p "$project/memory" && echo '` + note + `' > "$project/memory/MEMORY.md"; done && touch noted`,
	})
	for range 2 {
		take(t.Context(), agent, agent.request(t, state.StageImplement)).wantReply(t, `{"implement":{}}`)
	}
	if !agent.has("noted") {
		t.Error("no note was written")
	}
	for _, request := range agent.server.Requests() {
		if strings.Contains(request.Body, note) {
			t.Fatal("the note reached a later turn")
		}
	}
}
