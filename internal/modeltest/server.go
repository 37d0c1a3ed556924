// Package modeltest is a scripted model on loopback, for testing against the real agent CLIs.
// It speaks the protocols of Claude Code, Codex, Gemini CLI, OpenCode and loopgate's own agent.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"loopgate/internal/testenv"
	"loopgate/state"
)

// Every answer is billed alike. InputTokens leaves out the CachedTokens.
const (
	InputTokens  = 700
	CachedTokens = 300
	OutputTokens = 40
	// thinkingTokens are among the OutputTokens, where a protocol tells them apart.
	thinkingTokens = 15
)

// Request is one call that a CLI makes to the model. A turn takes one for each step, and one for the reply.
type Request struct {
	// Stage is told from the reply schema, or else from the prompt's example of a reply.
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
	// Tool, if set, is called by the agent's own name for it, with these JSON arguments. Claude Code and Codex take none.
	Tool, Arguments string
}

// writing returns the arguments of a tool that creates the step's file.
func (s Step) writing(pathName string) string {
	return fmt.Sprintf(`{%q:%s,"content":%s}`, pathName, quote(s.File), quote(s.Content))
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
	mux.Handle("POST /v1beta/models/{call}", s.handler(geminiProtocol{}))
	mux.Handle("POST /v1/chat/completions", s.handler(chatProtocol{}))
	s.Server = httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}

// Env returns a cleared environment with the named agent CLI and the tools, in which the CLI calls only this server.
func (s *Server) Env(t testing.TB, agent string, tools ...string) testenv.Env {
	t.Helper()
	env := testenv.New(t, append([]string{agent, "node"}, tools...)...)
	env.Vars = append(env.Vars, "ANTHROPIC_BASE_URL="+s.URL, "ANTHROPIC_API_KEY=dummy", "SCRIPTED_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
		"GOOGLE_GEMINI_BASE_URL="+s.URL, "GEMINI_API_KEY=dummy", "GEMINI_CLI_NO_RELAUNCH=true",
		"OPENCODE_CONFIG_CONTENT="+fmt.Sprintf(opencodeConfig, s.URL), "OPENCODE_DISABLE_MODELS_FETCH=1",
		"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true",
		// OpenCode now and then misses the end of a command, and waits out this limit.
		"OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS=45000")
	// Some CLIs run commands in a login shell, whose system profile resets PATH.
	testenv.Write(t, env.Home, map[string]string{
		".codex/config.toml":    fmt.Sprintf(codexConfig, s.URL),
		".gemini/settings.json": geminiSettings,
		".profile":              "PATH='" + env.Bin + "'\n",
	})
	return env
}

// Play changes the function that is asked for scripts.
func (s *Server) Play(script func(Request) Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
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
	request        gjson.Result
}

func (s *Server) handler(wire protocol) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		schema, results := wire.read(gjson.ParseBytes(body))
		request := Request{Stage: stageOf(schema, string(body)), Results: results, Body: string(body)}
		s.mu.Lock()
		s.requests = append(s.requests, request)
		next := answer{id: fmt.Sprint(len(s.requests)), request: gjson.ParseBytes(body)}
		play := s.script
		s.mu.Unlock()

		script, done := play(request), len(results)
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

// stageOf looks for a field that only one stage's reply has. A prompt ends with its example, so the last mention counts.
func stageOf(schema gjson.Result, body string) (stage state.Stage) {
	last := -1
	for i, field := range []string{"slices", "contradictions", "command", "root_cause", "approved"} {
		if schema.Get("properties." + field).Exists() {
			return state.Stages[i]
		}
		if at := strings.LastIndex(body, `\"`+field+`\": `); at > last {
			stage, last = state.Stages[i], at
		}
	}
	return stage
}

type eventWriter struct{ io.Writer }

// send writes a server-sent event. The format gives its JSON fields after the type, each with a leading comma.
func (w eventWriter) send(kind, format string, args ...any) {
	_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fmt.Sprintf(format, args...))
}

// data writes an event that has no name.
func (w eventWriter) data(format string, args ...any) {
	_, _ = fmt.Fprintf(w, "data: "+format+"\n\n", args...)
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
