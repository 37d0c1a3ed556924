package pane

import (
	"fmt"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/action"
	"loopgate/ui/detail"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/widget"
)

// listView is a view of one list that is made from the run: a stage's detail, or the summary.
type listView struct {
	list  *widget.List
	title string
	items func(c Context) []scroll.Item
}

func newStageDetail(stage state.Stage, quoted *QuotedFiles) *listView {
	return &listView{
		list:  widget.NewList(),
		title: fmt.Sprintf("%d %s", stage.Number(), words.Capitalize(stage)),
		items: func(c Context) []scroll.Item {
			return detail.Stage(c.Run, c.Lane, stage, func(path string) []byte { return quoted.content(c.Run, path) })
		},
	}
}

func newRunSummary() *listView {
	return &listView{list: widget.NewList(), title: "Summary", items: func(c Context) []scroll.Item { return detail.Summary(c.Run) }}
}

func (v *listView) arrange(c Context, space space) []window {
	v.list.Refresh(c.Version, func() []scroll.Item { return v.items(c) })
	return []window{{&v.list.View, paint.Box{Title: paint.Strong(v.title)}, space.area}}
}

func (v *listView) hints(Context) []keys.Hint {
	return []keys.Hint{
		keys.Down.Hint("move"), keys.Stages[0].Hint("stage"), keys.Diff.Hint("diff"),
		keys.Live.Hint("stream"), keys.Search.Hint("search"), keys.Zoom.Hint("zoom"),
	}
}

// QuotedFiles holds the files that stage details quote, as they were at the run's start. Each is read when it is first needed.
type QuotedFiles struct {
	byPath map[string][]byte
	reads  action.Batch
}

// Set gives a file the content that was read for it.
func (q *QuotedFiles) Set(path string, content []byte) { q.byPath[path] = content }

// content returns a file, or nil while it is being read.
func (q *QuotedFiles) content(run *state.Run, path string) []byte {
	content, asked := q.byPath[path]
	if !asked && run.Start != nil {
		q.byPath[path] = nil
		q.reads = append(q.reads, action.ReadFile{Tree: run.Start.Tree, Path: path})
	}
	return content
}

func (q *QuotedFiles) takeReads() action.Action {
	reads := q.reads
	q.reads = nil
	return reads
}
