package agent

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"loopgate/adapters/files"
	"loopgate/internal/modeltest"
	"loopgate/internal/testenv"
	"loopgate/state"
)

const testKey = "made-up-for-this-test"

func endpointAt(t *testing.T, url, keyEnv string, stage state.Stage) (Agent, Request) {
	t.Helper()
	testenv.New(t).Apply(t)
	t.Setenv("MODEL_ACCESS", testKey)
	t.Setenv("OPENAI_API_KEY", "not-asked-for")
	shorten(t, &retryPauses, []time.Duration{0, 0})
	dir := t.TempDir()
	config := state.Config{Agents: map[string]state.AgentConfig{"local": {URL: url + "/v1/", Model: "small", KeyEnv: keyEnv}}}
	return mustFind(t, "local", config, dir), newRequest(t, "local", stage, dir)
}

func playEndpoint(t *testing.T, stage state.Stage, script modeltest.Script) (Agent, Request, *modeltest.Server) {
	t.Helper()
	server := modeltest.Start(t, func(modeltest.Request) modeltest.Script { return script })
	agent, request := endpointAt(t, server.URL, "MODEL_ACCESS", stage)
	return agent, request, server
}

func serveEndpoint(t *testing.T, keyEnv string, handle http.HandlerFunc) (Agent, Request) {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return endpointAt(t, server.URL, keyEnv, state.StageImplement)
}

func lastResults(server *modeltest.Server) []string {
	requests := server.Requests()
	return requests[len(requests)-1].Results
}

func TestEndpointMakerUsesItsTools(t *testing.T) {
	agent, request, server := playEndpoint(t, state.StageImplement, modeltest.Script{
		Steps: []modeltest.Step{
			{File: "a/b", Content: "one\n"},
			{Run: `cat a/b; echo "key=$MODEL_ACCESS $WRAPPED"; exit 3`},
			{Run: "echo first; yes | head -n 200000; echo last"},
			{Run: "git push"},
			{File: "../b", Content: "x"},
			{Tool: "write_file", Arguments: `{"path":"a/b","content":"cut of`},
			{Tool: "read_file", Arguments: `{"path":".env"}`},
		},
		Reply: `{"root_cause":"none"}`,
	})
	testenv.Write(t, request.Dir, map[string]string{".env": testKey, "AGENTS.md": "Prices are whole farthings."})
	request.Wrap = []string{"env", "WRAPPED=yes"}
	got := take(t.Context(), agent, request)

	got.wantReply(t, `{"implement":{"root_cause":"none"}}`)
	got.wantSteps(t, "write a/b", "ok", `run cat a/b; echo "key=$MODEL_ACCESS $WRAPPED"; exit 3`, "failed", "run echo first; yes | head -n 200000; echo last", "ok",
		"run git push", "failed", "write ../b", "failed", "write ", "failed", "read .env", "ok")
	results := lastResults(server)
	if results[1] != "one\nkey= yes\n\nerror: exit status 3" || results[6] != "$MODEL_ACCESS" {
		t.Errorf("the model was told %q and %q", results[1], results[6])
	}
	if long := results[2]; len(long) > files.MaxOutput+100 || !strings.HasPrefix(long, "first\n") || !strings.HasSuffix(long, "\nlast\n") {
		t.Errorf("a long output came as %d bytes", len(long))
	}
	if body := server.Requests()[7].Body; !strings.Contains(body, "whole farthings") || strings.Contains(body, "cut of") {
		t.Error("the last request lacks the instructions, or repeats broken arguments")
	}
	if want := (state.Usage{Input: 8 * modeltest.InputTokens, CacheRead: 8 * modeltest.CachedTokens, Output: 8 * modeltest.OutputTokens}); got.Usage != want {
		t.Errorf("usage = %+v, want %+v", got.Usage, want)
	}
}

func TestEndpointCheckerOnlyLooks(t *testing.T) {
	agent, request, server := playEndpoint(t, state.StageVerify, modeltest.Script{
		Steps: []modeltest.Step{{File: "b", Content: "x"}, {Run: "touch c"}, {Tool: "read_file", Arguments: `{"path":"."}`}, {Tool: "read_file", Arguments: `{"search":"t.o"}`}},
		Reply: `{"approved":true}`,
	})
	testenv.Write(t, request.Dir, map[string]string{"src/a": "one\ntwo\n"})
	take(t.Context(), agent, request).wantReply(t, `{"verify":{"approved":true}}`)
	if got := lastResults(server)[2:]; !slices.Equal(got, []string{"src/a\n", "src/a:2:two\n"}) || strings.Contains(server.Requests()[0].Body, "run_command") {
		t.Errorf("it saw %q, or was offered a shell", got)
	}
}

