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

// entry is prose, a tool call or a ready item. Prose and calls are only laid out when seen.
type entry struct {
	item     *scroll.Item
	prose    string
	fenced   bool
	raw      bool
	call     *state.Output
	result   *state.Output
	unfolded bool
	log      *detail.Log

	rows  []paint.Line
	width int
}

func (e *entry) folds() bool { return e.call != nil || e.isReply() }

func (e *entry) isReply() bool {
	rest, opens := strings.CutPrefix(e.prose, "{")
	return opens && !e.raw && strings.HasPrefix(strings.TrimLeft(rest, " \t\r"), `"`)
}

// maxReply is above what any real reply needs.
const maxReply = 32 << 10

func (e *entry) roomyReply() bool { return e.isReply() && len(e.prose) < maxReply }

func (e *entry) asItem() scroll.Item {
	switch {
	case e.item != nil:
		return *e.item
	case e.call != nil:
		return e.callItem()
	case e.folds():
		return e.replyItem()
	case e.raw:
		return scroll.Item{Text: paint.Plain(strings.TrimSuffix(e.prose, "\r"))}
	case e.fenced:
		return scroll.Item{Text: paint.Muted(strings.TrimSuffix(e.prose, "\r"))}
	default:
		return scroll.Item{Text: paint.Markdown(strings.TrimSuffix(e.prose, "\r"))}
	}
}

func (e *entry) callItem() scroll.Item {
	verb := paint.In(themes.Function, e.call.Tool).Cut(24)
	item := scroll.Item{Lead: verb.Fit(max(verb.Width()+1, 7)), Text: paint.Plain(e.call.Text), Clip: true}
	if e.result == nil {
		return item
	}
	if item.Tail = paint.Good("✓"); e.result.Failed {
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
