package agent

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/state"
)

// lingerGrace is how long an agent that has given its result may take to exit.
var lingerGrace = 5 * time.Second

// transcript is what an agent's events have come to so far.
type transcript struct {
	cli     *cli
	request Request
	emit    func(state.Output)
	// stop ends the agent's program early.
	stop    func()
	stopped context.Context

	// mu guards the rest while the program runs, since its two streams and the alarm all write here.
	mu    sync.Mutex
	alarm *time.Timer
	usage state.Usage
	// answer is the text that holds the reply, and midLine is set when the prose so far ends no line.
	answer  strings.Builder
	midLine bool
	// failure is the CLI's reason for a turn that failed through no fault of the service.
	failure string
	// refusal is set once the service's refusal is certain, and retrying while the CLI still tries.
	refusal, retrying error
	// resetAt is when a limit lifts, if an event gave that apart from its message.
	resetAt time.Time
	// answered is set once the model has, and overflows counts those since the last tool call.
	answered  bool
	overflows int
	// concluded is set while the agent's last word is its result.
	concluded bool
	// began is set by the first event, and complaint by the first line on stderr that speaks of an error, or else the last.
	began     bool
	complaint string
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
	if event == nil {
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

func (t *transcript) complain(line string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !strings.Contains(strings.ToLower(t.complaint), "error") {
		t.complaint = line
	}
	if t.cli.stderr != nil {
		t.cli.stderr(t, line)
	} else {
		t.warn(line)
	}
}

// arm sets the one alarm, in place of any other.
func (t *transcript) arm(delay time.Duration, ring func()) {
	t.disarm()
	var alarm *time.Timer
	alarm = time.AfterFunc(delay, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.alarm == alarm {
			ring()
		}
	})
	t.alarm = alarm
}

func (t *transcript) disarm() {
	if t.alarm != nil {
		t.alarm.Stop()
		t.alarm = nil
	}
}

// conclude notes that the agent has given its result, which counts even if it then has to be stopped.
func (t *transcript) conclude() {
	t.concluded = true
	t.arm(lingerGrace, t.stop)
}

// progress notes that the model is answering.
func (t *transcript) progress() {
	t.retrying, t.answered, t.concluded = nil, true, false
	t.disarm()
}

// response judges the turn, given what running it returned.
func (t *transcript) response(exit proc.Exit, err error) (Response, error) {
	t.endLine()
	response := Response{Usage: t.usage, Unreadable: t.request.badExit(exit)}
	switch {
	case err != nil, t.refusal != nil:
		return Response{Usage: t.usage}, cmp.Or(err, t.refusal)
	case response.Unreadable != "" && t.retrying != nil:
		return Response{Usage: t.usage}, t.retrying
	case exit.Code != 0 && !exit.TimedOut && !t.began:
		return Response{}, t.cli.cannotStart(cmp.Or(t.complaint, response.Unreadable))
	case t.failure != "" && !exit.TimedOut:
		response.Unreadable = oneLine(t.cli.title + " failed: " + t.failure)
	case response.Unreadable == "":
		response.Reply, response.Unreadable = readReply(t.request.Stage, lastObject(t.answer.String()))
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

func (t *transcript) setAnswer(text string) {
	t.answer.Reset()
	t.answer.WriteString(text)
}

// answerPiece adds to the answer. It keeps one that begins as bare JSON off the screen, which shows replies in its own way.
func (t *transcript) answerPiece(piece string) {
	t.answer.WriteString(piece)
	if !strings.HasPrefix(t.answer.String(), "{") {
		t.say(piece)
	}
}

// sayUnlessReply is answerPiece for a whole message.
func (t *transcript) sayUnlessReply(text string) {
	if t.setAnswer(text); !strings.HasPrefix(text, "{") || !gjson.Valid(text) {
		t.sayLine(text)
	}
}

func (t *transcript) say(text string) {
	if text != "" {
		t.midLine = !strings.HasSuffix(text, "\n")
		t.emit(state.Output{Kind: state.OutputText, Text: text})
	}
}

// sayLine says a whole message.
func (t *transcript) sayLine(text string) {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	t.say(text)
}

func (t *transcript) endLine() {
	if t.midLine {
		t.say("\n")
	}
}

func (t *transcript) warn(text string) { t.emit(state.Output{Kind: state.OutputError, Text: text}) }

// relative shows a path in the workspace from its root.
func (t *transcript) relative(path string) string {
	return strings.TrimPrefix(path, t.request.Dir+string(filepath.Separator))
}

func (t *transcript) call(id, tool, subject string) {
	t.endLine()
	t.overflows = 0
	t.emit(state.Output{Kind: state.OutputTool, ID: id, Tool: tool, Text: subject})
}

// callWith is call for a tool whose subject is among its arguments, under one of the usual names.
func (t *transcript) callWith(id, tool string, arguments gjson.Result) {
	subject := arguments.Get("command").Str
	for _, key := range []string{"pattern", "globPattern", "search", "file_path", "filePath", "notebook_path", "path", "dir_path", "url", "query", "description"} {
		subject = cmp.Or(subject, t.relative(arguments.Get(key).Str))
	}
	t.call(id, tool, subject)
}

func (t *transcript) result(id, text string, failed bool) {
	t.emit(state.Output{Kind: state.OutputResult, ID: id, Text: text, Failed: failed})
}

// tokens reads the four counts from an object, by the CLI's names for them.
func tokens(object gjson.Result, input, cacheRead, cacheWrite, output string) state.Usage {
	if !object.IsObject() {
		return state.Usage{}
	}
	count := func(name string) int { return max(0, int(object.Get(name).Int())) }
	return state.Usage{Input: count(input), CacheRead: count(cacheRead), CacheWrite: count(cacheWrite), Output: count(output)}
}

// knownPrice is price for an agent that writes 0 when it does not know.
func knownPrice(value gjson.Result) *float64 {
	if value.Float() == 0 {
		return nil
	}
	return price(value)
}
