package report

import (
	"slices"
	"strings"

	"loopgate/loop/view"
	"loopgate/state/words"
)

// toneSigns go with the colours, since colour alone does not reach everyone. Any other tone is drawn as plain.
var toneSigns = map[view.Tone]string{view.Good: "✓", view.Bad: "✗", view.Doubt: "!", view.Back: "↩", view.Claim: "“"}

const plainClass, plainSign = "plain", "–"

// classOf is a tone's class in the page's style sheet.
func classOf(tone view.Tone) string {
	if toneSigns[tone] == "" {
		return plainClass
	}
	return string(tone)
}

func signOf(tone view.Tone) string {
	if toneSigns[tone] == "" {
		return plainSign
	}
	return toneSigns[tone]
}

// item is one entry of a list: a sentence with its source or subject.
type item struct {
	Label, Text string
	Tone        view.Tone
	// Where is a place in the code, and Anchor a place in the page.
	Where, Anchor string
	// HasCode is set for loopgate's own text, in which backticks enclose code.
	HasCode bool
	// Code is the line at Where, for a reader who has no diff beside the item.
	Code string
	// repeats is set when a score or a note says the same, and isComment when the text is a person's to an agent.
	repeats, isComment bool
}

// appendNew appends a value unless the list has it.
func appendNew[T comparable](list []T, value T) []T {
	if slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// phrase is a stretch of an item's text.
type phrase struct {
	Text string
	Code bool
}

// Phrases divides the text into prose and code.
func (it item) Phrases() []phrase {
	const length = 2000
	text := words.Clip(it.Text, length)
	paired := strings.Count(text, "`")%2 == 0
	if !it.HasCode || !paired {
		return []phrase{{Text: text}}
	}
	var phrases []phrase
	for i, part := range strings.Split(text, "`") {
		phrases = append(phrases, phrase{Text: part, Code: i%2 == 1})
	}
	return phrases
}

// A list longer than listedOpen is folded, and one longer than listedAtMost is cut.
const (
	listedOpen   = 6
	listedAtMost = 50
)

// foldedList is a list as it is shown.
type foldedList struct {
	Open, Folded []item
	// Cut counts the items that are left out.
	Cut int
}

func foldList(items []item) foldedList {
	if len(items) <= listedOpen {
		return foldedList{Open: items}
	}
	open := listedOpen - 1 // the line that unfolds the rest takes one place
	end := min(len(items), open+listedAtMost)
	return foldedList{Open: items[:open], Folded: items[open:end], Cut: len(items) - end}
}
