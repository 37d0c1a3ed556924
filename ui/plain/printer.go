// Package plain writes a run for a pipe or a log: readable lines, or the JSON stream.
package plain

import (
	"bufio"
	"io"
	"strings"
	"sync"
	"time"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/text"
)

// flushDelay lets a flood of agent output leave in large writes.
const flushDelay = 50 * time.Millisecond

// Printer follows a run.
type Printer struct {
	mu  sync.Mutex
	out *bufio.Writer
	run state.Run
	// skip counts the entries that an earlier process has shown.
	skip int
	json bool
	// midLine is set while an agent's line is open.
	midLine bool
	flush   *time.Timer
	onError func()
}

// New returns a printer that passes over the first skip entries, and calls onError if out fails.
func New(out io.Writer, json bool, skip int, onError func()) *Printer {
	return &Printer{out: bufio.NewWriterSize(out, 64<<10), json: json, skip: skip, onError: onError}
}

// Watcher returns what the runner calls. Agent text is no part of the JSON stream.
func (p *Printer) Watcher() state.Watcher {
	if p.json {
		return state.Watcher{Event: p.event}
	}
	return state.Watcher{Event: p.event, Output: p.output}
}

func (p *Printer) event(entry state.Entry) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.run.Apply(entry)
	if p.skip--; p.skip >= 0 {
		return
	}
	p.endLine()
	p.print(entry)
	// A resumed run shows again the decision that it waits at.
	if _, opened := entry.Event.(*state.Opened); opened && p.run.Focus().Waiting != nil {
		p.print(state.Entry{At: entry.At, Event: &p.run.Focus().Waiting.Asked})
	}
	p.flushNow()
}

func (p *Printer) print(entry state.Entry) {
	if p.json {
		_ = JSON(p.out, entry) // the flush reports it
		return
	}
	for _, line := range describe(&p.run, entry.Event) {
		_, _ = p.out.WriteString(oneLine(line) + "\n")
	}
}

// oneLine keeps a line's indentation, and lets no outside text start a line of its own.
func oneLine(line string) string { return strings.ReplaceAll(text.Clean(line), "\n", " ") }

// JSON writes an entry as one line. A result has no time, so that it equals acceptance.json.
func JSON(out io.Writer, entry state.Entry) error {
	if _, isResult := entry.Event.(*state.Result); isResult {
		entry.At = time.Time{}
	}
	line, err := entry.MarshalJSON()
	if err == nil {
		_, err = out.Write(append(line, '\n'))
	}
	return err
}

const agentPrefix = "    | "

func (p *Printer) output(_ int, item state.Output) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch item.Kind {
	case state.OutputText:
		for line := range strings.Lines(text.Clean(item.Text)) {
			if !p.midLine {
				_, _ = p.out.WriteString(agentPrefix)
			}
			_, _ = p.out.WriteString(line)
			p.midLine = !strings.HasSuffix(line, "\n")
		}
	case state.OutputTool:
		p.agentLine("> " + item.Tool + " " + item.Text)
	case state.OutputResult:
		if item.Failed {
			p.agentLine("  failed: " + item.Text)
		}
	case state.OutputError:
		p.agentLine("! " + item.Text)
	}
	if p.flush == nil {
		p.flush = time.AfterFunc(flushDelay, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.flush = nil
			p.flushNow()
		})
	}
}

func (p *Printer) agentLine(line string) {
	p.endLine()
	_, _ = p.out.WriteString(agentPrefix + words.Truncate(text.Line(text.Head(line, 1000)), 160) + "\n")
}

func (p *Printer) endLine() {
	if p.midLine {
		p.midLine, _ = false, p.out.WriteByte('\n')
	}
}

func (p *Printer) flushNow() {
	if p.out.Flush() != nil {
		p.onError()
	}
}
