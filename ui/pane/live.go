package pane

import (
	"time"

	"loopgate/state/words"
	"loopgate/ui/detail"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/stream"
	"loopgate/ui/text"
	"loopgate/ui/widget"
)

// minStreamRows is what the stream keeps before the gate's window gives way.
const minStreamRows = 7

// Live is the view that follows the run: the stream, the plan beside it and the gate below.
type Live struct {
	// Feed is the stream's text. The screen adds the agents' output to it.
	Feed *stream.Feed

	stream     scroll.View
	plan, gate *widget.List
	gateTitle  paint.Line
}

func newLive() *Live {
	feed := &stream.Feed{}
	return &Live{
		Feed: feed, stream: scroll.View{Source: feed, Follows: true, Following: true},
		plan: widget.NewList(), gate: widget.NewList(),
	}
}

// Trim drops the stream's oldest entries once there are too many, and keeps the window on the same text.
func (v *Live) Trim() { v.stream.Shift(-v.Feed.Trim()) }

func (v *Live) arrange(c Context, space space) []window {
	v.plan.Refresh(c.Version, func() []scroll.Item { return detail.Slices(c.Run, c.Lane.Slice) })
	v.gate.Refresh(c.Version, func() (items []scroll.Item) {
		v.gateTitle, items = detail.Lights(c.Run, c.Lane.Slice)
		return items
	})
	area := space.area
	var others []window
	if area.Dx() >= sidebarFrom && v.plan.Len() > 0 {
		sidebar, rest := cutSidebar(area)
		others = append(others, window{&v.plan.View, paint.Box{Title: paint.Strong("Slices")}, sidebar})
		area = rest
	}
	gateRows := min(v.gate.Len(), max(area.Dy()/3-2, 1), area.Dy()-minStreamRows-2)
	if gateRows > 0 {
		rest, below := cutBottom(area, gateRows+2)
		others = append(others, window{&v.gate.View, paint.Box{Title: v.gateTitle}, below})
		area = rest
	}
	box := paint.Box{Title: streamTitle(c, area.Dx()), Note: paint.Muted("following"), Foot: streamFoot(c)}
	if !v.stream.Following {
		box.Note = paint.Warn("scrolled · " + c.Keys.Key(keys.Bottom) + " follows")
	}
	return append([]window{{&v.stream, box, area}}, others...)
}

// streamTitle names who is at work.
func streamTitle(c Context, width int) paint.Line {
	turn, step := c.Working(), c.Lane.CurrentStep()
	switch {
	case turn != nil:
		return paint.Dotted(paint.Strong(string(turn.Role)), paint.Muted(turn.Agent))
	case step != "" && !c.Ended:
		return paint.Dotted(paint.Strong("loopgate"), paint.Muted(step)).Cut(width - 30)
	default:
		return paint.Strong("Stream")
	}
}

func streamFoot(c Context) paint.Line {
	var notes, quiet paint.Line
	if len(c.Run.Notes) > 0 && !c.Ended {
		notes = paint.Warn(words.Plural(len(c.Run.Notes), "note") + " for the next turn")
	}
	silence := time.Since(c.LastHeard)
	if c.Busy() && !c.LastHeard.IsZero() && silence >= QuietAfter {
		quiet = paint.Muted("quiet for " + text.Clock(silence))
	}
	return paint.Dotted(notes, quiet)
}

func (v *Live) hints(c Context) []keys.Hint {
	hints := []keys.Hint{keys.Stages[0].Hint("stage"), keys.Diff.Hint("diff")}
	if c.Ended {
		return append(hints, keys.Search.Hint("search"))
	}
	hints = append(hints, keys.Note.Hint("note"))
	if !c.Run.Paused {
		hints = append(hints, keys.Pause.Hint("pause"))
	}
	return append(hints, keys.GoBack.Hint("go back"), keys.Search.Hint("search"), keys.Interrupt.Hint("interrupt"),
		keys.Unattended.Hint("unattended"), keys.Zoom.Hint("zoom"))
}
