package ui

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/ui/keys"
)

const wheelRows = 3

func (a *app) point(mouse tea.Mouse) {
	at, wheel := image.Pt(mouse.X, mouse.Y), wheelStep(mouse)
	if n := len(a.dialogs); n > 0 {
		if h, reading := a.dialogs[n-1].(*help); reading {
			h.Scroll(wheel)
		}
	}
	clicked := mouse.Button == tea.MouseLeft && len(a.dialogs) == 0
	if clicked && at.Y > 0 && at.Y < a.stripBottom {
		stage, _ := slices.BinarySearch(a.stageEdges, at.X+1)
		a.show(a.stages[min(stage, len(state.Stages)-1)])
		return
	}
	if d := a.dock; d != nil && len(a.dialogs) == 0 && at.In(d.area) {
		// A click marks an option. Only a key takes one.
		if d.Scroll(wheel); clicked && at.Y >= d.optionsTop && at.Y-d.optionsTop < len(d.drawn) {
			d.marked = d.drawn[at.Y-d.optionsTop]
		} else if clicked {
			a.focus = &d.View
		}
		return
	}
	for _, p := range a.panes {
		if at.In(p.area) && wheel != 0 {
			p.Scroll(wheel)
		} else if at.In(p.area) && clicked {
			if a.focus = p.View; p.Click(at.Y - p.area.Min.Y - 1) {
				a.act(keys.Open, "")
			}
		}
	}
	a.review.diff.Repaint()
}

func wheelStep(mouse tea.Mouse) int {
	switch mouse.Button {
	case tea.MouseWheelDown:
		return wheelRows
	case tea.MouseWheelUp:
		return -wheelRows
	default:
		return 0
	}
}
