package scan

import (
	"strings"
	"sync"
)

// Signals is the set of reasons to think that a line explains a failure.
// A larger value marks a more useful line, and 0 an ordinary one.
type Signals uint8

// The signals, least useful first.
const (
	SignalError      Signals = 1 << iota // it says that something went wrong
	SignalComparison                     // it gives an expected or an actual value
	SignalBothValues                     // it gives both, in the form "expected 6, got 3"
)

// HasError reports whether the line says that something went wrong.
func (s Signals) HasError() bool { return s&SignalError != 0 }

// HasValues reports whether the line gives an expected or an actual value, or both.
func (s Signals) HasValues() bool { return s >= SignalComparison }

// SignalsOf classifies a line of a failure's message, in which the lines of a diff are values too.
func SignalsOf(text string) Signals {
	if StartsWith(text, "+", "-", "< ", "> ", "left", "right", "Which is") || hasEqualityOperator(text) {
		return SignalComparison
	}
	return KeywordSignals(text)
}

func hasEqualityOperator(text string) bool {
	return strings.Contains(text, "= ") && Contains(text, " != ", "== ")
}

type keyword struct {
	text   string
	signal Signals
	whole  bool // it does not count inside a longer word
}

// keywordGroups holds words of at least three bytes.
var keywordGroups = []struct {
	signal Signals
	whole  bool
	words  []string
}{
	{SignalError, false, []string{"fail", "error", "exception", "panic", "fatal", "abort", "失败", "错误"}},
	{SignalError, true, []string{
		"cannot", "can't", "could not", "couldn't", "unable", "not found", "no such", "missing", "denied", "refused", "undefined",
		"invalid", "bad", "wrong", "timed out", "segmentation", "no module", "no rule", "unknown", "unrecognized", "killed",
	}},
	{SignalComparison, false, []string{"assert", "expect", "actual", "want", "mismatch", "differ", "equal", "期望", "实际"}},
	{SignalComparison, true, []string{"got", "received", "diff in", "but was", "should be", "instead of"}},
}

// keywordIndex finds keywords by a key of their first three bytes, so that a line is read only once.
var keywordIndex = sync.OnceValue(func() *[1 << 15][]keyword {
	var index [1 << 15][]keyword
	for _, group := range keywordGroups {
		for _, word := range group.words {
			key := rollKey(rollKey(rollKey(0, word[0]), word[1]), word[2])
			index[key] = append(index[key], keyword{word, group.signal, group.whole})
		}
	}
	return &index
})

// rollKey adds a byte to a key of the last three. Five bits of each are kept, which ignores case.
func rollKey(key uint16, c byte) uint16 { return (key<<5 | uint16(c&31)) & (1<<15 - 1) }

// KeywordSignals returns the signals of the keywords in text, whatever their case.
func KeywordSignals(text string) Signals {
	index := keywordIndex()
	var found Signals
	var key uint16
	for i := range len(text) {
		key = rollKey(key, text[i])
		for _, candidate := range index[key] {
			if i >= 2 && candidate.isAt(text, i-2) {
				found |= candidate.signal
			}
		}
	}
	return found
}

func (k keyword) isAt(text string, start int) bool {
	end := start + len(k.text)
	if end > len(text) {
		return false
	}
	for i := range len(k.text) {
		if text[start+i]|0x20 != k.text[i]|0x20 {
			return false
		}
	}
	if !k.whole {
		return true
	}
	startsWord := start == 0 || !isWordByte(text[start-1])
	endsWord := end == len(text) || !isWordByte(text[end])
	return startsWord && endsWord
}
