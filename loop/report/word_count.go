package report

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longWord is how many characters without a space count as one more word, so that no blob passes for a single one.
const longWord = 20

// unspacedScripts put no space between words, so each of their characters counts as one.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

func isUnspaced(r rune) bool { return r > unicode.MaxLatin1 && unicode.In(r, unspacedScripts...) }

// wordsOf yields where each word ends, and how many it counts as.
func wordsOf(text string) iter.Seq2[int, int] {
	endsWord := func(r rune) bool { return unicode.IsSpace(r) || isUnspaced(r) }
	return func(yield func(end, weight int) bool) {
		for rest := strings.TrimLeftFunc(text, unicode.IsSpace); rest != ""; {
			length := strings.IndexFunc(rest, endsWord)
			switch length {
			case -1:
				length = len(rest)
			case 0:
				_, length = utf8.DecodeRuneInString(rest)
			}
			if !yield(len(text)-len(rest)+length, 1+utf8.RuneCountInString(rest[:length])/longWord) {
				return
			}
			rest = strings.TrimLeftFunc(rest[length:], unicode.IsSpace)
		}
	}
}

// countWords takes markup and signs for words too, so a reader never meets more than it counts.
func countWords(text escaped) int {
	count := 0
	for _, weight := range wordsOf(string(text)) {
		count += weight
	}
	return count
}

// firstWords keeps at most limit words, and marks the cut. It splits no word, since half a key could not be masked later.
func firstWords(text string, limit int) string {
	kept := 0
	for end, weight := range wordsOf(text) {
		limit -= weight
		if limit < 0 {
			return text[:kept] + "…"
		}
		kept = end
	}
	return text
}

// fit returns the longest wording that has room, or "". The wording cuts its texts to the limit that it is given.
func fit(room, shortest int, wording func(limit int) escaped) escaped {
	var best escaped
	for low, high := shortest, room; low <= high; {
		limit := (low + high) / 2
		text := wording(limit)
		if countWords(text) <= room {
			best, low = text, limit+1
		} else {
			high = limit - 1
		}
	}
	return best
}
