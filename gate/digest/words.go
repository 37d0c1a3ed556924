package digest

import "sync"

// tone is a set of the kinds of telling word in a line.
type tone uint8

const (
	alarming    tone = 1 << iota // something went wrong
	comparing                    // a value is set against another
	contrasting                  // both values, as gist words them
)

type word struct {
	text  string
	tone  tone
	whole bool // it does not count inside a longer word
}

var tellingWords = []word{
	{"fail", alarming, false}, {"error", alarming, false}, {"exception", alarming, false},
	{"panic", alarming, false}, {"fatal", alarming, false}, {"abort", alarming, false},
	{"cannot", alarming, true}, {"can't", alarming, true}, {"could not", alarming, true}, {"couldn't", alarming, true},
	{"unable", alarming, true}, {"not found", alarming, true}, {"no such", alarming, true}, {"missing", alarming, true},
	{"denied", alarming, true}, {"refused", alarming, true}, {"undefined", alarming, true}, {"invalid", alarming, true},
	{"bad", alarming, true}, {"wrong", alarming, true}, {"timed out", alarming, true}, {"segmentation", alarming, true},
	{"no module", alarming, true}, {"no rule", alarming, true}, {"unknown", alarming, true}, {"unrecognized", alarming, true}, {"killed", alarming, true},
	{"assert", comparing, false}, {"expect", comparing, false}, {"actual", comparing, false},
	{"want", comparing, false}, {"got", comparing, true}, {"received", comparing, true},
	{"mismatch", comparing, false}, {"differ", comparing, false}, {"diff in", comparing, true}, {"but was", comparing, true},
	{"equal", comparing, false}, {"should be", comparing, true}, {"instead of", comparing, true},
	{"失败", alarming, false}, {"错误", alarming, false}, {"期望", comparing, false}, {"实际", comparing, false},
}

// wordIndex finds words by their first three bytes, so that a line is read once.
var wordIndex = sync.OnceValue(func() *[1 << 15][]uint8 {
	var index [1 << 15][]uint8
	for i, w := range tellingWords {
		key := roll(roll(roll(0, w.text[0]), w.text[1]), w.text[2])
		index[key] = append(index[key], uint8(i))
	}
	return &index
})

func roll(key uint16, c byte) uint16 { return (key<<5 | uint16(c&31)) & (1<<15 - 1) }

// wordsIn returns the tones of the telling words in text, whatever their case.
func wordsIn(text string) tone {
	index := wordIndex()
	var found tone
	var key uint16
	for i := range len(text) {
		key = roll(key, text[i])
		for _, candidate := range index[key] {
			if w := &tellingWords[candidate]; i >= 2 && w.standsAt(text, i-2) {
				found |= w.tone
			}
		}
	}
	return found
}

func (w *word) standsAt(text string, start int) bool {
	end := start + len(w.text)
	if end > len(text) {
		return false
	}
	for i := range len(w.text) {
		if text[start+i]|0x20 != w.text[i]|0x20 {
			return false
		}
	}
	return !w.whole || (start == 0 || !isWord(text[start-1])) && (end == len(text) || !isWord(text[end]))
}
