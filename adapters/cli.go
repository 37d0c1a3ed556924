package adapters

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/state"
)

// cli describes a built-in agent: a program that prints one JSON event a line.
// Adding one takes such a value in a file of its own, and an entry in builtins.
type cli struct {
	// name is also the program's.
	name, title string
	// install is a command, and login says how to sign in.
	install, login string
	// launch returns the arguments, extra environment and input for a turn.
	launch func(request Request, model string) (proc.Spec, error)
	// reader returns the function that folds each of one turn's events into the transcript.
	reader func(t *transcript) func(event gjson.Result)
}

// cliAgent is a cli as it is installed and configured.
type cliAgent struct {
	*cli
	path, model string
}

func (a cliAgent) where() string { return a.path }

func (a cliAgent) Turn(ctx context.Context, request Request) (Response, error) {
	spec, err := a.launch(request, a.model)
	if err != nil {
		return Response{}, state.Hinted("check that the disk has room and is writable", "agent %s could not start: %w", request.Agent, err)
	}
	running, abort := context.WithCancel(ctx)
	defer abort()
	t := &transcript{cli: a.cli, dir: request.Dir, emit: request.emitter(), abort: abort}
	stdout, stderr := t.writers()
	spec.Argv, spec.Stdout, spec.Stderr = append([]string{a.path}, spec.Argv...), stdout, stderr
	spec.Stop = syscall.SIGINT // on which a CLI ends its commands, and Claude reports the cost so far
	exit, err := request.run(running, spec)
	stdout.flush()
	stderr.flush()
	if err != nil && (ctx.Err() != nil || t.refusal == nil) {
		return Response{Usage: t.usage}, err
	}
	return t.response(request, exit)
}

// transcript is what a CLI's events have come to so far.
type transcript struct {
	cli   *cli
	dir   string
	emit  func(state.Output)
	abort func()

	usage state.Usage
	// answer is the text that holds the reply.
	answer string
	// failure is the CLI's reason for a turn that failed through no fault of the service.
	failure string
	// refusal is set once the service's refusal is certain, and retrying while the CLI still tries.
	refusal, retrying error
	// resetAt is when a limit lifts, if an event gave that apart from its message.
	resetAt time.Time
	// began is set by the first event, and complaint by the first line on stderr that speaks of an error, or else the last.
	began     bool
	complaint string
}

func (t *transcript) writers() (stdout, stderr *lineWriter) {
	read := t.cli.reader(t)
	stdout = &lineWriter{each: func(line string) {
		if line[0] != '{' {
			t.say(line + "\n")
			return
		}
		t.began = true
		read(gjson.Parse(line))
	}}
	return stdout, &lineWriter{each: t.complain}
}

func (t *transcript) complain(line string) {
	if !strings.Contains(strings.ToLower(t.complaint), "error") {
		t.complaint = line
	}
	t.warn(line)
}

func (t *transcript) response(request Request, exit proc.Exit) (Response, error) {
	response := Response{Usage: t.usage, Unreadable: request.badExit(exit)}
	switch {
	case t.refusal != nil:
		return Response{Usage: t.usage}, t.refusal
	case response.Unreadable != "" && t.retrying != nil:
		return Response{Usage: t.usage}, t.retrying
	case exit.Code != 0 && !exit.TimedOut && !t.began:
		return Response{}, state.Hinted("check that `"+t.cli.name+"` works by itself; `"+t.cli.install+"` updates it",
			"%s could not start: %s", t.cli.title, oneLine(cmp.Or(t.complaint, response.Unreadable)))
	case t.failure != "" && !exit.TimedOut:
		response.Unreadable = oneLine(t.cli.title + " failed: " + t.failure)
	case response.Unreadable == "":
		response.Reply, response.Unreadable = readReply(request.Stage, lastObject(t.answer))
	}
	return response, nil
}

func (t *transcript) say(text string) {
	if text != "" {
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

func (t *transcript) warn(text string) { t.emit(state.Output{Kind: state.OutputError, Text: text}) }

// relative shows a path in the workspace from its root.
func (t *transcript) relative(path string) string {
	return strings.TrimPrefix(path, t.dir+string(filepath.Separator))
}

func (t *transcript) call(id, tool, subject string) {
	t.emit(state.Output{Kind: state.OutputTool, ID: id, Tool: tool, Text: subject})
}

func (t *transcript) result(id, text string, failed bool) {
	t.emit(state.Output{Kind: state.OutputResult, ID: id, Text: text, Failed: failed})
}

// tokens reads the four counts from an object, by the CLI's names for them.
func tokens(object gjson.Result, input, cacheRead, cacheWrite, output string) state.Usage {
	if !object.IsObject() {
		return state.Usage{}
	}
	count := func(name string) int { return int(object.Get(name).Int()) }
	return state.Usage{Input: count(input), CacheRead: count(cacheRead), CacheWrite: count(cacheWrite), Output: count(output)}
}
