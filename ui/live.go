package ui

import (
	"image"
	"time"

	"loopgate/state/words"
	"loopgate/ui/detail"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/stream"
	"loopgate/ui/text"
)

const (
	sidebarFrom = 100
	// minStreamRows is what the stream keeps before the gate's pane gives way.
	minStreamRows = 7
)

// liveView follows the run: the stream, the plan beside it and the gate below.
type liveView struct {
	*app
	feed         *stream.Feed
	stream       scroll.View
	plan, lights *list
	lightsTitle  paint.Line
}

func newLiveView(a *app, feed *stream.Feed) *liveView {
	return &liveView{app: a, feed: feed, plan: newList(), lights: newList(), stream: scroll.View{Source: feed, Follows: true, Following: true}}
}

func (v *liveView) arrange(area image.Rectangle) []pane {
	v.plan.refresh(v.version, func() []scroll.Item { return detail.Slices(v.run, v.run.Focus().Slice) })
	v.lights.refresh(v.version, func() (items []scroll.Item) {
		v.lightsTitle, items = detail.Lights(v.run, v.run.Focus().Slice)
		return items
	})
	var others []pane
	if area.Dx() >= sidebarFrom && v.plan.Len() > 0 {
		var side image.Rectangle
		side, area = cutLeft(area, sidebarWidth(area))
		others = append(others, pane{&v.plan.View, paint.Box{Title: paint.Strong("Slices")}, side})
	}
	if rows := min(v.lights.Len(), max(area.Dy()/3-2, 1), area.Dy()-minStreamRows-2); rows > 0 {
		var below image.Rectangle
		area, below = cutBottom(area, rows+2)
		others = append(others, pane{&v.lights.View, paint.Box{Title: v.lightsTitle}, below})
	}
	return append([]pane{{&v.stream, v.streamBox(area.Dx()), area}}, others...)
}

func (v *liveView) streamBox(width int) paint.Box {
	box := paint.Box{Title: paint.Strong("Stream"), Note: paint.Muted("following")}
	if !v.stream.Following {
		box.Note = paint.Warn("scrolled · " + v.keys.Key(keys.Bottom) + " follows")
	}
	if turn := v.run.Focus().Working(); turn != nil && !v.ended {
		box.Title = paint.Dotted(paint.Strong(string(turn.Role)), paint.Muted(turn.Agent))
	} else if v.run.Focus().CurrentStep() != "" && !v.ended {
		box.Title = paint.Dotted(paint.Strong("loopgate"), paint.Muted(v.run.Focus().CurrentStep())).Cut(width - 30)
	}
	if quiet := time.Since(v.lastHeard); v.busy() && !v.lastHeard.IsZero() && quiet >= quietAfter {
		box.Foot = paint.Muted("quiet for " + text.Clock(quiet))
	}
	if n := len(v.run.Notes); n > 0 && !v.ended {
		box.Foot = paint.Dotted(paint.Warn(words.Plural(n, "note")+" for the next turn"), box.Foot)
	}
	return box
}

func (v *liveView) hints() []keys.Hint {
	hints := []keys.Hint{hint(keys.Stages[0], "stage"), hint(keys.Diff, "diff")}
	if v.ended {
		return append(hints, hint(keys.Search, "search"))
	}
	hints = append(hints, hint(keys.Note, "note"))
	if !v.run.Paused {
		hints = append(hints, hint(keys.Pause, "pause"))
	}
	return append(hints, hint(keys.GoBack, "go back"), hint(keys.Search, "search"), hint(keys.Interrupt, "interrupt"), hint(keys.Unattended, "unattended"), hint(keys.Zoom, "zoom"))
}
