package audit

import (
	"iter"
	"slices"
	"strings"

	"loopgate/gate/source"
)

type token struct {
	text string
	// offset and end bound what the file spells here, which for an alias is not the text.
	line, offset, end int32
	// index is the token's place in its code, and up that of the bracket around it, or -1.
	index, up int32
	// size is 1, or for an opening bracket the length of its group.
	size int32
	kind source.Kind
	// changed is set on a line that the change removes or adds.
	changed bool
	// implied is set on a brace or semicolon that only the layout gives.
	implied bool
}

func (t token) isLiteral() bool { return t.kind == source.String || t.kind == source.Number }
func (t token) isName() bool    { return t.kind == source.Identifier }

// tokens is a run of tokens. Its methods take any index, and find nothing outside the run.
type tokens []token

func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{up: -1, size: 1}
	}
	return ts[i]
}

func (ts tokens) text(i int) string { return ts.at(i).text }
func (ts tokens) last() token       { return ts.at(len(ts) - 1) }
func (ts tokens) line() int         { return max(1, int(ts.at(0).line)) }

func (ts tokens) is(i int, texts ...string) bool {
	return i >= 0 && i < len(ts) && slices.Contains(texts, ts[i].text)
}

// next returns the index after the token or the group at i.
func (ts tokens) next(i int) int { return i + int(ts.at(i).size) }

// from returns the tokens from i on.
func (ts tokens) from(i int) tokens { return ts[min(max(i, 0), len(ts)):] }

// inside returns what the bracket at i holds.
func (ts tokens) inside(i int) tokens {
	if end := ts.next(i); end > i+1 && end <= len(ts) {
		return ts[i+1 : end-1]
	}
	return nil
}

// find returns the index of the first of the texts that is outside all brackets, or -1.
func (ts tokens) find(texts ...string) int {
	for i := 0; i < len(ts); i = ts.next(i) {
		if ts.is(i, texts...) {
			return i
		}
	}
	return -1
}

// split parts the run at separators outside all brackets, leaving out empty parts.
func (ts tokens) split(separators ...string) []tokens {
	var parts []tokens
	for len(ts) > 0 {
		end := ts.find(separators...)
		if end < 0 {
			end = len(ts)
		}
		if end > 0 {
			parts = append(parts, ts[:end])
		}
		ts = ts.from(end + 1)
	}
	return parts
}

func (ts tokens) has(texts ...string) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return slices.Contains(texts, t.text) })
}

func (ts tokens) hasAny(names set) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return names[t.text] })
}

func (ts tokens) changed() bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.changed })
}

// holds reports whether the token lies within the run.
func (ts tokens) holds(t token) bool {
	return len(ts) > 0 && ts[0].index <= t.index && t.index <= ts.last().index
}

// key is equal for runs that differ only in layout, comments and the style of quotes.
func (ts tokens) key() string {
	return ts.spell(func(t token) string { return literalOf(t).key() })
}

// shape is equal for runs that differ only in their values.
func (ts tokens) shape() string {
	return ts.spell(func(token) string { return "#" })
}

func (ts tokens) spell(value func(token) string) string {
	var text strings.Builder
	for _, t := range ts {
		switch {
		case t.isLiteral() || isTruth(t.text):
			text.WriteString(value(t))
		case t.text == ";":
			continue
		default:
			text.WriteString(t.text)
		}
		text.WriteByte(' ')
	}
	return text.String()
}

// phrases finds any of several sequences of tokens. In a phrase, words are parted by spaces and
// alternatives by "/". ANY is one token or group, "…" is a few tokens of one statement,
// and ~word is a string that contains the word in any case.
type phrases map[string][][][]string

func phrasesOf(list ...string) phrases {
	byFirst := phrases{}
	for _, phrase := range list {
		var words [][]string
		for word := range strings.FieldsSeq(phrase) {
			words = append(words, strings.Split(word, "/"))
		}
		for _, first := range words[0] {
			byFirst[first] = append(byFirst[first], words[1:])
		}
	}
	return byFirst
}

// at reports whether a phrase starts at i.
func (p phrases) at(ts tokens, i int) bool {
	return slices.ContainsFunc(p[ts.text(i)], func(words [][]string) bool { return matches(ts, i+1, words) })
}

// all yields the first token of each phrase found.
func (p phrases) all(ts tokens) iter.Seq[token] {
	return func(yield func(token) bool) {
		for i, t := range ts {
			if (t.isName() || t.text == "#" || t.text == "@") && p.at(ts, i) && !yield(t) {
				return
			}
		}
	}
}

func (p phrases) in(ts tokens) bool {
	for range p.all(ts) {
		return true
	}
	return false
}

const maxGap = 16

func matches(ts tokens, i int, words [][]string) bool {
	for w, alternatives := range words {
		switch alternatives[0] {
		case "…":
			for end := min(i+maxGap, len(ts)); i < end && !ts.is(i, ";"); i++ {
				if matches(ts, i, words[w+1:]) {
					return true
				}
			}
			return false
		case "ANY":
			i = ts.next(i)
		default:
			if t := ts.at(i); !slices.ContainsFunc(alternatives, t.fits) {
				return false
			}
			i++
		}
	}
	return true
}

func (t token) fits(word string) bool {
	if part, ok := strings.CutPrefix(word, "~"); ok {
		return t.kind == source.String && strings.Contains(strings.ToLower(t.text), part)
	}
	return t.text == word
}
