package digest

import (
	"cmp"
	"slices"
)

// oddities finds the lines that are unlike the others. In a long run of lines
// that look alike, they are the failures, whatever their words.
type oddities struct {
	kinds [256]kindOfLine
	seen  int
}

type kindOfLine struct {
	skeleton uint32
	count    int
	first    string
	order    int
}

func (o *oddities) add(text string) {
	// Lines are alike if they have as many words, and the same letters in the first.
	var skeleton, words uint32
	for i := range min(len(text), 120) {
		if text[i] == ' ' {
			words++
		} else if words == 0 && !isDigit(text[i]) && i < 4 {
			skeleton = skeleton*31 + uint32(text[i])
		}
	}
	skeleton = skeleton*31 + words
	o.seen++
	kind := &o.kinds[mix(uint64(skeleton))%uint64(len(o.kinds))]
	if kind.count == 0 || kind.skeleton != skeleton {
		*kind = kindOfLine{skeleton: skeleton, first: text, order: o.seen}
	}
	kind.count++
}

// lines returns the lines that have no like, if they are few among many.
// Others is how many more lines were routine.
func (o *oddities) lines(others int) []string {
	odd := slices.DeleteFunc(slices.Clone(o.kinds[:]), func(k kindOfLine) bool { return k.count != 1 })
	if len(odd) > maxTextLines/2 || 3*len(odd) > o.seen+others {
		return nil
	}
	slices.SortFunc(odd, func(a, b kindOfLine) int { return cmp.Compare(a.order, b.order) })
	lines := make([]string, len(odd))
	for i, kind := range odd {
		lines[i] = kind.first
	}
	return lines
}
