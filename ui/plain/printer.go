// Package plain writes a run for a pipe or a log: readable lines, or the JSON stream.
package plain

import (
	"bufio"
	"io"
	"strings"
	"sync"
	"time"

	"loopgate/loop/view"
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
	if p.skip > 0 {
		p.skip--
		return
	}
	p.endLine()
	p.print(entry)
	if _, opened := entry.Event.(*state.Opened); opened {
		p.repeatDecisions(entry.At)
	}
	p.flushNow()
}

// repeatDecisions shows again the decisions that a resumed run waits at.
func (p *Printer) repeatDecisions(at time.Time) {
	for _, lane := range p.run.OpenLanes() {
		if lane.Waiting != nil {
			p.print(state.Entry{At: at, Event: &lane.Waiting.Asked})
		}
	}
}

func (p *Printer) print(entry state.Entry) {
	if p.json {
		_ = JSON(p.out, entry) // the flush reports it
		return
	}
	writeLines(p.out, linesOf(view.Describe(&p.run, entry, view.Plain)))
}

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

// output writes a piece of an agent's stream. The flush reports any error in writing.
func (p *Printer) output(_ int, item state.Output) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch item.Kind {
	case state.OutputText:
		p.agentProse(item.Text)
	case state.OutputTool:
		p.agentLine("> " + item.Tool + " " + item.Text)
	case state.OutputResult:
		if item.Failed {
			p.agentLine("  failed: " + item.Text)
		}
	case state.OutputError:
		p.agentLine("! " + item.Text)
	}
	p.flushSoon()
}

// agentProse writes a piece of prose, which may start or end in the middle of a line.
func (p *Printer) agentProse(piece string) {
	for line := range strings.Lines(text.Clean(piece)) {
		if !p.midLine {
			_, _ = p.out.WriteString(agentPrefix)
		}
		_, _ = p.out.WriteString(line)
		p.midLine = !strings.HasSuffix(line, "\n")
	}
}

// agentLine writes the start of a text as one whole line.
func (p *Printer) agentLine(line string) {
	const bytesRead, length = 1000, 160
	p.endLine()
	line = words.Truncate(text.Line(text.Head(line, bytesRead)), length)
	_, _ = p.out.WriteString(agentPrefix + line + "\n")
}

func (p *Printer) endLine() {
	if p.midLine {
		_ = p.out.WriteByte('\n')
		p.midLine = false
	}
}

func (p *Printer) flushSoon() {
	if p.flush != nil {
		return
	}
	p.flush = time.AfterFunc(flushDelay, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.flush = nil
		p.flushNow()
	})
}

func (p *Printer) flushNow() {
	if p.out.Flush() != nil {
		p.onError()
	}
}
