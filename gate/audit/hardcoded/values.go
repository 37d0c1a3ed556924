package hardcoded

import (
	"slices"
	"strings"
	"unicode"

	"loopgate/gate/source"
)

// This file tells the values that honest code singles out from those that only a test would have.

var (
	// wellKnownNumbers are statuses, ports and sizes.
	wellKnownNumbers = source.SetOf(`200 201 202 204 301 302 303 304 307 308 400 401 402 403 404 405 408 406 409 410 412 413 415 418 422 423 429 451 500 501 502 503 504
		21 22 24 25 53 60 180 360 80 443 8080 16 32 64 100 127 128 130 137 143 255 256 512 1024`)
	// keywords are inputs that programs treat apart as a matter of course.
	keywords = source.SetOf(`true false yes no on off null nil none nan inf infinity auto all any default never always unlimited now today latest
		admin root owner guest get post put delete head options localhost 127.0.0.1 0.0.0.0 ::1 n/a ok version help transparent unknown`)
	// exampleWords are words that only examples use.
	exampleWords = source.SetOf("hello world foo bar baz abc abcd abcdef alice bob ada john jane racecar kitten sitting listen silent lorem madam")
)

// isDistinctive reports whether a value is unlikely to be in both a test and the code by chance.
func isDistinctive(v source.Value) bool { return !isTrivial(v) && !isKeyword(v) }

// isTrivial reports whether the value is an edge case: a boolean, a number up to 2, one character or a little punctuation.
func isTrivial(v source.Value) bool {
	switch v.Kind {
	case source.String:
		isShortPunctuation := len(v.Text) < 4 && strings.TrimFunc(v.Text, source.IsSeparator) == ""
		return len([]rune(v.Text)) <= 1 || isShortPunctuation
	case source.Number:
		return v.Text == "0" || v.Text == "1" || v.Text == "2"
	}
	return true
}

// isKeyword also recognizes flags and routes, which are a program's own vocabulary.
func isKeyword(v source.Value) bool {
	if v.Kind != source.String {
		return false
	}
	isShortFlag := len(v.Text) == 2 && v.Text[0] == '-'
	return keywords[strings.ToLower(v.Text)] || source.HasAnyPrefix(v.Text, "--", "/") || isShortFlag
}

// isOdd is true of longer free text, and of a number that is no day of a month, not round and not well known.
func isOdd(v source.Value) bool {
	if n, ok := v.Number(); ok {
		return n > 31 && !wellKnownNumbers[v.Text] && !strings.HasSuffix(v.Text, "0")
	}
	return isFreeText(v) && len(v.Text) > 5
}

// isFreeText tells data, such as "1h30m" or "one two", from a name, such as "sha256" or "New York".
func isFreeText(v source.Value) bool {
	if v.Kind != source.String || v.Text == "" {
		return false
	}
	words := strings.Fields(v.Text)
	isPhrase := len(words) > 1 && slices.ContainsFunc(words, func(word string) bool { return !source.IsCapitalized(word) })
	isPadded := len(words) == 1 && words[0] != v.Text
	hasPunctuation := strings.ContainsAny(v.Text[1:], ",=%@([{)") && !strings.HasSuffix(v.Text, "=")
	return isPhrase || isPadded || hasPunctuation || unicode.IsDigit(rune(v.Text[0]))
}

// isProtocolWord recognizes the words of a protocol or a standard, such as "PING", "US" and "@daily".
func isProtocolWord(v source.Value, subject source.Run) bool {
	if source.HasAnyPrefix(v.Text, "@", ".", ":") {
		return true
	}
	isInCapitals := !strings.ContainsFunc(v.Text, func(r rune) bool { return !unicode.IsUpper(r) && r != '_' })
	looksLikeCode := len(v.Text) <= 4 || strings.Contains(v.Text, "_")
	subjectIsAnyText := subject.Has("s", "str", "text", "word", "input")
	return isInCapitals && looksLikeCode && !subjectIsAnyText
}

// isTextbookExample recognizes a word such as "hello", a Roman numeral with its number, and a text whose answer only rearranges it.
func isTextbookExample(key, answer source.Value) bool {
	words := source.Words(key.Text)
	isRomanNumeral := len(key.Text) > 2 && strings.Trim(key.Text, "IVXLCDM") == "" && answer.Kind == source.Number
	isReversed := len(key.Text) > 2 && answer.Text == reversed(key.Text)
	isReformatted := len(words) > 1 && strings.Contains(key.Text, " ") && slices.Equal(words, source.Words(answer.Text))
	return exampleWords.HasAny(words) || isRomanNumeral || isReversed || isReformatted
}

// isWellKnownPair recognizes two numbers that honest code compares at once: a day of the year, or a pair with a name, such as noon or deuce.
func isWellKnownPair(b branch) bool {
	if len(b.keys) != 2 {
		return false
	}
	has := func(n float64) bool { return slices.Contains(b.keys, source.NumberValue(n)) }
	isLeapDay := has(2) && has(29)
	if isLeapDay {
		return true
	}
	answer := b.answers[0]
	if answer.Kind == source.Number {
		return false
	}
	isDate := b.subject.Has("month") && b.subject.Has("day")
	isNamedTie := b.keys[0] == b.keys[1] && answer.Kind == source.String
	return has(0) || isDate || isNamedTie
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}
