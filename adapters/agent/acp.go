package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/state"
)

// acpGrace is how long an agent gets to act on session/cancel, and to exit once its input is closed.
const acpGrace = time.Second

// acpAgent is a program that speaks the Agent Client Protocol.
type acpAgent struct {
	cli
	argv  []string
	model string
}

func findACP(name string, settings state.AgentConfig, checkout string) (located, error) {
	argv, err := resolve(name, "acp", settings.ACP, checkout)
	agent := acpAgent{cli: cli{title: "agent " + name, login: "run its program by itself and sign in"}, argv: argv, model: settings.Model}
	// A built-in keeps its guards, since it may not ask before it writes. Its name is the program's, or a launcher's argument.
	words := slices.DeleteFunc(slices.Clone(settings.ACP), func(word string) bool { return strings.HasPrefix(word, "-") })
	for _, c := range builtins {
		named := func(word string) bool { return strings.HasPrefix(filepath.Base(word), c.name) }
		if c.stderr != nil && slices.ContainsFunc(words[:min(2, len(words))], named) {
			agent.cli = *c
		}
		if c.ownSandbox && slices.ContainsFunc(words[:min(2, len(words))], named) {
			agent.ownSandbox = true
		}
	}
	return agent, err
}

func (a acpAgent) where() string { return a.argv[0] }

func (a acpAgent) Turn(ctx context.Context, request Request) (Response, error) {
	if err := ctx.Err(); err != nil {
		return Response{}, err
	}
	turn, cancel := request.bounded(ctx)
	defer cancel()
	t := newTranscript(&a.cli, request)
	t.request.Timeout = 0 // the program is asked to cancel before it is signalled
	s := newACPSession(t)
	defer context.AfterFunc(turn, s.cancel)()

	t.locked(func() { t.arm(longestWait, t.stop) }) // for a program that waits for something other than ACP
	talked := make(chan error, 1)
	go func() {
		err := s.talk(a.model, a.prompt(request))
		s.hangUp()
		talked <- err
	}()
	exit, err := t.run(context.WithoutCancel(ctx), proc.Spec{Argv: a.argv, Stdin: s.stdin}, s.read)
	s.disconnect()
	talkErr := <-talked

	t.mu.Lock()
	defer t.mu.Unlock()
	t.request.Timeout, s.over = request.Timeout, true
	switch {
	case err != nil, ctx.Err() != nil:
		return t.response(exit, errors.Join(err, ctx.Err()))
	case turn.Err() != nil:
		return t.response(proc.Exit{TimedOut: true}, nil)
	}
	return t.response(proc.Exit{}, s.judge(talkErr, exit))
}

// acpSession is the client's side of one turn.
type acpSession struct {
	*transcript
	connection *acp.Connection
	// The connection writes to requests, which the program reads as stdin. What the program answers goes into answers.
	stdin             *io.PipeReader
	requests, answers *io.PipeWriter
	id                atomic.Pointer[acp.SessionId]
	cancelled         atomic.Bool

	// The transcript's lock guards these. refused is set when the agent's last answer was an error.
	calls         map[string]*acpCall
	refused, over bool
}

func newACPSession(t *transcript) *acpSession {
	s := &acpSession{transcript: t, calls: map[string]*acpCall{}}
	var incoming *io.PipeReader
	s.stdin, s.requests = io.Pipe()
	incoming, s.answers = io.Pipe()
	s.connection = acp.NewConnection(s.serve, s.requests, incoming)
	s.connection.SetLogger(slog.New(slog.DiscardHandler))
	go func() {
		<-s.connection.Done()
		_ = incoming.Close()
	}()
	return s
}

// read takes notifications as they come, because the library hangs up on an agent that fills its queue of them.
func (s *acpSession) read(message gjson.Result) {
	switch method := message.Get("method").Str; {
	case method == acp.ClientMethodSessionUpdate:
		s.update(message.Get("params.update"))
	case message.Get("id").Exists():
		s.refused = s.refused || method == "" && message.Get("error").IsObject()
		_, _ = io.WriteString(s.answers, message.Raw+"\n")
	}
}

