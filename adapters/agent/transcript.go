package agent

import (
	"cmp"
	"context"
	"io"
	"strings"
	"sync"
	"time"

	"loopgate/adapters/agent/reply"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/state"
)

// exitGrace is how long an agent that has given its result may take to exit.
var exitGrace = 5 * time.Second

// transcript is the state of a turn. A reader records the agent's events in it, and it then decides the response.
type transcript struct {
	cli     *cli
	request Request
	emit    func(state.Output)
	// stop ends the agent's program early.
	stop    func()
	stopped context.Context

	// mu guards the rest while the program runs, since its two streams and the timer all write here.
	mu    sync.Mutex
	timer *time.Timer
	usage state.Usage
	// answer is the text that holds the reply, and midLine is set when the prose so far does not end with a newline.
	answer  strings.Builder
	midLine bool
	// failure is the CLI's reason for a turn that failed through no fault of the service.
	failure string
	// refusal is set once the service's refusal is certain.
	refusal error
	// retrying is the refusal to report if the turn ends while the CLI is still trying a request again.
	retrying error
	// resetAt is when a limit lifts, if an event gave that apart from its message.
	resetAt time.Time
	// answered is set once the model has sent anything.
	answered bool
	// overflows counts the times that the context window has overflowed since the last tool call.
	overflows int
	// concluded is set when the agent has given its result and done nothing since.
	concluded bool
	// began is set by the first event.
	began bool
	// stderrError is the first line on stderr that mentions an error, or else the last line.
	stderrError string
}

func newTranscript(c *cli, request Request) *transcript {
	t := &transcript{cli: c, request: request, emit: request.emitter()}
	t.stopped, t.stop = context.WithCancel(context.Background())
	return t
}

func (t *transcript) locked(do func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	do()
}

// flusher is a writer that may hold something back.
type flusher interface {
	io.Writer
	flush()
}

func (t *transcript) stdout(event func(gjson.Result)) flusher {
	if t.cli.printsProse {
		return &textWriter{emit: t.emit}
	}
	return &lineWriter{each: func(line string) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if line[0] != '{' {
			t.sayLine(line)
			return
		}
		t.began = true
		event(gjson.Parse(line))
	}}
}

func (t *transcript) readStderr(line string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !strings.Contains(strings.ToLower(t.stderrError), "error") {
		t.stderrError = line
	}
	if t.cli.stderr != nil {
		t.cli.stderr(t, line)
	} else {
		t.warn(line)
	}
}

// setTimer calls fire, with the lock held, after the delay. It replaces any earlier timer.
func (t *transcript) setTimer(delay time.Duration, fire func()) {
	t.stopTimer()
	var timer *time.Timer
	timer = time.AfterFunc(delay, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.timer == timer {
			fire()
		}
	})
	t.timer = timer
}

func (t *transcript) stopTimer() {
	if t.timer != nil {
		t.timer.Stop()
		t.timer = nil
	}
}

// conclude notes that the agent has given its result, which counts even if it then has to be stopped.
func (t *transcript) conclude() {
	t.concluded = true
	t.setTimer(exitGrace, t.stop)
}

// progress notes that the model is answering.
func (t *transcript) progress() {
	t.retrying = nil
	t.answered, t.concluded = true, false
	t.stopTimer()
}

// response decides the outcome of the turn, given what running it returned.
func (t *transcript) response(exit proc.Exit, err error) (Response, error) {
	t.endLine()
	response := Response{Usage: t.usage, Unreadable: t.request.badExit(exit)}
	switch {
	case err != nil, t.refusal != nil:
		return Response{Usage: t.usage}, cmp.Or(err, t.refusal)
	case response.Unreadable != "" && t.retrying != nil:
		return Response{Usage: t.usage}, t.retrying
	case exit.Code != 0 && !exit.TimedOut && !t.began:
		return Response{}, t.cli.cannotStart(cmp.Or(t.stderrError, response.Unreadable))
	case t.failure != "" && !exit.TimedOut:
		response.Unreadable = oneLine(t.cli.title + " failed: " + t.failure)
	case response.Unreadable == "":
		response.readReply(t.request.Stage, reply.LastObject(t.answer.String()))
	}
	return response, nil
}

func (c *cli) cannotStart(reason string) error {
	hint := "check that " + c.title + " works by itself"
	if c.install != "" {
		hint += "; `" + c.install + "` updates it"
	}
	return state.Hinted(hint, "%s could not start: %s", c.title, oneLine(reason))
}
