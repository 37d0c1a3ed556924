package agent

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"loopgate/internal/testenv"
	"loopgate/state"
)

// fakeCLI stands a shell script in for a built-in's program.
func fakeCLI(t testing.TB, name, script string) (Agent, Request) {
	t.Helper()
	env := testenv.New(t)
	env.Apply(t)
	testenv.Write(t, env.Bin, map[string]string{name: "#!/bin/sh\n" + script + "\n"})
	dir := t.TempDir()
	return mustFind(t, name, state.Config{}, dir), newRequest(t, name, state.StageImplement, dir)
}

// replay plays a recording, such as claude/edit, and then runs the shell command.
func replay(t *testing.T, recording, then string) taken {
	t.Helper()
	path, _ := filepath.Abs(filepath.Join("testdata", recording+".jsonl"))
	// Like the real CLI, it prints its last events when it is interrupted.
	const script = `trap "exit 130" INT; (trap "" INT; sed "s|/workspace|$PWD|g" "%s"); %s`
	agent, request := fakeCLI(t, filepath.Dir(recording), fmt.Sprintf(script, path, then))
	return take(t.Context(), agent, request)
}

// eachRecorded runs the test for each CLI that has a folder of recordings.
func eachRecorded(t *testing.T, test func(t *testing.T, name string)) {
	recordings, _ := filepath.Glob("testdata/*/edit.jsonl")
	if len(recordings) == 0 {
		t.Fatal("there are no recordings")
	}
	for _, recording := range recordings {
		name := filepath.Base(filepath.Dir(recording))
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

func TestRecordedEdit(t *testing.T) {
	eachRecorded(t, func(t *testing.T, name string) {
		got := replay(t, name+"/edit", "")
		got.wantReply(t, `{"implement":{"root_cause":"off by one"}}`)
		// Gemini does not tell a command's exit status.
		got.wantSteps(t, "write sum.txt", "ok", "run cat sum.txt", "ok", "run exit 3", map[bool]string{true: "ok", false: "failed"}[name == "gemini"])
		if text := got.join(state.OutputText); text != "The total skips the last item.\n" {
			t.Errorf("prose = %q", text)
		}
		if usage := got.Usage; usage.Input != 2800 || usage.CacheRead != 1200 || usage.Output != 160 || (usage.Cost() > 0) != (name == "claude" || name == "opencode") {
			t.Errorf("usage = %s", asJSON(usage))
		}
	})
}

func TestRecordedRefusals(t *testing.T) {
	// A CLI that hangs stands for one that would go on retrying.
	const ends, hangs = "exit 1", "exec sleep 300"
	for _, test := range []struct {
		recording, then string
		passes          bool
		want            string
	}{
		{"claude/bad-key", hangs, final, "ANTHROPIC_API_KEY"},
		{"claude/no-key", ends, final, "not logged in"},
		{"claude/no-credit", ends, final, "no credit"},
		{"claude/usage-limit", ends, passing, resetsAt(time.Unix(1900000000, 0))},
		{"claude/overloaded", ends, passing, "overloaded or failing"},
		{"claude/offline", hangs, passing, "cannot reach"},
		{"claude/no-model", ends, final, "selected model"},
		{"codex/bad-key", hangs, final, "codex login"},
		{"codex/no-key", ends, final, "not logged in"},
		{"codex/no-credit", ends, final, "no credit"},
		{"codex/usage-limit", ends, passing, "try again at Mar 17th, 2030"},
		{"codex/overloaded", ends, passing, "overloaded or failing"},
		{"codex/offline", hangs, passing, "cannot reach"},
		{"codex/no-model", ends, final, "nope does not exist"},
		{"codex/no-sandbox", hangs, final, "user namespaces"},
		{"gemini/bad-key", "exit 144", final, "GEMINI_API_KEY"},
		{"gemini/no-model", "exit 148", final, "nope is not found"},
		{"gemini/usage-limit", "exit 173", passing, "usage or rate limit"},
		{"opencode/bad-key", ends, final, "opencode auth login"},
		{"opencode/no-credit", ends, final, "no credit"},
	} {
		t.Run(test.recording, func(t *testing.T) {
			refusal := replay(t, test.recording, test.then).wantRefusal(t, test.passes, test.want)
			if timed := strings.HasSuffix(test.recording, "usage-limit"); refusal.ResetAt.IsZero() == timed {
				t.Errorf("it resets at %v", refusal.ResetAt)
			}
		})
	}
}

func TestGeminiTellsSomeRefusalsOnlyOnStderr(t *testing.T) {
	agent, request := fakeCLI(t, "gemini", "echo 'Please set an Auth method' >&2; exit 41")
	take(t.Context(), agent, request).wantRefusal(t, final, "not logged in")
	agent, request = fakeCLI(t, "gemini", "echo 'Attempt 4 failed. Retrying with backoff... TypeError: fetch failed' >&2; exec sleep 300")
	take(t.Context(), agent, request).wantRefusal(t, passing, "cannot reach")
}

func TestOpenCodeIsNotLeftWaitingForASilentService(t *testing.T) {
	shorten(t, &opencodeAnswerTimeout, 50*time.Millisecond)
	agent, request := fakeCLI(t, "opencode", "exec sleep 300")
	take(t.Context(), agent, request).wantRefusal(t, passing, "no answer")
}

func TestResultCountsThoughTheAgentStaysAlive(t *testing.T) {
	shorten(t, &exitGrace, 200*time.Millisecond)
	eachRecorded(t, func(t *testing.T, name string) {
		replay(t, name+"/edit", "exec sleep 300").wantReply(t, `{"implement":{"root_cause":"off by one"}}`)
	})
}

func TestRefusedTurnKeepsItsCost(t *testing.T) {
	if got := replay(t, "claude/bad-key", ""); got.err == nil || got.Usage.Cost() != 0.00366 {
		t.Errorf("usage = %s, error = %v", asJSON(got.Usage), got.err)
	}
}

func TestFailedTurnsAreNotErrors(t *testing.T) {
	eachRecorded(t, func(t *testing.T, name string) {
		// The model's prose speaks of a 401 and a usage limit.
		replay(t, name+"/prose", "").wantUnreadable(t, "no complete JSON object")
		overflow := map[string]string{"claude": "too long", "gemini": "maximum number of tokens"}[name]
		replay(t, name+"/overflow", "exit 1").wantUnreadable(t, cmp.Or(overflow, "context window"))
		replay(t, name+"/edit", "exit 7").wantUnreadable(t, "status 7")
	})
}

func TestTroubleThatPassesIsNoRefusal(t *testing.T) {
	const (
		answer  = `{"type":"item.completed","item":{"type":"agent_message","text":"{}"}}`
		dropped = `{"type":"error","message":"Reconnecting... 1/5 (stream disconnected before completion)"}` + "\n"
		command = `{"type":"item.completed","item":{"type":"command_execution","exit_code":%d,"aggregated_output":%q}}` + "\n"
		result  = `{"type":"result","is_error":false,"result":"Done: {}"}`
	)
	for name, events := range map[string]string{
		"claude/a token is refreshed": `{"type":"system","subtype":"api_retry","attempt":1,"error_status":401}` + "\n" + result,
		"claude/extra usage":          `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":9}}` + "\n" + result,
		"claude/odd lines":            "a banner\r\n{\"type\":\"new\"}\n{\"type\":\"assist\n\n" + result,
		"codex/the network returns":   answer + "\n" + strings.Repeat(dropped, 5) + answer,
		"codex/the project's bwrap":   fmt.Sprintf(command, 0, "") + fmt.Sprintf(command, 1, "bwrap: no") + answer,
	} {
		t.Run(name, func(t *testing.T) {
			agent, request := fakeCLI(t, filepath.Dir(name), "cat events")
			testenv.Write(t, request.Dir, map[string]string{"events": events})
			take(t.Context(), agent, request).wantReply(t, `{"implement":{}}`)
		})
	}
}

func TestLongWaitIsARefusal(t *testing.T) {
	agent, request := fakeCLI(t, "claude",
		`echo '{"type":"system","subtype":"api_retry","attempt":1,"error_status":429,"retry_delay_ms":3600000}'; exec sleep 300`)
	take(t.Context(), agent, request).wantError(t, "resets ")
}

func TestCLIThatRejectsItsFlags(t *testing.T) {
	agent, request := fakeCLI(t, "codex", "echo \"error: unexpected argument '--ephemeral'\" >&2; echo 'Usage: codex' >&2; exit 2")
	take(t.Context(), agent, request).wantError(t, "could not start: error: unexpected argument")
}

func TestNamedAgentUsesItsModelAndNoDangerousFlag(t *testing.T) {
	eachRecorded(t, func(t *testing.T, name string) {
		_, request := fakeCLI(t, name, `echo "$@"`)
		config := state.Config{Agents: map[string]state.AgentConfig{"second": {Use: name, Model: "large"}}}
		args := take(t.Context(), mustFind(t, "second", config, request.Dir), request).join(state.OutputText)
		if !strings.Contains(args, "--model large") || strings.Contains(args, "danger") || strings.Contains(args, "bypass") {
			t.Errorf("arguments: %s", args)
		}
	})
}

const floodEvent = `{"type":"stream_event","event":{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"%s"}},` +
	`"session_id":"00000000-0000-4000-8000-000000000000"}` + "\n"

func TestNoPieceIsDroppedWhateverItsLength(t *testing.T) {
	agent, request := fakeCLI(t, "claude", "cat events")
	var events, want strings.Builder
	for i := range 5000 {
		piece := fmt.Sprint(i, "é ")
		if i == 2500 {
			piece = strings.Repeat(piece, 1<<20)
		}
		fmt.Fprintf(&events, floodEvent, piece)
		want.WriteString(piece)
	}
	testenv.Write(t, request.Dir, map[string]string{"events": events.String()})
	if got := take(t.Context(), agent, request).join(state.OutputText); got != want.String()+"\n" {
		t.Errorf("got %d bytes of prose, want %d", len(got), want.Len())
	}
}

// BenchmarkFlood takes a turn of 200,000 events of 200 bytes.
func BenchmarkFlood(b *testing.B) {
	const events = 200_000
	const message = `{"type":"assistant","message":{"id":"m","content":[{"type":"text","text":"%s"}]},"session_id":"0"}` + "\n"
	for _, test := range [][3]string{{"pieces", "claude", floodEvent}, {"messages", "claude", message}, {"command", "own", floodEvent}} {
		b.Run(test[0], func(b *testing.B) {
			_, request := fakeCLI(b, "claude", "cat events")
			config := state.Config{Agents: map[string]state.AgentConfig{"own": {Command: []string{"cat", "events"}}}}
			agent := mustFind(b, test[1], config, request.Dir)
			line := fmt.Sprintf(test[2], strings.Repeat("x", 202-len(test[2])))
			if err := os.WriteFile(filepath.Join(request.Dir, "events"), []byte(strings.Repeat(line, events)), 0o600); err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(events * len(line)))
			for b.Loop() {
				if _, err := agent.Turn(b.Context(), request); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
