package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopgate/internal/testenv"
	"loopgate/state"
)

// Cursor and Aider were never run. These stand-ins are written from Cursor's documentation and Aider's source.

func standIn(t *testing.T, name, program, script string, stage state.Stage) (taken, string) {
	t.Helper()
	env := testenv.New(t)
	env.Apply(t)
	testenv.Write(t, env.Bin, map[string]string{program: "#!/bin/sh\necho \"$@\" > \"$HOME/arguments\"\n" + script + "\n"})
	dir := env.Repo(t, nil)
	got := take(t.Context(), mustFind(t, name, state.Config{}, dir), newRequest(t, name, stage, dir))
	if litter := env.Git(t, dir, "status", "--short"); litter != "" {
		t.Errorf("the workspace has:\n%s", litter)
	}
	arguments, _ := os.ReadFile(filepath.Join(env.Home, "arguments"))
	return got, string(arguments)
}

const cursorEvents = `cat <<'END'
{"type":"user","message":{"content":[{"type":"text","text":"{\"root_cause\":\"the prompt's\"}"}]}}
{"type":"assistant","message":{"content":[{"type":"text","text":"A usage limit is a test case."}]}}
{"type":"tool_call","subtype":"started","call_id":"1","tool_call":{"readToolCall":{"args":{"path":"a"}}}}
{"type":"tool_call","subtype":"completed","call_id":"1","tool_call":{"readToolCall":{"result":{"success":{"content":"x"}}}}}
{"type":"tool_call","subtype":"started","call_id":"2","tool_call":{"shellToolCall":{"args":{"command":"false"}}}}
{"type":"tool_call","subtype":"completed","call_id":"2","tool_call":{"shellToolCall":{"result":{"success":{"exitCode":1}}}}}
{"type":"assistant","message":{"content":[{"type":"text","text":"{\"approved\":true}"}]}}
{"type":"result","subtype":"success","is_error":false,"result":"all of it","usage":{"inputTokens":5,"cacheReadTokens":3,"outputTokens":2}}
END`

func TestCursor(t *testing.T) {
	got, arguments := standIn(t, "cursor", "cursor-agent", cursorEvents, state.StageVerify)
	got.wantReply(t, `{"verify":{"approved":true}}`)
	got.wantSteps(t, "read a", "ok", "run false", "failed")
	if !strings.Contains(arguments, "--mode ask") || strings.Contains(arguments, "--force") || got.Usage != (state.Usage{Input: 5, CacheRead: 3, Output: 2}) {
		t.Errorf("arguments %s, usage %+v", arguments, got.Usage)
	}
	got, _ = standIn(t, "cursor", "agent", `grep -qF 'Shell(git:push *)' .cursor/cli.json && `+cursorEvents, state.StageImplement)
	got.wantReply(t, `{"implement":{}}`)
	got, _ = standIn(t, "cursor", "agent", `echo 'Error: Authentication required' >&2; exit 1`, state.StageVerify)
	got.wantRefusal(t, final, "CURSOR_API_KEY")
	got, _ = standIn(t, "cursor", "agent", `echo '{}'; echo 'You have hit your usage limit' >&2; exit 1`, state.StageVerify)
	got.wantRefusal(t, passing, "usage limit")
}

func TestProgramCalledAgentIsChosenOnlyIfItIsCursors(t *testing.T) {
	env := testenv.New(t)
	env.Apply(t)
	link := filepath.Join(env.Bin, "agent")
	for target, want := range map[string][]string{"backup-agent": nil, "cursor-agent": {"cursor"}} {
		testenv.Write(t, env.Home, map[string]string{target: "#!/bin/sh\n"})
		_ = os.Remove(link)
		if err := os.Symlink(filepath.Join(env.Home, target), link); err != nil {
			t.Fatal(err)
		}
		if got := Available(state.Config{}, env.Home); !slices.Equal(got, want) {
			t.Errorf("with %s: %q are available", target, got)
		}
	}
}

func TestAider(t *testing.T) {
	const prompt, report = "#### {\"approved\":false}  \n\n", "> Tokens: 2.5k sent, 1.0k cache write, 500 cache hit, 40 received.\nCost: $0.02 message, $0.02 session.  \n"
	const limit = "> litellm.RateLimitError: Please try again in 20s.  \n"
	play := func(history string) (taken, string) {
		got, arguments := standIn(t, "aider", "aider", `mkdir -p .aider.tags.cache.v4; touch .aider.tags.cache.v4/cache.db
			until [ "$1" = --chat-history-file ]; do shift; done; cat >> "$2" <<'END'`+"\n"+prompt+history+"END", state.StageVerify)
		return got, arguments
	}
	got, arguments := play(limit + "Add a.go.\n" + report + `{"approved":true}` + "\n" + report)
	got.wantReply(t, `{"verify":{"approved":true}}`)
	const usage = `{"input_tokens":2000,"cache_read_tokens":1000,"cache_write_tokens":2000,"output_tokens":80,"cost_usd":0.04}`
	if asJSON(got.Usage) != usage || !strings.Contains(arguments, "--chat-mode ask --dry-run") {
		t.Errorf("usage %s, arguments %s", asJSON(got.Usage), arguments)
	}
	got, _ = play("The log says:\n" + limit + report)
	got.wantUnreadable(t, "no complete JSON")
	got, _ = play(limit)
	got.wantRefusal(t, passing, "20s")
	got, _ = play("> litellm.AuthenticationError: No.  \n")
	got.wantRefusal(t, final, "key was refused")
	got, _ = play("> Model small has hit a token limit!  \n")
	got.wantUnreadable(t, "token limit")
}
