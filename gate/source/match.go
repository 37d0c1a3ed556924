package source

import (
	"iter"
	"slices"
	"strings"
)

// MaxGap is how many tokens the "…" of a phrase may stand for.
const MaxGap = 16

// Match reports whether the tokens from i on begin with a phrase, such as "t . Skip/SkipNow (".
// Spaces divide the phrase into words, and "/" divides a word into alternatives. These words are special:
//
//	ONE     any one token
//	ANY     any one token, or a whole group in brackets
//	…       up to MaxGap tokens of one statement
//	NAME    an identifier or a keyword
//	STRING  a string
//	NUMBER  a number
//	~text   a string that contains the text, in any case
func (r Run) Match(i int, phrase string) bool {
	for phrase != "" {
		var word string
		word, phrase, _ = strings.Cut(phrase, " ")
		switch word {
		case "…":
			return r.matchAfterGap(i, phrase)
		case "ANY":
			i = r.Next(i)
		case "ONE":
			i++
		default:
			if i < 0 || i >= len(r) || !r[i].fitsOneOf(word) {
				return false
			}
			i++
		}
	}
	return true
}

// MatchBefore reports whether the tokens just before i are the phrase, which has no ANY and no "…".
func (r Run) MatchBefore(i int, phrase string) bool {
	return r.Match(i-strings.Count(phrase, " ")-1, phrase)
}

// StartsWith reports whether the run begins with the phrase.
func (r Run) StartsWith(phrase string) bool { return r.Match(0, phrase) }

// EndsWith reports whether the run ends with the phrase, which has no ANY and no "…".
func (r Run) EndsWith(phrase string) bool { return r.MatchBefore(len(r), phrase) }

func (r Run) matchAfterGap(i int, phrase string) bool {
	for end := min(i+MaxGap, len(r)); i < end && !r.Is(i, ";"); i++ {
		if r.Match(i, phrase) {
			return true
		}
	}
	return false
}

func (t Token) fitsOneOf(alternatives string) bool {
	for word := range strings.SplitSeq(alternatives, "/") {
		if t.fits(word) {
			return true
		}
	}
	return false
}

func (t Token) fits(word string) bool {
	switch word {
	case "NAME":
		return t.Kind == Identifier
	case "STRING":
		return t.Kind == String
	case "NUMBER":
		return t.Kind == Number
	}
	if part, ok := strings.CutPrefix(word, "~"); ok {
		return t.Kind == String && strings.Contains(strings.ToLower(t.Text), part)
	}
	return t.Text == word
}

// Pattern finds any of several phrases at the cost of one look-up a token.
// It maps the first word of each phrase to the rest.
type Pattern map[string][]string

// NewPattern takes phrases as Run.Match does. The first word of each must be plain text.
func NewPattern(phrases ...string) Pattern {
	p := Pattern{}
	for _, phrase := range phrases {
		alternatives, rest, _ := strings.Cut(phrase, " ")
		for first := range strings.SplitSeq(alternatives, "/") {
			p[first] = append(p[first], rest)
		}
	}
	return p
}

// At reports whether one of the phrases starts at i.
func (p Pattern) At(r Run, i int) bool {
	return slices.ContainsFunc(p[r.Text(i)], func(rest string) bool { return r.Match(i+1, rest) })
}

// All yields the first token of each phrase found.
func (p Pattern) All(r Run) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for i := range r {
			if p.At(r, i) && !yield(r[i]) {
				return
			}
		}
	}
}

// In reports whether one of the phrases is anywhere in the run.
func (p Pattern) In(r Run) bool {
	for range p.All(r) {
		return true
	}
	return false
}
