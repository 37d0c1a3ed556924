package ui

import (
	"cmp"
	"image"
	"slices"

	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// view is what fills the space below the five stages.
type view interface {
	// arrange places the view's panes in an area. The first has the keys to begin with.
	arrange(area image.Rectangle) []pane
	hints() []keys.Hint
}

// pane is a scrolling window in its place on the screen.
type pane struct {
	*scroll.View
	box  paint.Box
	area image.Rectangle
}

// layout is where things were last drawn, and which pane has the keys.
type layout struct {
	panes []pane
	// focus is nil for the view's first pane.
	focus  *scroll.View
	zoomed bool
	// stageEdges holds the right edge of each stage's pane, above stripBottom.
	stageEdges  []int
	stripBottom int
}

const (
	// roomyHeight is the least height at which a diff and a decision leave the stages their two rows.
	roomyHeight = 30
	minViewRows = 5
)

func (a *app) current() view {
	if n := len(a.opened); n > 0 {
		return a.opened[n-1]
	}
	return a.followed
}

// focused returns the window that moving keys go to.
func (a *app) focused() *scroll.View {
	if a.dock != nil && a.focus == &a.dock.View || slices.ContainsFunc(a.panes, func(p pane) bool { return p.View == a.focus }) {
		return a.focus
	}
	return a.panes[0].View
}

func (a *app) dockFocused() bool { return a.dock != nil && a.focus == &a.dock.View }

func (a *app) draw() []paint.Line {
	rows := append([]paint.Line{a.header()}, a.strip()...)
	a.stripBottom = len(rows)
	body := image.Rect(0, len(rows), a.width, a.height-1)
	below := a.drawBelow(body)
	body.Max.Y -= len(below)
	rows = slices.Concat(rows, a.drawPanes(body), below)
	footer := a.footerRows() // a long message covers the rows above it
	return append(rows[:a.height-len(footer)], footer...)
}

// drawBelow draws the open dialog, or else the waiting decision, for the foot of the body.
func (a *app) drawBelow(body image.Rectangle) []paint.Line {
	if n := len(a.dialogs); n > 0 {
		return a.dialogs[n-1].draw(body)
	}
	if a.dock != nil {
		return a.dock.draw(body)
	}
	return nil
}

func (a *app) drawPanes(body image.Rectangle) []paint.Line {
	a.panes = a.current().arrange(body)
	a.review.watched = a.current() == view(a.review)
	focused := a.focused()
	if a.zoomed {
		i := max(slices.IndexFunc(a.panes, func(p pane) bool { return p.View == focused }), 0)
		a.panes, a.panes[i].area = a.panes[i:i+1], body
	}
	rows := make([]paint.Line, max(body.Dy(), 0))
	for _, p := range slices.SortedFunc(slices.Values(a.panes), func(p, q pane) int { return cmp.Compare(p.area.Min.X, q.area.Min.X) }) {
		for i, row := range p.Draw(p.box, p.area.Dx(), p.area.Dy(), p.View == focused) {
			y := p.area.Min.Y - body.Min.Y + i
			rows[y] = append(rows[y], row...)
		}
	}
	a.review.colour()
	return rows
}

// cutLeft and cutBottom divide an area.
func cutLeft(area image.Rectangle, width int) (left, rest image.Rectangle) {
	left, rest = area, area
	left.Max.X, rest.Min.X = area.Min.X+width, area.Min.X+width
	return left, rest
}

func cutBottom(area image.Rectangle, height int) (rest, bottom image.Rectangle) {
	rest, bottom = area, area
	rest.Max.Y, bottom.Min.Y = area.Max.Y-height, area.Max.Y-height
	return rest, bottom
}

func sidebarWidth(area image.Rectangle) int { return min(max(area.Dx()/4+2, 24), 44) }

// list is a window on items that are made afresh whenever the run has changed.
type list struct {
	scroll.View
	scroll.List
	version int
}

func newList() *list {
	l := &list{version: -1}
	l.Source = &l.List
	return l
}

func (l *list) refresh(version int, items func() []scroll.Item) {
	if l.version != version {
		l.version, l.Items = version, items()
	}
}

// rowCount is how many rows the items need at a width, counted no further than limit.
func (l *list) rowCount(width, limit int) (rows int) {
	for i := 0; i < l.Len() && rows < limit; i++ {
		rows += len(l.List.Rows(i, width))
	}
	return min(rows, limit)
}
