// Package stream is the running account of a run: what agents say and do, and what loopgate makes of it.
package stream

import (
	"encoding/json"
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/ui/detail"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
)

const (
	// maxPiece splits a long line, so that no entry is costly to lay out.
	maxPiece = 2000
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
	open   *entry
	fenced bool
	// log is that of the turn under way.
	log *detail.Log
}

// Add appends a ready item.
func (f *Feed) Add(item scroll.Item) { f.push(&entry{item: &item}) }

func (f *Feed) push(e *entry) {
	e.log, f.open, f.entries = f.log, nil, append(f.entries, e)
}

// Output appends a piece of an agent's stream.
func (f *Feed) Output(item state.Output) {
	switch item.Kind {
	case state.OutputTool:
		item.Text = f.bounded(item.Text)
		f.push(&entry{call: &item})
	case state.OutputResult:
		item.Text = f.bounded(item.Text)
		f.answer(&item)
	case state.OutputError:
		f.Add(scroll.Item{Lead: paint.Bad("! "), Text: paint.Bad(strings.TrimSpace(item.Text))})
	default:
		f.prose(item.Text)
	}
}

func (f *Feed) bounded(s string) string {
	if f.Whole || len(s) <= maxResult {
		return s
	}
	return text.Head(s, maxResult) + "\n… the turn's log has the rest"
}

func (f *Feed) answer(result *state.Output) {
	for _, e := range slices.Backward(f.entries[max(len(f.entries)-200, 0):]) {
		if e.call != nil && e.result == nil && e.call.ID == result.ID {
			e.result, e.rows = result, nil
			return
		}
	}
	f.push(&entry{call: &state.Output{Tool: "result"}, result: result})
}

func (f *Feed) prose(s string) {
	for line := range strings.Lines(s) {
		line, ends := strings.CutSuffix(line, "\n")
		if f.open == nil && ends && strings.TrimSpace(line) == "" && f.afterBlank() {
			continue
		}
		if f.open == nil {
			f.open = f.continued(line)
		}
		for first := true; first || line != ""; first = false {
			if f.open == nil || len(f.open.prose) >= maxPiece && !f.open.roomyReply() {
				e := &entry{fenced: f.fenced}
				f.push(e)
				f.open = e
			}
			piece := text.Head(line, maxPiece)
			// The copy lets a huge piece of output be collected.
			f.open.prose, f.open.rows, line = strings.Clone(f.open.prose+piece), nil, line[len(piece):]
		}
		if ends {
			if strings.HasPrefix(f.open.prose, "```") {
				f.fenced, f.open.fenced = !f.fenced, true
			}
			f.open = nil
		}
	}
}

// continued returns the entry of a JSON reply that the line carries on, so that a reply of many lines folds as one.
func (f *Feed) continued(line string) *entry {
	if len(f.entries) == 0 || strings.IndexAny(strings.TrimSpace(line), `"{}[]`) != 0 {
		return nil
	}
	last := f.entries[len(f.entries)-1]
	if !last.roomyReply() && (last.prose != "{" || last.raw) || json.Valid([]byte(last.prose)) {
		return nil
	}
	return last
}

// afterBlank reports whether another blank line would only add to the white space.
func (f *Feed) afterBlank() bool {
	if len(f.entries) == 0 {
		return true
	}
	last := f.entries[len(f.entries)-1]
	if last.item != nil {
		return last.item.Ruled || last.item.Text == nil
	}
	return last.call == nil && last.prose == ""
}

// Skipped marks a place where output came faster than it could be kept.
func (f *Feed) Skipped() { f.Add(logNotice("some output is only in the turn's log", f.log)) }

func logNotice(words string, log *detail.Log) scroll.Item {
	item := scroll.Item{Lead: paint.Accent("⋯ "), Text: paint.Muted(words), Clip: true}
	if log != nil {
		item.Tail, item.Target = paint.Muted("log ▸"), *log
	}
	return item
}

// Trim drops the oldest entries once there are too many, and returns how many went.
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
	switch e := f.entries[item]; {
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
		e.unfolded, e.rows = !e.unfolded, nil
	}
	return e.folds()
}

// Target returns what an entry opens: its own target, or else the log of its turn.
func (f *Feed) Target(item int) any {
	switch e := f.entries[item]; {
	case e.item != nil:
		return e.item.Target
	case e.log != nil && !e.folds():
		return *e.log
	default:
		return nil
	}
}