func TestEndpointTurnIsBounded(t *testing.T) {
	agent, request, server := playEndpoint(t, state.StageImplement, modeltest.Script{
		Steps: slices.Repeat([]modeltest.Step{{Tool: "read_file", Arguments: "{}"}}, maxSteps+1),
	})
	take(t.Context(), agent, request).wantUnreadable(t, "100 steps")

	server.Play(func(modeltest.Request) modeltest.Script {
		return modeltest.Script{Steps: []modeltest.Step{{Run: "sleep 300"}}}
	})
	request.Timeout = 100 * time.Millisecond
	take(t.Context(), agent, request).wantUnreadable(t, "time limit")

	request.Timeout, request.Wrap = time.Minute, []string{filepath.Join(request.Dir, "missing")}
	take(t.Context(), agent, request).wantError(t, "check `wrap`")
}

func TestEndpointSendsOnlyTheKeyItWasGiven(t *testing.T) {
	for keyEnv, want := range map[string]string{"": "", "MODEL_ACCESS": "Bearer " + testKey} {
		agent, request := serveEndpoint(t, keyEnv, func(w http.ResponseWriter, r *http.Request) {
			if got := r.Header.Get("Authorization"); got != want {
				t.Errorf("Authorization = %q, want %q", got, want)
			}
			http.Error(w, "who is "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		})
		if refusal := take(t.Context(), agent, request).wantRefusal(t, final, "key was refused"); strings.Contains(refusal.Text, testKey) {
			t.Errorf("the key is in %q", refusal.Text)
		}
	}
}

func TestEndpointRefusals(t *testing.T) {
	for _, test := range []struct {
		status           int
		retryAfter, body string
		passes           bool
		want             string
		requests         int
	}{
		{429, "", `{"error":{"message":"Slow down"}}`, passing, "rate limit", 3},
		{429, "3600", `{}`, passing, "resets ", 1},
		{429, "", `{"error":{"message":"See your plan","code":"insufficient_quota"}}`, final, "no credit", 1},
		{503, "", "<html>", passing, "overloaded", 3},
		{404, "", `{"error":{"message":"model small not found"}}`, final, "small not found", 1},
		{200, "", "<html>Welcome", final, "Welcome", 1},
	} {
		t.Run(test.want, func(t *testing.T) {
			agent, request, server := playEndpoint(t, state.StageImplement, modeltest.Script{
				Refusal: &modeltest.Refusal{Status: test.status, Header: map[string]string{"Retry-After": test.retryAfter}, Body: test.body},
			})
			refusal := take(t.Context(), agent, request).wantRefusal(t, test.passes, test.want)
			if n := len(server.Requests()); n != test.requests || refusal.ResetAt.IsZero() != (test.retryAfter == "") {
				t.Errorf("%d requests, reset at %v", n, refusal.ResetAt)
			}
		})
	}
}

func TestEndpointOverflowAndAbsence(t *testing.T) {
	agent, request, server := playEndpoint(t, state.StageImplement, modeltest.Script{Refusal: &modeltest.Refusal{Status: 400, Body: overflowBody}})
	take(t.Context(), agent, request).wantUnreadable(t, "context window")
	server.Close()
	take(t.Context(), agent, request).wantRefusal(t, passing, "cannot reach")
}

func TestEndpointTakesEachServersDialect(t *testing.T) {
	const call = `{"id":%q,"index":0,"function":{"name":"read_file","arguments":%s}}`
	answers := []string{
		`data: {"choices":[{"delta":{"content":"{\"root_cause\":\"a draft\"}"}}]}`, // breaks off
		": a comment\r\n" + `data:{"error":null,"choices":[{"delta":{"reasoning_content":"hmm","tool_calls":[` +
			fmt.Sprintf(call, "a", `"{\"path\":\"one\"}"`) + "," + fmt.Sprintf(call, "b", `{"path":"two"}`) + `]},"finish_reason":"tool_calls"}]}`,
		`{"choices":[{"message":{"content":"Done: {}"}}],"usage":{"prompt_tokens":10,"prompt_cache_hit_tokens":4,"completion_tokens":2,"cost":0.5}}`,
	}
	var asked atomic.Int32
	agent, request := serveEndpoint(t, "", func(w http.ResponseWriter, r *http.Request) {
		n := asked.Add(1)
		if body, _ := io.ReadAll(r.Body); n < 3 {
			w.Header().Set("Content-Type", "text/event-stream")
		} else if !strings.Contains(string(body), `"reasoning_content":"hmm"`) {
			t.Error("the reasoning was not sent back")
		}
		_, _ = io.WriteString(w, answers[n-1])
	})
	got := take(t.Context(), agent, request)
	got.wantReply(t, `{"implement":{}}`)
	got.wantSteps(t, "read one", "failed", "read two", "failed")
	if usage := asJSON(got.Usage); usage != `{"input_tokens":6,"cache_read_tokens":4,"output_tokens":2,"cost_usd":0.5}` {
		t.Errorf("usage = %s", usage)
	}
}
