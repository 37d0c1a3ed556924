package widget

import "loopgate/ui/scroll"

// List is a scrolling window on items that are made afresh whenever the run has changed.
type List struct {
	scroll.View
	scroll.List
	version int
}

// NewList returns an empty list.
func NewList() *List {
	l := &List{version: -1}
	l.Source = &l.List
	return l
}

// Refresh makes the items again, unless they were made for this version.
func (l *List) Refresh(version int, items func() []scroll.Item) {
	if l.version != version {
		l.version = version
		l.Items = items()
	}
}

// Rewind puts the window back at the top, with no cursor and no search.
func (l *List) Rewind() { l.View = scroll.View{Source: l.Source} }

// RowCount is how many rows the items need at a width, counted no further than limit.
func (l *List) RowCount(width, limit int) int {
	rows := 0
	for i := 0; i < l.Len() && rows < limit; i++ {
		rows += len(l.List.Rows(i, width))
	}
	return min(rows, limit)
}
