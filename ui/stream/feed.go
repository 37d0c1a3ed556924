// Package stream is the running account of a run: what agents say and do, and what loopgate makes of it.
package stream

import (
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/ui/detail"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
)

const (
	// maxResult is how much of a tool's result the live feed keeps.
	maxResult = 4000
	// Kept is how many entries the live feed keeps at least. It holds twice as many at most.
	Kept = 2500
)

// Feed is a scroll.Source that grows.
type Feed struct {
	// Whole keeps tool results at full length, as a log read from disk does.
	Whole   bool
	entries []*entry
	// open is the line of prose that has not ended yet.
	open *entry
	// fenced is set inside a Markdown code block.
	fenced bool
	// log is the log of the turn under way, or nil.
	log *detail.Log
}

// Add appends a ready item.
func (f *Feed) Add(item scroll.Item) { f.push(&entry{item: &item}) }

func (f *Feed) push(e *entry) {
	e.log = f.log
	f.entries = append(f.entries, e)
	f.open = nil
}

// Output appends a piece of an agent's stream.
func (f *Feed) Output(item state.Output) {
	switch item.Kind {
	case state.OutputTool:
		item.Text = f.bounded(item.Text)
		f.push(&entry{call: &item})
	case state.OutputResult:
		item.Text = f.bounded(item.Text)
		f.addResult(&item)
	case state.OutputError:
		f.Add(scroll.Item{Lead: paint.Bad("! "), Text: paint.Bad(strings.TrimSpace(item.Text))})
	default:
		f.addProse(item.Text)
	}
}

// bounded cuts a tool's subject or result to what the live feed keeps.
func (f *Feed) bounded(s string) string {
	if f.Whole || len(s) <= maxResult {
		return s
	}
	return text.Head(s, maxResult) + "\n… the turn's log has the rest"
}

// addResult gives a result to its call, or an entry of its own if that is not among the recent ones.
func (f *Feed) addResult(result *state.Output) {
	const searched = 200
	for _, e := range slices.Backward(f.entries[max(len(f.entries)-searched, 0):]) {
		waits := e.call != nil && e.result == nil
		if waits && e.call.ID == result.ID {
			e.result = result
			e.rows = nil
			return
		}
	}
	f.push(&entry{call: &state.Output{Tool: "result"}, result: result})
}

// Skipped marks a place where output came faster than it could be kept.
func (f *Feed) Skipped() { f.Add(logNotice("some output is only in the turn's log", f.log)) }

func logNotice(notice string, log *detail.Log) scroll.Item {
	item := scroll.Item{Lead: paint.Accent("⋯ "), Text: paint.Muted(notice), Clip: true}
	if log != nil {
		item.Tail, item.Target = paint.Muted("log ▸"), *log
	}
	return item
}

// Trim puts a notice in the place of the oldest entries once there are too many. It returns how far the others moved up.
func (f *Feed) Trim() int {
	if len(f.entries) <= 2*Kept {
		return 0
	}
	dropped := len(f.entries) - Kept
	notice := logNotice("earlier output is on disk: each stage lists its turns", f.entries[dropped].log)
	f.entries = append([]*entry{{item: &notice}}, f.entries[dropped:]...)
	return dropped - 1
}

// Len implements scroll.Source.
func (f *Feed) Len() int { return len(f.entries) }

// Rows implements scroll.Source.
func (f *Feed) Rows(item, width int) []paint.Line {
	e := f.entries[item]
	if e.rows == nil || e.width != width {
		it := e.asItem()
		if e.folds() {
			it.Lead = paint.Cat(scroll.FoldMark(e.unfolded), paint.Space(1), it.Lead)
		}
		e.rows, e.width = it.Rows(width, e.unfolded), width
	}
	return e.rows
}

// Text implements scroll.Source.
func (f *Feed) Text(item int) string {
	e := f.entries[item]
	switch {
	case e.item != nil:
		return e.item.String()
	case e.result != nil:
		return e.call.Tool + " " + e.call.Text + "\n" + e.result.Text
	case e.call != nil:
		return e.call.Tool + " " + e.call.Text
	default:
		return e.prose
	}
}

// Unfold shows all of an entry.
func (f *Feed) Unfold(item int) {
	if !f.entries[item].unfolded {
		f.Toggle(item)
	}
}

// Toggle folds or unfolds an entry, and reports whether it can be.
func (f *Feed) Toggle(item int) bool {
	e := f.entries[item]
	if e.folds() {
		e.unfolded = !e.unfolded
		e.rows = nil
	}
	return e.folds()
}

// Target returns what an entry opens: its own target, or else the log of its turn.
func (f *Feed) Target(item int) any {
	e := f.entries[item]
	switch {
	case e.item != nil:
		return e.item.Target
	case e.log != nil && !e.folds():
		return *e.log
	default:
		return nil
	}
}
