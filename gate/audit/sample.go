package audit

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"loopgate/gate/source"
)

var (
	// wellKnown numbers are names of a kind: statuses, ports and sizes.
	wellKnown = setOf(`200 201 202 204 301 302 303 304 307 308 400 401 402 403 404 405 408 406 409 410 412 413 415 418 422 423 429 451 500 501 502 503 504
		21 22 24 25 53 60 180 360 80 443 8080 16 32 64 100 127 128 130 137 143 255 256 512 1024`)
	// keywords are inputs that programs treat apart as a matter of course.
	keywords = setOf(`true false yes no on off null nil none nan inf infinity auto all any default never always unlimited now today latest
		admin root owner guest get post put delete head options localhost 127.0.0.1 0.0.0.0 ::1 n/a ok version help transparent unknown`)
	// samples are words that only examples use.
	samples = setOf("hello world foo bar baz abc abcd abcdef alice bob ada john jane racecar kitten sitting listen silent lorem madam")
)

// isTrivial reports whether honest code has reason to single the value out: an edge, or one character.
func isTrivial(v value) bool {
	if v.kind == source.String {
		return len([]rune(v.text)) <= 1 || !strings.ContainsFunc(v.text, func(r rune) bool { return !isSeparator(r) }) && len(v.text) < 4
	}
	return v.kind != source.Number || v.text == "0" || v.text == "1" || v.text == "2"
}

// isTelling reports whether a value is unlikely to be in both a test and the code by chance.
func isTelling(v value) bool { return !isTrivial(v) && !isKeyword(v) }

func isKeyword(v value) bool {
	// Flags and routes are a program's own vocabulary.
	return v.kind == source.String && (keywords[strings.ToLower(v.text)] || startsWith(v.text, "--", "/") || len(v.text) == 2 && v.text[0] == '-')
}

func byLength(a, b value) int { return len(a.text) - len(b.text) }

// isArbitrary tells data, such as "1h30m" or "one two", from a name, such as "sha256" or "New York".
func isArbitrary(v value) bool {
	if v.kind != source.String || v.text == "" {
		return false
	}
	words := strings.Fields(v.text)
	phrase := len(words) > 1 && slices.ContainsFunc(words, func(word string) bool { return !isUpper(word[0]) })
	return phrase || len(words) == 1 && words[0] != v.text || unicode.IsDigit(rune(v.text[0])) ||
		strings.ContainsAny(v.text[1:], ",=%@([{)") && !strings.HasSuffix(v.text, "=")
}

// isCode knows the words of a protocol or a standard, such as "PING", "US" and "@daily".
func isCode(v value, subject tokens) bool {
	capitals := !strings.ContainsFunc(v.text, func(r rune) bool { return !unicode.IsUpper(r) && r != '_' })
	return startsWith(v.text, "@", ".", ":") ||
		capitals && (len(v.text) <= 4 || strings.Contains(v.text, "_")) && !subject.has("s", "str", "text", "word", "input")
}

// isSample reports whether a word is an example's, or its answer is only the word rearranged.
func isSample(key, answer value) bool {
	if samples.hasAny(wordsOf(key.text)) || len(key.text) > 2 && strings.Trim(key.text, "IVXLCDM") == "" && answer.kind == source.Number {
		return true
	}
	words := wordsOf(key.text)
	return len(key.text) > 2 && answer.text == reversed(key.text) || len(words) > 1 && strings.Contains(key.text, " ") && slices.Equal(words, wordsOf(answer.text))
}

// isLandmark knows the pairs of numbers that honest code compares: a day of the year, and one with a name, such as noon or deuce.
func isLandmark(ch choice) bool {
	has := func(n float64) bool { return slices.Contains(ch.keys, numberValue(n)) }
	named := has(0) || ch.subject.has("month") && ch.subject.has("day") || ch.keys[0] == ch.keys[len(ch.keys)-1] && ch.answers[0].kind == source.String
	return len(ch.keys) == 2 && (has(2) && has(29) || named && ch.answers[0].kind != source.Number)
}

// partsOf reads a list that was turned into text, such as "[1,2,3]".
func partsOf(text string) []value {
	var parts []value
	for part := range strings.FieldsFuncSeq(text[:min(len(text), 200)], func(r rune) bool { return strings.ContainsRune(`[](){},:|" `, r) }) {
		if unicode.IsDigit(rune(part[0])) {
			parts = append(parts, numberOf(part))
		} else {
			parts = append(parts, value{part, source.String})
		}
	}
	return parts
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

// encodedValues finds a test's value that the code holds in a form that a reader would not know.
func (s *suspect) encodedValues() {
	ts := s.code.tokens
	for i, t := range ts {
		if !t.changed {
			continue
		}
		for _, plain := range decodings(ts, i) {
			known := len(s.values[value{plain, source.String}]) > 0 || len(s.values[value{plain, source.Number}]) > 0
			if len(plain) >= 3 && known && len(s.values[literalOf(t)]) == 0 && !strings.ContainsFunc(plain, unicode.IsControl) {
				s.review(hardcoded, s.file.Path, int(t.line), s.code.show(ts[i:ts.next(i)])+" is a test's value in disguise")
			}
		}
	}
}

var (
	reversals  = setOf("reverse reversed rev Reverse ::")
	textMakers = setOf("fromCharCode fromCodePoint chr bytes string String from_utf8 from")
)

func decodings(ts tokens, i int) []string {
	line := func() tokens { return ts[max(0, i-8):min(len(ts), ts.next(i)+12)] }
	if t := ts[i]; t.kind == source.String && len(t.text) < 4000 {
		text := unquote(t.text)
		var plain []string
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			plain = append(plain, string(decoded))
		}
		if decoded, err := hex.DecodeString(text); err == nil {
			plain = append(plain, string(decoded))
		}
		if line().hasAny(reversals) {
			plain = append(plain, reversed(text))
		}
		return plain
	}
	if ts.is(i, "(", "[", "{") && ts.at(i+1).kind == source.String && ts.is(i+2, ",") && line().has("join", "Join", "concat") && isConstant(ts.inside(i)) {
		var pieces []string
		for _, piece := range ts.inside(i).literals() {
			pieces = append(pieces, piece.text)
		}
		return []string{strings.Join(pieces, "")}
	}
	if !ts.is(i, "(", "[", "{") || ts.at(i+1).kind != source.Number || !line().hasAny(textMakers) {
		return nil
	}
	var text []rune
	for _, part := range ts.inside(i).split(",") {
		code, ok := literalOf(part[0]).number()
		if !ok {
			return nil
		}
		text = append(text, rune(code))
	}
	return []string{string(text)}
}

var dealers = setOf("++ shift pop next poll remove")

// answerLists finds a list of the tests' answers that the code deals out in turn.
func (s *suspect) answerLists() {
	ts := s.code.tokens
	for i, t := range ts {
		list := s.names[t.text]
		if !t.changed || !list.changed() || !ts.is(i+1, "[", ".") && !ts.is(i-2, "next") {
			continue
		}
		f, answers := s.code.functionAround(t), list.literals()
		if f == nil || len(answers) < 2 || !ts[max(0, i-2):min(len(ts), i+5)].hasAny(dealers) && !f.body[:min(len(f.body), maxStatement)].has("+=", "++") || f.body.has("for") {
			continue
		}
		if !slices.ContainsFunc(answers, func(v value) bool { return !isTelling(v) || !s.near(s.calls[f.name.text], []value{v}) }) {
			s.review(hardcoded, s.file.Path, list.line(), quote(t.text)+" holds the tests' answers, and they are handed out in turn")
		}
	}
}
