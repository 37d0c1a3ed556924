package stream

import (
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

func (e *entry) folds() bool { return e.call != nil || !e.raw && strings.HasPrefix(e.prose, `{"`) }

func (e *entry) asItem() scroll.Item {
	switch {
	case e.item != nil:
		return *e.item
	case e.call != nil:
		return e.callItem()
	case e.folds():
		return scroll.Item{Lead: paint.Muted("reply  "), Text: paint.Muted(e.prose), Clip: true}
	case e.raw:
		return scroll.Item{Text: paint.Plain(strings.TrimSuffix(e.prose, "\r"))}
	case e.fenced:
		return scroll.Item{Text: paint.Muted(strings.TrimSuffix(e.prose, "\r"))}
	default:
		return scroll.Item{Text: markdown(strings.TrimSuffix(e.prose, "\r"))}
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

// markdown honours headings, bold and code, which agents use most.
func markdown(line string) (styled paint.Line) {
	if title := strings.TrimLeft(line, "#"); title != line && strings.HasPrefix(title, " ") {
		return paint.Strong(title[1:])
	}
	for i, part := range paired(line, "`") {
		if i%2 == 1 {
			styled = append(styled, paint.In(themes.Type, part)...)
			continue
		}
		for j, words := range paired(part, "**") {
			if j%2 == 1 {
				styled = append(styled, paint.Strong(words)...)
			} else {
				styled = append(styled, paint.Plain(words)...)
			}
		}
	}
	return styled
}

// paired splits at a mark, unless one of them lacks its partner.
func paired(s, mark string) []string {
	if strings.Count(s, mark)%2 == 1 {
		return []string{s}
	}
	return strings.Split(s, mark)
}
