package diffview

import (
	"regexp"
	"strings"
	"sync"

	"github.com/sergi/go-diff/diffmatchpatch"

	"loopgate/state"
	"loopgate/ui/paint"
)

const (
	// maxWordLine and maxAligned cap the work on long lines and large hunks.
	maxWordLine = 600
	maxAligned  = 40
	// minKept is the share of two lines that must be the same for their changed words to be worth showing.
	minKept = 0.4
)

// partners maps a changed line's number to that of the line it replaces or became.
type partners [2]map[int]int

// partner returns the line on the other side that resembles this one, or 0.
func (f *File) partner(hunk int, s side, number int) int {
	h := f.Hunks[hunk]
	if h.OldLines == h.NewLines || max(h.OldLines, h.NewLines) > maxAligned {
		offset := number - [2]int{h.OldStart, h.NewStart}[s]
		if offset >= min(h.OldLines, h.NewLines) {
			return 0
		}
		return [2]int{h.NewStart, h.OldStart}[s] + offset
	}
	if _, known := f.partners[hunk]; !known {
		f.partners[hunk] = f.align(h)
	}
	return f.partners[hunk][s][number]
}

// align pairs each removed line, in order, with the added line that is most like it.
func (f *File) align(h state.Hunk) partners {
	pairs := partners{{}, {}}
	next := h.NewStart
	for old := h.OldStart; old < h.OldStart+h.OldLines; old++ {
		best, bestScore := 0, minKept
		for n := next; n < h.NewStart+h.NewLines; n++ {
			if score := likeness(f.raw(before, old), f.raw(after, n)); score > bestScore {
				best, bestScore = n, score
			}
		}
		if best > 0 {
			pairs[before][old], pairs[after][best], next = best, old, best+1
		}
	}
	return pairs
}

// likeness is the share of two lines that is their common start and end.
func likeness(a, b string) float64 {
	a, b = strings.TrimSpace(a), strings.TrimSpace(b)
	if a == "" || b == "" || max(len(a), len(b)) > maxWordLine {
		return 0
	}
	shorter, same := min(len(a), len(b)), 0
	for same < shorter && a[same] == b[same] {
		same++
	}
	for i := 1; same < shorter && a[len(a)-i] == b[len(b)-i]; i++ {
		same++
	}
	return 2 * float64(same) / float64(len(a)+len(b))
}

// word matches a name, a run of spaces, or any one other character, so Chinese is compared by character.
var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w\p{Latin}\p{Cyrillic}\p{Greek}]+| +|.`) })

// changedWords returns the stretches that differ on each side, or none if the lines are too unlike.
func changedWords(lines [2]string) (changed [2][]paint.Range) {
	if max(len(lines[before]), len(lines[after])) > maxWordLine {
		return changed
	}
	const firstCode = 0x100
	var words []string
	var coded [2][]rune
	codes := map[string]rune{}
	for s, line := range lines {
		for _, w := range word().FindAllString(line, -1) {
			if _, known := codes[w]; !known {
				codes[w], words = firstCode+rune(len(words)), append(words, w)
			}
			coded[s] = append(coded[s], codes[w])
		}
	}
	differ := diffmatchpatch.New()
	var at [2]int
	kept := 0
	for _, piece := range differ.DiffCleanupSemantic(differ.DiffMainRunes(coded[before], coded[after], false)) {
		size := 0
		for _, code := range piece.Text {
			size += len(words[code-firstCode])
		}
		if piece.Type == diffmatchpatch.DiffEqual {
			at[before], at[after], kept = at[before]+size, at[after]+size, kept+2*size
			continue
		}
		s := after
		if piece.Type == diffmatchpatch.DiffDelete {
			s = before
		}
		changed[s], at[s] = append(changed[s], paint.Range{From: at[s], To: at[s] + size}), at[s]+size
	}
	indent := 2 * min(indentOf(lines[before]), indentOf(lines[after]))
	if float64(kept-indent) < minKept*float64(at[before]+at[after]-indent) {
		return [2][]paint.Range{}
	}
	return changed
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
