package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loopgate/internal/modeltest"
	"loopgate/internal/testenv"
	"loopgate/state"
)

func configWith(name string, settings state.AgentConfig) state.Config {
	return state.Config{Agents: map[string]state.AgentConfig{name: settings}}
}

func TestWhichEffortACLIIsGiven(t *testing.T) {
	const claudeSettings = ".claude/settings.json"
	for _, c := range []struct {
		name, cli string
		effort    state.Effort
		// home and variable are what the user has chosen in the CLI itself.
		home     map[string]string
		variable string
		// want is in the arguments or the variable. With none, no effort is.
		want string
	}{
		{name: "the role's default", cli: "claude", want: "effort=low"},
		{name: "inherit", cli: "claude", effort: state.EffortInherit},
		{name: "the user's variable", cli: "claude", variable: "max", want: "effort=max"},
		{name: "the user's setting", cli: "claude", home: map[string]string{claudeSettings: `{"effortLevel":"high"}`}},
		{name: "another service", cli: "claude", home: map[string]string{claudeSettings: `{"env":{"ANTHROPIC_BASE_URL":"http://localhost"}}`}},
		{name: "another setting", cli: "claude", home: map[string]string{claudeSettings: `{"theme":"dark"}`}, want: "effort=low"},
		{name: "set in both", cli: "claude", effort: state.EffortHigh, variable: "max", want: "effort=high"},
		{name: "unset", cli: "codex"},
		{name: "set", cli: "codex", effort: state.EffortHigh, want: `-c model_reasoning_effort="high"`},
		{name: "unset", cli: "opencode"},
		{name: "set", cli: "opencode", effort: state.EffortHigh, want: "--variant high"},
		{name: "unset", cli: "aider"},
		{name: "set", cli: "aider", effort: state.EffortHigh, want: "--reasoning-effort high"},
	} {
		t.Run(c.cli+"/"+c.name, func(t *testing.T) {
			env := testenv.New(t)
			env.Apply(t)
			t.Setenv(claudeEffortVariable, c.variable)
			testenv.Write(t, env.Home, c.home)
			testenv.Write(t, env.Bin, map[string]string{
				c.cli: "#!/bin/sh\necho \"$* ${CLAUDE_CODE_EFFORT_LEVEL:+effort=$CLAUDE_CODE_EFFORT_LEVEL}\" > \"$HOME/given\"\n",
			})
			dir := t.TempDir()
			take(t.Context(), mustFind(t, c.cli, configWith(c.cli, state.AgentConfig{Effort: c.effort}), dir), newRequest(t, c.cli, state.StageGate, dir))
			raw, err := os.ReadFile(filepath.Join(env.Home, "given"))
			given := string(raw)
			hasEffort := strings.Contains(given, "effort=") || strings.Contains(given, "--variant") || strings.Contains(given, "--reasoning-effort")
			if err != nil || hasEffort != (c.want != "") || !strings.Contains(given, c.want) {
				t.Errorf("want %q, got %s (%v)", c.want, given, err)
			}
		})
	}
}

func TestEndpointIsSentOnlyAnEffortThatIsSet(t *testing.T) {
	testenv.New(t).Apply(t)
	for effort, want := range map[state.Effort]string{"": "", state.EffortInherit: "", state.EffortNone: `"none"`} {
		server := modeltest.Start(t, func(modeltest.Request) modeltest.Script { return modeltest.Script{Reply: `{"approved":true}`} })
		dir := t.TempDir()
		agent := mustFind(t, "local", configWith("local", state.AgentConfig{URL: server.URL + "/v1", Model: "small", Effort: effort}), dir)
		take(t.Context(), agent, newRequest(t, "local", state.StageVerify, dir)).wantReply(t, `{"verify":{"approved":true}}`)
		if got := gjson.Get(server.Requests()[0].Body, "reasoning_effort").Raw; got != want {
			t.Errorf("with the effort %q, the request has %s", effort, got)
		}
	}
}

func TestEffortThatAnAgentCannotUse(t *testing.T) {
	for want, settings := range map[string]state.AgentConfig{
		"Cursor has no such option":            {Use: "cursor", Effort: state.EffortLow},
		"over ACP":                             {ACP: []string{"opencode", "acp"}, Effort: state.EffortLow},
		"one of low, medium, high, xhigh, max": {Use: "claude", Effort: state.EffortMinimal},
	} {
		wantHinted(t, CheckEfforts(configWith("x", settings)), want)
	}
	for _, settings := range []state.AgentConfig{{Effort: state.EffortInherit}, {Command: []string{"./own"}, Effort: state.EffortLow}} {
		if err := CheckEfforts(configWith("gemini", settings)); err != nil {
			t.Errorf("%+v: %v", settings, err)
		}
	}
}
