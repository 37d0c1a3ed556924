package stream

import (
	"bytes"
	"encoding/json"
	"strings"

	"loopgate/state"
	"loopgate/themes"
	"loopgate/ui/detail"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// entry is one of three things: a ready item, a tool call, or a line of prose. The last two are only laid out when seen.
type entry struct {
	item *scroll.Item

	call, result *state.Output

	prose string
	// fenced is set for prose in a Markdown code block, and raw for a command's output, which is not Markdown.
	fenced, raw bool

	unfolded bool
	// log is the log of the entry's turn, or nil.
	log *detail.Log
	// rows is the layout at width, or nil once the entry has changed.
	rows  []paint.Line
	width int
}

func (e *entry) folds() bool { return e.call != nil || e.isReply() }

func (e *entry) asItem() scroll.Item {
	prose := strings.TrimSuffix(e.prose, "\r")
	switch {
	case e.item != nil:
		return *e.item
	case e.call != nil:
		return e.callItem()
	case e.isReply():
		return e.replyItem()
	case e.raw:
		return scroll.Item{Text: paint.Plain(prose)}
	case e.fenced:
		return scroll.Item{Text: paint.Muted(prose)}
	default:
		return scroll.Item{Text: paint.Markdown(prose)}
	}
}

func (e *entry) callItem() scroll.Item {
	const maxVerb, minLead = 24, 7 // the subjects of short verbs line up
	verb := paint.In(themes.Function, e.call.Tool).Cut(maxVerb)
	item := scroll.Item{Lead: verb.Fit(max(verb.Width()+1, minLead)), Text: paint.Plain(e.call.Text), Clip: true}
	if e.result == nil {
		return item
	}
	item.Tail = paint.Good("✓")
	if e.result.Failed {
		item.Tail = paint.Bad("✗")
	}
	if e.unfolded {
		item.Body = detail.Quoted(e.result.Text, 2)
	}
	return item
}

// replyItem keeps a command agent's JSON to one row until it is unfolded.
func (e *entry) replyItem() scroll.Item {
	var indented bytes.Buffer
	if e.unfolded && json.Indent(&indented, []byte(e.prose), "", "  ") == nil {
		return scroll.Item{Lead: paint.Muted("reply"), Body: detail.Quoted(indented.String(), 2)}
	}
	return scroll.Item{Lead: paint.Muted("reply  "), Text: paint.Muted(e.prose), Clip: true}
}
