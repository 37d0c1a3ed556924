package diff

import (
	"strings"

	"loopgate/state"
)

const (
	// maxComparedLine, in bytes, and maxAlignedHunk, in lines, cap the work on long lines and large hunks.
	maxComparedLine = 600
	maxAlignedHunk  = 40
	// minLikeness is the share of two lines that must be the same for one to count as an edit of the other.
	minLikeness = 0.4
)

// pairs maps, for each side, a changed line's number to that of its partner.
type pairs [2]map[int]int

// Partner returns the number of the line on the other side that a changed line replaces or became, or 0.
func (f *File) Partner(hunk int, side Side, number int) int {
	h := f.Hunks[hunk]
	if h.OldLines == h.NewLines || max(h.OldLines, h.NewLines) > maxAlignedHunk {
		return partnerByPosition(h, side, number)
	}
	if _, known := f.aligned[hunk]; !known {
		f.aligned[hunk] = f.align(h)
	}
	return f.aligned[hunk][side][number]
}

func partnerByPosition(h state.Hunk, side Side, number int) int {
	offset := number - starts(h)[side]
	if offset >= min(h.OldLines, h.NewLines) {
		return 0
	}
	return starts(h)[side.Other()] + offset
}

// align pairs each removed line, in order, with the added line that is most like it.
func (f *File) align(h state.Hunk) pairs {
	paired := pairs{{}, {}}
	firstFree, end := h.NewStart, ends(h)
	for removed := h.OldStart; removed < end[Old]; removed++ {
		best, bestScore := 0, minLikeness
		for added := firstFree; added < end[New]; added++ {
			if score := likeness(f.Line(Old, removed), f.Line(New, added)); score > bestScore {
				best, bestScore = added, score
			}
		}
		if best > 0 {
			paired[Old][removed], paired[New][best] = best, removed
			firstFree = best + 1
		}
	}
	return paired
}

// likeness is the share of two lines that is their common start and end.
func likeness(a, b string) float64 {
	a, b = strings.TrimSpace(a), strings.TrimSpace(b)
	shorter := min(len(a), len(b))
	if shorter == 0 || max(len(a), len(b)) > maxComparedLine {
		return 0
	}
	same := 0
	for same < shorter && a[same] == b[same] {
		same++
	}
	for i := 1; same < shorter && a[len(a)-i] == b[len(b)-i]; i++ {
		same++
	}
	return 2 * float64(same) / float64(len(a)+len(b))
}
