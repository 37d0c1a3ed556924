package scan

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"loopgate/state/lazy"
)

// StartsWith reports whether text has one of the prefixes, none of which may be empty.
func StartsWith(text string, prefixes ...string) bool {
	_, found := CutPrefix(text, prefixes...)
	return found
}

// CutPrefix is strings.CutPrefix for the first of the prefixes that text has. None may be empty.
func CutPrefix(text string, prefixes ...string) (string, bool) {
	if text == "" {
		return "", false
	}
	first := text[0]
	for _, prefix := range prefixes {
		if first == prefix[0] && strings.HasPrefix(text, prefix) {
			return text[len(prefix):], true
		}
	}
	return text, false
}

// EndsWith reports whether text has one of the suffixes, none of which may be empty.
func EndsWith(text string, suffixes ...string) bool {
	if text == "" {
		return false
	}
	last := text[len(text)-1]
	for _, suffix := range suffixes {
		if last == suffix[len(suffix)-1] && strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

// Contains reports whether text holds one of the parts.
func Contains(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// Before returns text up to the first separator, or all of it if there is none.
func Before(text, separator string) string {
	before, _, _ := strings.Cut(text, separator)
	return before
}

// BeforeAny returns text up to the first of the characters, or all of it if there is none.
func BeforeAny(text, characters string) string {
	if end := strings.IndexAny(text, characters); end >= 0 {
		return text[:end]
	}
	return text
}

// Printable makes text safe to show: valid UTF-8 with no control characters.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || changesLayout(r) {
			return ' '
		}
		return r
	}, text)
}

func changesLayout(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Clip returns a copy of text of about limit bytes at most. It keeps both ends,
// since a long message often ends in the actual value.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	head, tail := limit*2/3, len(text)-limit/3+len("…")
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + "…" + text[tail:]
}

// IsDecoration reports whether text is blank, a rule, an underline or the header of a diff's hunk.
func IsDecoration(text string) bool {
	for _, r := range text {
		if !strings.ContainsRune(" \t^~-=_|?*#+.─━│⎯═╭╰┌└┐┘┴", r) {
			return StartsWith(text, "@@ ")
		}
	}
	return true
}

// IsQuotedSource reports whether text is a line such as "> 12 | expect(total).toBe(3)".
func IsQuotedSource(text string) bool {
	text = strings.TrimLeft(text, ">% ")
	n := Digits(text)
	return n > 0 && StartsWith(text[n:], " |", "|", " │")
}

// IsDiffLine reports whether text is an added or a removed line of a diff.
func IsDiffLine(text string) bool { return StartsWith(text, "+", "-") }

// Pattern is a regular expression that is compiled on first use.
// A parser should try one only after a cheap test, since most lines are not in its format.
type Pattern func() *regexp.Regexp

// Lazy makes a Pattern.
func Lazy(expression string) Pattern {
	return lazy.Regexp(expression)
}

// Match reports whether text holds a match.
func (p Pattern) Match(text string) bool { return p().MatchString(text) }

// Groups returns the first match and its groups, or nil.
func (p Pattern) Groups(text string) []string { return p().FindStringSubmatch(text) }

func isBlank(c byte) bool    { return c == ' ' || c == '\t' }
func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isWordByte(c byte) bool { return isLetter(c) || IsDigit(c) || c == '_' }

// isSeparator holds the bytes that end a word or a path.
var isSeparator = [256]bool{
	' ': true, '\t': true, '"': true, '\'': true, '`': true, ',': true, ';': true, '=': true,
	'(': true, ')': true, '[': true, ']': true, '{': true, '}': true, '<': true, '>': true,
}
