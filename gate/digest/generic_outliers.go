package digest

import (
	"cmp"
	"slices"

	"loopgate/gate/digest/scan"
)

// outliers finds the lines that are unlike all others. In a long run of lines
// that look alike, they are the failures, whatever their words.
type outliers struct {
	groups [256]lineGroup // a hash table in which a new group replaces an old one
	seen   int
}

// lineGroup is the lines of one shape.
type lineGroup struct {
	shape uint32
	count int
	first string
	order int
}

func (o *outliers) add(text string) {
	shape := shapeOf(text)
	o.seen++
	group := &o.groups[scan.Mix(uint64(shape))%uint64(len(o.groups))]
	if group.count == 0 || group.shape != shape {
		*group = lineGroup{shape: shape, first: text, order: o.seen}
	}
	group.count++
}

// shapeOf is the same for lines that have as many words, and the same letters at the start of the first.
func shapeOf(text string) uint32 {
	var shape, spaces uint32
	for i := range min(len(text), 120) {
		if text[i] == ' ' {
			spaces++
		} else if i < 4 && spaces == 0 && !scan.IsDigit(text[i]) {
			shape = shape*31 + uint32(text[i])
		}
	}
	return shape*31 + spaces
}

// lines returns the lines whose shape occurs only once, if they are few among many.
// OtherLines is how many ordinary lines there were besides those that were added.
func (o *outliers) lines(otherLines int) []string {
	single := slices.DeleteFunc(slices.Clone(o.groups[:]), func(group lineGroup) bool { return group.count != 1 })
	if len(single) > maxTextLines/2 || 3*len(single) > o.seen+otherLines {
		return nil
	}
	slices.SortFunc(single, func(a, b lineGroup) int { return cmp.Compare(a.order, b.order) })
	lines := make([]string, len(single))
	for i, group := range single {
		lines[i] = group.first
	}
	return lines
}
