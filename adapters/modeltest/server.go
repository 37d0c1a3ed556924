// Package modeltest is a scripted model on loopback, for testing against the real agent CLIs.
// It speaks the protocols of Claude Code and of Codex.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"loopgate/adapters/testenv"
	"loopgate/state"
)

// Every answer is billed alike. InputTokens leaves out the CachedTokens.
const (
	InputTokens  = 700
	CachedTokens = 300
	OutputTokens = 40
)

// Request is one call that a CLI makes to the model. A turn takes one for each step, and one for the reply.
type Request struct {
	// Stage is told from the reply schema.
	Stage state.Stage
	// Results holds what the turn's tool calls have returned so far.
	Results []string
	// Body is the whole request.
	Body string
}

// Script is what the model does in one turn.
type Script struct {
	// Say comes before the first step.
	Say   string
	Steps []Step
	// Reply is a JSON object, or else prose that the model ends with.
	Reply string
	// Refusal, if set, takes the place of the reply.
	Refusal *Refusal
}

// Step is one tool call: it runs a command, or else creates a file.
type Step struct {
	Run           string
	File, Content string
}

// Refusal is an HTTP error.
type Refusal struct {
	Status int
	Header map[string]string
	Body   string
}

// Server plays the scripts.
type Server struct {
	*httptest.Server
	script func(Request) Script

	mu       sync.Mutex
	requests []Request
}

// Start serves until the test ends. The function is asked at each request for the whole turn's script.
func Start(t testing.TB, script func(Request) Script) *Server {
	s := &Server{script: script}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", s.handler(claudeProtocol{}))
	mux.Handle("POST /v1/responses", s.handler(codexProtocol{}))
	s.Server = httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}

// Env returns a cleared environment with the named agent CLI and the tools, in which the CLI calls only this server.
func (s *Server) Env(t testing.TB, agent string, tools ...string) testenv.Env {
	t.Helper()
	env := testenv.New(t, append([]string{agent, "node"}, tools...)...)
	env.Vars = append(env.Vars, "ANTHROPIC_BASE_URL="+s.URL, "ANTHROPIC_API_KEY=dummy", "SCRIPTED_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1")
	// Both CLIs run commands in a login shell, whose system profile resets PATH.
	testenv.Write(t, env.Home, map[string]string{
		".codex/config.toml": fmt.Sprintf(codexConfig, s.URL),
		".profile":           "PATH='" + env.Bin + "'\n",
	})
	return env
}

// Requests returns the requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// protocol is one vendor's wire format.
type protocol interface {
	// read returns the reply schema and the tools' results.
	read(body gjson.Result) (schema gjson.Result, results []string)
	write(events eventWriter, next answer)
}

// answer is the model's next move: Say, then the step or else the reply.
type answer struct {
	id, say, reply string
	step           *Step
}

func (s *Server) handler(wire protocol) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		schema, results := wire.read(gjson.ParseBytes(body))
		request := Request{Stage: stageOf(schema), Results: results, Body: string(body)}
		s.mu.Lock()
		s.requests = append(s.requests, request)
		next := answer{id: fmt.Sprint(len(s.requests))}
		s.mu.Unlock()

		script, done := s.script(request), len(results)
		if done == 0 {
			next.say = script.Say
		}
		switch {
		case done < len(script.Steps):
			next.step = &script.Steps[done]
		case script.Refusal != nil:
			script.Refusal.send(w)
			return
		default:
			next.reply = script.Reply
		}
		w.Header().Set("Content-Type", "text/event-stream")
		wire.write(eventWriter{w}, next)
	}
}

func (r *Refusal) send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	for name, value := range r.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(r.Status)
	_, _ = io.WriteString(w, r.Body)
}

// stageOf looks for a field that only one stage's reply has.
func stageOf(schema gjson.Result) state.Stage {
	for i, field := range []string{"slices", "contradictions", "command", "root_cause", "approved"} {
		if schema.Get("properties." + field).Exists() {
			return state.Stages[i]
		}
	}
	return ""
}

type eventWriter struct{ io.Writer }

// send writes a server-sent event. The format gives its JSON fields after the type, each with a leading comma.
func (w eventWriter) send(kind, format string, args ...any) {
	_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fmt.Sprintf(format, args...))
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
