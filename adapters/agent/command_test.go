package agent

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"loopgate/internal/testenv"
	"loopgate/state"
)

func commandConfig(argv ...string) state.Config {
	return state.Config{Agents: map[string]state.AgentConfig{"own": {Command: argv}}}
}

// scripted makes a checker whose script is in the checkout, which is not its workspace.
func scripted(t *testing.T, script string) (Agent, Request) {
	t.Helper()
	testenv.New(t).Apply(t)
	checkout := t.TempDir()
	testenv.Write(t, checkout, map[string]string{"tools/agent.sh": script})
	return mustFind(t, "own", commandConfig("sh", "tools/agent.sh", "plain"), checkout), newRequest(t, "own", state.StageVerify, t.TempDir())
}

func TestCommandGetsItsPromptAndVariables(t *testing.T) {
	agent, request := scripted(t, `cat; echo " $1 $LOOPGATE_STAGE $LOOPGATE_REASON $LOOPGATE_SLICE $LOOPGATE_ROUND $LOOPGATE_TURN $WRAPPED $PWD"`)
	request.Wrap = []string{"env", "WRAPPED=yes"}
	if got, want := take(t.Context(), agent, request).join(state.OutputText), "Do the work. plain verify retry 2 3 7 yes "+request.Dir+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommandRepliesOnStdoutOnly(t *testing.T) {
	agent, request := scripted(t, `echo '{"approved":false,"cost_usd":"0.25"}'; echo '{"approved":true}' >&2`)
	got := take(t.Context(), agent, request)
	got.wantReply(t, `{"verify":{"approved":false}}`)
	if got.Usage.Cost() != 0.25 || !strings.Contains(got.join(state.OutputText), "true") {
		t.Errorf("usage %s, stream %+v", asJSON(got.Usage), got.stream)
	}
}

func TestCommandThatFailsStillCosts(t *testing.T) {
	agent, request := scripted(t, `echo '{"approved":true,"cost_usd":0.5}'; exit 2`)
	got := take(t.Context(), agent, request)
	if got.wantUnreadable(t, "status 2"); got.Usage.Cost() != 0.5 {
		t.Errorf("usage = %s", asJSON(got.Usage))
	}
}

func TestPriceIsAnAmountOfMoney(t *testing.T) {
	for _, cost := range []string{`-1`, `"NaN"`, `"Inf"`, `1e999`, `null`, `true`, `"free"`} {
		agent, request := scripted(t, `echo '{"approved":true,"cost_usd":`+cost+`}'`)
		if got := take(t.Context(), agent, request); got.Usage.CostUSD != nil || got.Reply.Verify == nil {
			t.Errorf("cost_usd %s gave %+v", cost, got.Response)
		}
	}
}

func TestCommandTimesOut(t *testing.T) {
	agent, request := scripted(t, `echo '{"approved":true}'; sleep 300`)
	request.Timeout = 50 * time.Millisecond
	take(t.Context(), agent, request).wantUnreadable(t, "time limit of 50ms")
}

func TestCommandStreamsBeforeTheLineEnds(t *testing.T) {
	for _, stream := range []string{"1", "2"} {
		agent, request := scripted(t, "printf thinking >&"+stream+"; sleep 300")
		ctx, cancel := context.WithCancel(t.Context())
		request.Emit = func(state.Output) { cancel() }
		if _, err := agent.Turn(ctx, request); !errors.Is(err, context.Canceled) {
			t.Errorf("stream %s: error = %v", stream, err)
		}
	}
}

func TestCommandThatCannotStart(t *testing.T) {
	agent, request := scripted(t, "")
	request.Wrap = []string{"no-such-wrapper"}
	take(t.Context(), agent, request).wantError(t, "`wrap`")
}

func TestPushGuardKeepsTheUsersGitSettings(t *testing.T) {
	agent, request := scripted(t, `git init -q; git init -q --bare remote; git commit -q --allow-empty -m x
		git config my.own; git push ./remote HEAD >/dev/null 2>&1 && echo pushed`)
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "my.own")
	t.Setenv("GIT_CONFIG_VALUE_0", "kept")
	for allowed, want := range map[bool]string{false: "kept\n", true: "kept\npushed\n"} {
		request.Allow.Push = allowed
		if got := take(t.Context(), agent, request).join(state.OutputText); got != want {
			t.Errorf("with allow.push = %v got %q", allowed, got)
		}
	}
}

func TestTextIsNeverSplitInsideACharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		var got string
		writer := textWriter{emit: func(item state.Output) {
			if got += item.Text; !utf8.ValidString(item.Text) {
				t.Fatalf("emitted %q", item.Text)
			}
		}}
		for chunk := range slices.Chunk([]byte(text), rapid.IntRange(1, 5).Draw(t, "size")) {
			_, _ = writer.Write(chunk)
		}
		if got != text {
			t.Fatalf("got %q", got)
		}
	})
}

func TestFindExplainsWhatIsWrong(t *testing.T) {
	testenv.New(t).Apply(t)
	checkout := t.TempDir()
	if err := os.WriteFile(filepath.Join(checkout, "plain.sh"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	config := state.Config{Agents: map[string]state.AgentConfig{
		"lost": {Command: []string{"./gone.sh"}}, "plain": {Command: []string{"./plain.sh"}},
		"typo": {Use: "codx"}, "bare": {Model: "large"}, "moved": {Use: "claude", Path: "bin/claude"},
	}}
	for name, want := range map[string]string{
		"cluade": "did you mean claude?", "lots": "did you mean lost?",
		"zzzzzzzz": "choose from claude, codex, gemini, opencode, cursor, aider,", "yyyyyyyy": strings.Join(BuiltIns(), ", ") + ", bare",
		"codex": "npm install -g @openai/codex", "lost": filepath.Join(checkout, "gone.sh"), "plain": "chmod +x",
		"typo": "did you mean codex?", "bare": "has no command", "moved": "correct path under [agents.moved]",
	} {
		_, err := Find(name, config, checkout)
		wantHinted(t, err, want)
	}
}

func TestDefaultAndAvailable(t *testing.T) {
	env := testenv.New(t)
	env.Apply(t)
	checkout := t.TempDir()
	testenv.Write(t, checkout, map[string]string{"agent.sh": "#!/bin/sh\n"})
	one, two := commandConfig("agent.sh"), commandConfig("./agent.sh")
	two.Agents["another"] = state.AgentConfig{Command: []string{"sh"}}

	_, err := Default(state.Config{}, checkout)
	wantHinted(t, err, "loopgate demo")
	_, err = Default(two, checkout)
	wantHinted(t, err, "--agent")

	testenv.Write(t, env.Bin, map[string]string{"codex": "#!/bin/sh\n"})
	for _, test := range []struct {
		config          state.Config
		want, available string
	}{{state.Config{}, "codex", "codex"}, {one, "own", "codex own"}, {two, "codex", "codex another own"}} {
		got, err := Default(test.config, checkout)
		if available := strings.Join(Available(test.config, checkout), " "); err != nil || got != test.want || available != test.available {
			t.Errorf("default %q of %q, want %q of %q; error %v", got, available, test.want, test.available, err)
		}
	}
}

func TestCommandThatRepliesAndStaysIsStopped(t *testing.T) {
	shorten(t, &exitGrace, 50*time.Millisecond)
	agent, request := scripted(t, `echo '{"approved":true}'; exec sleep 300`)
	take(t.Context(), agent, request).wantReply(t, `{"verify":{"approved":true}}`)

	// An object with prose after it, or a maker's log line, is no last word.
	for stage, script := range map[state.Stage]string{
		state.StageVerify:    `echo '{"approved":true} is what I may say'; exec sleep 300`,
		state.StageImplement: `echo '{"type":"tool_call"}'; exec sleep 300`,
	} {
		agent, request = scripted(t, script)
		request.Stage, request.Timeout = stage, 500*time.Millisecond
		take(t.Context(), agent, request).wantUnreadable(t, "time limit")
	}
}
