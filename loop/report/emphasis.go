package report

import (
	"slices"
	"strings"
)

// emphasize finds what changed within lines, where as many were added as removed.
func emphasize(rows []row) {
	for at := 0; at < len(rows); {
		removed := stretch(rows[at:], "−")
		added := stretch(rows[at+removed:], "+")
		for i := at; removed == added && i < at+removed; i++ {
			kept := shared(rows[i].Text, rows[i+removed].Text)
			rows[i].kept, rows[i+removed].kept = kept, kept
		}
		at += max(removed+added, 1)
	}
}

func stretch(rows []row, sign string) int {
	if n := slices.IndexFunc(rows, func(r row) bool { return r.Sign != sign }); n >= 0 {
		return n
	}
	return len(rows)
}

// shared measures the whole words that two lines begin and end with. Lines that are little alike share none.
func shared(a, b string) [2]int {
	const breaks = " \t()[]{}<>,;:.=\"'"
	shortest, start, end := min(len(a), len(b)), 0, 0
	for start < shortest && a[start] == b[start] {
		start++
	}
	start = strings.LastIndexAny(a[:start], breaks) + 1
	for end < shortest-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	if at := strings.IndexAny(a[len(a)-end:], breaks); at >= 0 {
		end -= at
	} else {
		end = 0
	}
	if 2*(start+end) < shortest {
		return [2]int{}
	}
	return [2]int{start, end}
}

type emphasis struct{ Start, Changed, End string }

// Emphasis divides the line at what changed in it, or is nil.
func (r row) Emphasis() *emphasis {
	from, to := r.kept[0], len(r.Text)-r.kept[1]
	if r.kept == [2]int{} || from == to {
		return nil
	}
	return &emphasis{r.Text[:from], r.Text[from:to], r.Text[to:]}
}