func (s *acpSession) talk(model, prompt string) error {
	ctx := context.Background() // every request ends with the program
	hello, err := acp.SendRequest[acp.InitializeResponse](s.connection, ctx, acp.AgentMethodInitialize,
		acp.InitializeRequest{ProtocolVersion: acp.ProtocolVersionNumber})
	if err != nil {
		return err
	}
	if hello.ProtocolVersion != acp.ProtocolVersionNumber {
		return fmt.Errorf("it speaks version %d of the protocol, not %d", hello.ProtocolVersion, acp.ProtocolVersionNumber)
	}
	session, err := acp.SendRequest[acp.NewSessionResponse](s.connection, ctx, acp.AgentMethodSessionNew,
		acp.NewSessionRequest{Cwd: s.request.Dir, McpServers: []acp.McpServer{}})
	if err == nil && model != "" {
		err = s.choose(ctx, session, model)
	}
	if err != nil {
		return err
	}
	s.locked(s.disarm)
	if s.id.Store(&session.SessionId); s.cancelled.Load() {
		return nil
	}
	response, err := acp.SendRequest[acp.PromptResponse](s.connection, ctx, acp.AgentMethodSessionPrompt,
		acp.PromptRequest{SessionId: session.SessionId, Prompt: []acp.ContentBlock{acp.TextBlock(prompt)}})
	if err == nil {
		s.locked(func() { s.finished(response) })
	}
	return err
}

// choose sets the model as an option, or else by the method that came before options.
func (s *acpSession) choose(ctx context.Context, session acp.NewSessionResponse, model string) error {
	for _, option := range session.ConfigOptions {
		if choice := option.Select; choice != nil && choice.Category != nil && *choice.Category == acp.SessionConfigOptionCategoryModel {
			return s.connection.SendRequestNoResult(ctx, acp.AgentMethodSessionSetConfigOption,
				acp.SetSessionConfigOptionValueId{SessionId: session.SessionId, ConfigId: choice.Id, Value: acp.SessionConfigValueId(model)})
		}
	}
	return s.connection.SendRequestNoResult(ctx, "session/set_model", map[string]string{"sessionId": string(session.SessionId), "modelId": model})
}

// cancel has the agent end its running command, which a signal does not always do.
func (s *acpSession) cancel() {
	s.cancelled.Store(true)
	time.AfterFunc(acpGrace, s.stop)
	if id := s.id.Load(); id != nil {
		_ = s.connection.SendNotification(context.Background(), acp.AgentMethodSessionCancel, acp.CancelNotification{SessionId: *id})
	}
}

func (s *acpSession) hangUp() {
	_ = s.requests.Close()
	time.AfterFunc(acpGrace, s.stop)
}

// disconnect fails whatever still waits for a program that is gone.
func (s *acpSession) disconnect() {
	_ = s.answers.Close()
	_ = s.stdin.Close()
}

// judge records why the talk failed, if it did, and returns an error if it never got as far as a prompt.
func (s *acpSession) judge(err error, exit proc.Exit) error {
	const authRequired = -32000
	answer, _ := errors.AsType[*acp.RequestError](err)
	switch {
	case err == nil, s.refusal != nil, s.failure != "":
	case s.refused && answer != nil:
		s.retrying = nil
		message := withCode(answer.Message, gjson.Parse(answer.Message)) + " " + gjson.GetBytes(answer.Data, "details").Str
		if answer.Code == authRequired && causeOf(0, message) == causeOther {
			s.refuse(causeLogin, message)
		}
		s.serviceFailed(max(0, answer.Code), message)
	case s.id.Load() == nil && answer == nil && s.began:
		return s.cli.cannotStart(err.Error())
	case s.id.Load() == nil:
		return s.cli.cannotStart(strings.TrimSuffix("it opened no ACP session: "+s.complaint, ": "))
	default:
		s.retrying, s.failure = nil, fmt.Sprintf("it ended in the middle of the turn, with status %d", exit.Code)
	}
	return nil
}
