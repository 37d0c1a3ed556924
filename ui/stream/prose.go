package stream

import (
	"encoding/json"
	"strings"

	"loopgate/ui/text"
)

const (
	// maxPiece splits a long line, so that no entry is costly to lay out.
	maxPiece = 2000
	// maxReply bounds a JSON reply that is kept as one entry. It is above what any real reply needs.
	maxReply = 32 << 10
)

// addProse appends a piece of an agent's prose, which may start or end in the middle of a line.
func (f *Feed) addProse(piece string) {
	for line := range strings.Lines(piece) {
		line, ends := strings.CutSuffix(line, "\n")
		if f.open == nil {
			blank := ends && strings.TrimSpace(line) == ""
			if blank && f.afterBlank() {
				continue
			}
			f.open = f.replyContinuedBy(line)
		}
		f.extendLine(line)
		if ends {
			f.endLine()
		}
	}
}

// extendLine adds text to the open line, and starts a new entry whenever that is full. Empty text still opens a line.
func (f *Feed) extendLine(rest string) {
	for {
		if f.open == nil || f.open.isFull() {
			next := &entry{fenced: f.fenced}
			f.push(next)
			f.open = next
		}
		piece := text.Head(rest, maxPiece)
		f.open.prose = strings.Clone(f.open.prose + piece) // the copy lets a huge piece of output be collected
		f.open.rows = nil
		rest = rest[len(piece):]
		if rest == "" {
			return
		}
	}
}

func (f *Feed) endLine() {
	if strings.HasPrefix(f.open.prose, "```") {
		f.fenced = !f.fenced
		f.open.fenced = true // both fences are drawn as part of the block
	}
	f.open = nil
}

// replyContinuedBy returns the entry of a JSON reply that the line carries on, or nil. So a reply of many lines folds as one.
func (f *Feed) replyContinuedBy(line string) *entry {
	looksLikeJSON := strings.IndexAny(strings.TrimSpace(line), `"{}[]`) == 0
	if len(f.entries) == 0 || !looksLikeJSON {
		return nil
	}
	if last := f.entries[len(f.entries)-1]; last.isUnfinishedReply() {
		return last
	}
	return nil
}

// isReply reports whether the prose starts as a JSON object does, which is how a command agent replies.
func (e *entry) isReply() bool {
	rest, opens := strings.CutPrefix(e.prose, "{")
	if !opens || e.raw {
		return false
	}
	return strings.HasPrefix(strings.TrimLeft(rest, " \t\r"), `"`)
}

func (e *entry) isUnfinishedReply() bool {
	if e.prose == "{" {
		return !e.raw
	}
	return e.isReply() && !e.isFull() && !json.Valid([]byte(e.prose))
}

func (e *entry) isFull() bool {
	if e.isReply() {
		return len(e.prose) >= maxReply
	}
	return len(e.prose) >= maxPiece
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
