package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
)

// acpSession is the client's side of one turn.
type acpSession struct {
	*transcript
	connection *acp.Connection
	// The connection writes to requests, which the program reads as stdin. What the program answers goes into answers.
	stdin             *io.PipeReader
	requests, answers *io.PipeWriter
	id                atomic.Pointer[acp.SessionId]
	cancelled         atomic.Bool

	// The transcript's lock guards these. refused is set once the agent has answered with an error, and over once the turn has ended.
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
	method := message.Get("method").Str
	switch {
	case method == acp.ClientMethodSessionUpdate:
		s.update(message.Get("params.update"))
	case message.Get("id").Exists():
		if method == "" && message.Get("error").IsObject() {
			s.refused = true
		}
		_, _ = io.WriteString(s.answers, message.Raw+"\n")
	}
}

// exchange opens a session and sends the prompt. It returns when the agent has ended its turn.
func (s *acpSession) exchange(model, prompt string) error {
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
		err = s.setModel(ctx, session, model)
	}
	if err != nil {
		return err
	}
	s.locked(s.stopTimer)
	s.id.Store(&session.SessionId)
	if s.cancelled.Load() {
		return nil
	}
	response, err := acp.SendRequest[acp.PromptResponse](s.connection, ctx, acp.AgentMethodSessionPrompt,
		acp.PromptRequest{SessionId: session.SessionId, Prompt: []acp.ContentBlock{acp.TextBlock(prompt)}})
	if err == nil {
		s.locked(func() { s.finished(response) })
	}
	return err
}

// setModel sets the model as an option, or else by the method that came before options.
func (s *acpSession) setModel(ctx context.Context, session acp.NewSessionResponse, model string) error {
	for _, option := range session.ConfigOptions {
		choice := option.Select
		if choice == nil || choice.Category == nil {
			continue
		}
		if *choice.Category == acp.SessionConfigOptionCategoryModel {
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

// recordFailure records why the exchange failed, if it did, and returns an error if it never got as far as a prompt.
func (s *acpSession) recordFailure(err error, exit proc.Exit) error {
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
		return s.cli.cannotStart(strings.TrimSuffix("it opened no ACP session: "+s.stderrError, ": "))
	default:
		s.retrying, s.failure = nil, fmt.Sprintf("it ended in the middle of the turn, with status %d", exit.Code)
	}
	return nil
}
