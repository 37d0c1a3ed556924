package report

import (
	"slices"
	"strings"

	"loopgate/state"
)

// tone is how a thing stands. It is never shown by colour alone.
type tone string

const (
	good  tone = "good"
	bad   tone = "bad"
	doubt tone = "doubt"
	back  tone = "back"
	claim tone = "claim" // an agent said it, and loopgate did not check
	plain tone = "plain"
)

// Mark is the tone's sign.
func (t tone) Mark() string {
	return map[tone]string{good: "✓", bad: "✗", doubt: "!", back: "↩", claim: "“", plain: "–"}[t]
}

// gravity sorts what is wrong before what is well.
func gravity(t tone) int { return slices.Index([]tone{bad, doubt, back, good, plain, claim}, t) }

func toneOf(outcome state.Outcome) tone {
	switch outcome {
	case state.Passed:
		return good
	case state.Failed, state.Broken:
		return bad
	case state.Empty:
		return doubt
	}
	return plain
}

// remark is a sentence with its source or subject.
type remark struct {
	Label, Text string
	Tone        tone
	// Where is a place in the code, and Anchor a place in the page.
	Where, Anchor string
	// Quotes is set for loopgate's own text, in which backticks enclose code.
	Quotes bool
}

// phrase is a stretch of a remark's text.
type phrase struct {
	Text string
	Code bool
}

// Phrases divides the text into prose and code.
func (r remark) Phrases() []phrase {
	const length = 2000
	parts := []string{clip(r.Text, length)}
	if r.Quotes && strings.Count(parts[0], "`")%2 == 0 {
		parts = strings.Split(parts[0], "`")
	}
	phrases := make([]phrase, len(parts))
	for i, part := range parts {
		phrases[i] = phrase{part, i%2 == 1}
	}
	return phrases
}

// A list longer than listedOpen is folded, and one longer than listedAtMost is cut.
const (
	listedOpen   = 6
	listedAtMost = 50
)

// listing is a list as it is shown.
type listing struct {
	Open, Folded []remark
	Cut          int
}

func split(remarks []remark) listing {
	if len(remarks) <= listedOpen {
		return listing{Open: remarks}
	}
	open := listedOpen - 1
	end := min(len(remarks), open+listedAtMost)
	return listing{Open: remarks[:open], Folded: remarks[open:end], Cut: len(remarks) - end}
}

const makerClaims = "The maker claims"
