package diff

// Context is the usual number of unchanged lines on each side of a change.
const Context = 3

// Row is a line of a diff, two lines side by side, or a gap that stands for rows that are left out.
type Row struct {
	// Lines holds the number on each side, or 0 where there is none. A gap has those of its first row.
	Lines [2]int
	// Changed marks removed and added lines. Hunk is then the index of their hunk.
	Changed bool
	Hunk    int
	// Skipped is how many rows a gap stands for, and SkippedChanges how many of those are changed.
	Skipped, SkippedChanges int
}

// Line returns the side and number that stand for the row: the new ones, if it has them.
func (r Row) Line() (Side, int) {
	if r.Lines[New] == 0 && r.Lines[Old] > 0 {
		return Old, r.Lines[Old]
	}
	return New, r.Lines[New]
}

// Layout is all the rows of a file, and a choice of those to show. At first none is chosen.
type Layout struct {
	Rows  []Row
	shown []bool
}

// Unified lays the file out with each hunk's removed lines above its added ones.
func (f *File) Unified() *Layout { return f.layOut(f.appendUnified) }

// SideBySide lays the file out with each removed line beside the line that it became.
func (f *File) SideBySide() *Layout { return f.layOut(f.appendSideBySide) }

func (f *File) layOut(appendHunk func(rows []Row, hunk int) []Row) *Layout {
	_, removed := f.Counts()
	rows := make([]Row, 0, f.Len(New)+removed)
	next := [2]int{1, 1}
	for i, hunk := range f.Hunks {
		rows = appendUnchanged(rows, next, hunk.NewStart)
		rows = appendHunk(rows, i)
		next = ends(hunk)
	}
	rows = appendUnchanged(rows, next, f.Len(New)+1)
	return &Layout{Rows: rows, shown: make([]bool, len(rows))}
}

// appendUnchanged adds the lines from a pair of numbers on, up to a number of the new side.
func appendUnchanged(rows []Row, from [2]int, until int) []Row {
	for i := range until - from[New] {
		rows = append(rows, Row{Lines: [2]int{from[Old] + i, from[New] + i}})
	}
	return rows
}

func (f *File) appendUnified(rows []Row, hunk int) []Row {
	start, end := starts(f.Hunks[hunk]), ends(f.Hunks[hunk])
	for side := range start {
		for number := start[side]; number < end[side]; number++ {
			row := Row{Changed: true, Hunk: hunk}
			row.Lines[side] = number
			rows = append(rows, row)
		}
	}
	return rows
}

func (f *File) appendSideBySide(rows []Row, hunk int) []Row {
	next, end := starts(f.Hunks[hunk]), ends(f.Hunks[hunk])
	for next != end {
		row := Row{Changed: true, Hunk: hunk}
		for _, side := range []Side{Old, New} {
			if next[side] == end[side] {
				continue
			}
			// A line whose partner is further down waits for it.
			if f.Partner(hunk, side, next[side]) <= next[side.Other()] {
				row.Lines[side] = next[side]
			}
		}
		for side, number := range row.Lines {
			if number > 0 {
				next[side]++
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// Show chooses a row and those within context rows of it. It returns how many were not chosen before.
func (l *Layout) Show(index, context int) (added int) {
	for i := max(index-context, 0); i <= min(index+context, len(l.Rows)-1); i++ {
		if !l.shown[i] {
			l.shown[i] = true
			added++
		}
	}
	return added
}

// Folded returns the chosen rows, with a gap in place of each stretch of others.
// A stretch of fewer than minGap rows is shown instead.
func (l *Layout) Folded(minGap int) (rows []Row) {
	for start := 0; start < len(l.Rows); {
		end := start + 1
		for end < len(l.Rows) && l.shown[end] == l.shown[start] {
			end++
		}
		stretch := l.Rows[start:end]
		if l.shown[start] || len(stretch) < minGap {
			rows = append(rows, stretch...)
		} else {
			rows = append(rows, gapFor(stretch))
		}
		start = end
	}
	return rows
}

func gapFor(rows []Row) Row {
	gap := Row{Lines: rows[0].Lines, Skipped: len(rows)}
	for _, row := range rows {
		if row.Changed {
			gap.SkippedChanges++
		}
	}
	return gap
}
