package pane

import (
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/stream"
)

// logView is a page of a log from disk.
type logView struct {
	title  string
	window scroll.View
}

func newLogView(title string, feed *stream.Feed) *logView {
	if feed.Len() == 0 {
		feed.Add(scroll.Item{Text: paint.Muted("There was no output.")})
	}
	return &logView{title: title, window: scroll.View{Source: feed}}
}

func (v *logView) arrange(_ Context, space space) []window {
	return []window{{&v.window, paint.Box{Title: paint.Strong(v.title)}, space.area}}
}

func (v *logView) hints(Context) []keys.Hint {
	return []keys.Hint{keys.Down.Hint("move"), keys.Search.Hint("search"), keys.Bottom.Hint("end"), keys.Copy.Hint("copy")}
}
