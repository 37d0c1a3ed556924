package scroll

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"loopgate/themes"
	"loopgate/ui/paint"
)

// unfolder is a Source whose items may hide a part of their text.
type unfolder interface{ Unfold(item int) }

type search struct {
	query   string
	pattern *regexp.Regexp
	// match is the cursor's place among the matching items, from 1.
	match, matches int
}

// Searching reports whether a search is in force.
func (s *search) Searching() bool { return s.pattern != nil }

// Find searches from the cursor on. Case counts only if the query has capitals.
// An empty query ends the search.
func (v *View) Find(query string) {
	v.search = search{query: strings.ToValidUTF8(query, "")}
	if v.query == "" {
		return
	}
	pattern := regexp.QuoteMeta(v.query)
	if v.query == strings.ToLower(v.query) {
		pattern = "(?i)" + pattern
	}
	v.pattern = regexp.MustCompile(pattern)
	v.seek(v.Cursor(), 0)
}

// Next goes to the following match, or with -1 the one before, and wraps at the ends.
func (v *View) Next(by int) {
	if v.Searching() {
		v.seek(v.Cursor()+max(by, 0), min(by, 0))
	}
}

// seek goes to the first match at or after an item, offset by a number of matches.
func (v *View) seek(from, offset int) {
	var found []int
	for item := range v.Source.Len() {
		if v.pattern.MatchString(v.Source.Text(item)) {
			found = append(found, item)
		}
	}
	v.matches = len(found)
	if v.matches == 0 {
		return
	}
	earlier, _ := slices.BinarySearch(found, from)
	v.match = (earlier+offset+v.matches)%v.matches + 1
	item := found[v.match-1]
	if source, folds := v.Source.(unfolder); folds && v.rowOfMatch(item) < 0 {
		source.Unfold(item)
	}
	v.Point(item)
	v.cursor.row = max(v.rowOfMatch(item), 0)
}

// rowOfMatch returns the item's first row that matches, or -1.
func (v *View) rowOfMatch(item int) int {
	for i, row := range v.itemRows(item) {
		if v.pattern.MatchString(row.String()) {
			return i
		}
	}
	return -1
}

func (s *search) highlight(row paint.Line) paint.Line {
	if !s.Searching() {
		return row
	}
	var ranges []paint.Range
	for _, match := range s.pattern.FindAllStringIndex(row.String(), -1) {
		ranges = append(ranges, paint.Range{From: match[0], To: match[1], Role: themes.Warn})
	}
	return row.Marked(ranges, func(style *paint.Style, role themes.Role) { style.Fore, style.Back = themes.OnBadge, role })
}

func (s *search) searchNote() paint.Line {
	query := paint.Warn("/" + s.query).Cut(24)
	switch {
	case !s.Searching():
		return nil
	case s.matches == 0:
		return paint.Cat(query, paint.Bad(" no match"))
	default:
		return paint.Cat(query, paint.Muted(fmt.Sprintf(" %d of %d", s.match, s.matches)))
	}
}
