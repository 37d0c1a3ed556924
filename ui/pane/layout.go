package pane

import (
	"cmp"
	"image"
	"slices"

	"loopgate/state"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// sidebarFrom is the least width at which a view has a sidebar.
const sidebarFrom = 100

// bodyView is what fills the body, above any decision or dialog: the live view, a stage's detail, the review, a log.
type bodyView interface {
	// arrange places the view's windows. The first has the keys to begin with.
	arrange(c Context, space space) []window
	hints(c Context) []keys.Hint
}

// space is where a view is to be arranged.
type space struct {
	area image.Rectangle
	// focus is the window that the person moved to, or nil.
	focus  *scroll.View
	zoomed bool
}

// window is a scrolling list in its frame and its place on the screen.
type window struct {
	*scroll.View
	box  paint.Box
	area image.Rectangle
}

// layout knows which view the body shows, where its windows were last drawn, and which window has the keys.
type layout struct {
	// followed is the view that the run calls for. Those that the person opened lie over it.
	followed bodyView
	opened   []bodyView
	// decision is below the view, or nil.
	decision *Decision

	windows []window
	// focus is nil for the view's first window.
	focus  *scroll.View
	zoomed bool
}

func (l *layout) current() bodyView {
	if len(l.opened) > 0 {
		return l.opened[len(l.opened)-1]
	}
	return l.followed
}

// open lays a view over the present one.
func (l *layout) open(v bodyView) {
	l.opened = append(l.opened, v)
	l.focus = nil
}

// focused returns the window that moving keys go to.
func (l *layout) focused() *scroll.View {
	if l.decisionHasFocus() || l.indexOf(l.focus) >= 0 {
		return l.focus
	}
	return l.windows[0].View
}

func (l *layout) indexOf(v *scroll.View) int {
	return slices.IndexFunc(l.windows, func(w window) bool { return w.View == v })
}

func (l *layout) decisionHasFocus() bool { return l.decision != nil && l.focus == l.decision.window() }

func (l *layout) decisionIsAt(at image.Point) bool {
	return l.decision != nil && at.In(l.decision.area)
}

func (l *layout) windowAt(at image.Point) (window, bool) {
	for _, w := range l.windows {
		if at.In(w.area) {
			return w, true
		}
	}
	return window{}, false
}

// focusBareDecision gives the keys to a decision that has no evidence to read first, unless the person is looking at something else.
func (l *layout) focusBareDecision() {
	if l.decision == nil || len(l.opened) > 0 {
		return
	}
	switch l.decision.Asked.Kind {
	case state.AskFrame, state.AskGate, state.AskVerdict:
	default:
		l.focus = l.decision.window()
	}
}

// focusNext moves the keys on. The decision comes straight after the view's first window.
func (l *layout) focusNext() {
	var order []*scroll.View
	for _, w := range l.windows {
		order = append(order, w.View)
	}
	if l.decision != nil {
		order = slices.Insert(order, 1, l.decision.window())
	}
	l.focus = order[(slices.Index(order, l.focused())+1)%len(order)]
}

// drawView fills an area with the current view's windows, or when zoomed with the focused one.
func (l *layout) drawView(c Context, area image.Rectangle) []paint.Line {
	l.windows = l.current().arrange(c, space{area: area, focus: l.focus, zoomed: l.zoomed})
	focused := l.focused()
	if l.zoomed {
		only := l.windows[max(l.indexOf(focused), 0)]
		only.area = area
		l.windows = []window{only}
	}
	leftToRight := slices.SortedFunc(slices.Values(l.windows), func(a, b window) int { return cmp.Compare(a.area.Min.X, b.area.Min.X) })
	rows := make([]paint.Line, max(area.Dy(), 0))
	for _, w := range leftToRight {
		for i, row := range w.Draw(w.box, w.area.Dx(), w.area.Dy(), w.View == focused) {
			y := w.area.Min.Y - area.Min.Y + i
			rows[y] = append(rows[y], row...)
		}
	}
	return rows
}

func cutSidebar(area image.Rectangle) (sidebar, rest image.Rectangle) {
	edge := area.Min.X + min(max(area.Dx()/4+2, 24), 44)
	sidebar, rest = area, area
	sidebar.Max.X, rest.Min.X = edge, edge
	return sidebar, rest
}

func cutBottom(area image.Rectangle, height int) (rest, bottom image.Rectangle) {
	edge := area.Max.Y - height
	rest, bottom = area, area
	rest.Max.Y, bottom.Min.Y = edge, edge
	return rest, bottom
}
