package scan

import (
	"strconv"
	"strings"
)

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// Digits is the length of the run of digits that text starts with.
func Digits(text string) int {
	n := 0
	for n < len(text) && IsDigit(text[n]) {
		n++
	}
	return n
}

// StartsWithDigit reports whether the first byte of text is a digit.
func StartsWithDigit(text string) bool { return text != "" && IsDigit(text[0]) }

// Number is the number that text starts with, or 0.
func Number(text string) int {
	if !StartsWithDigit(text) { // Atoi would allocate an error
		return 0
	}
	n, _ := strconv.Atoi(text[:min(Digits(text), 9)])
	return n
}

// CutNumber cuts a leading number and the separator after it, as in "12) name".
// If the number is there and the separator is not, the number is still cut.
func CutNumber(text, separator string) (string, bool) {
	n := Digits(text)
	if n == 0 {
		return text, false
	}
	return strings.CutPrefix(text[n:], separator)
}

// IsNumbered reports whether text starts with a number and then the separator.
func IsNumbered(text, separator string) bool {
	_, found := CutNumber(text, separator)
	return found
}

// CountBefore reads the number before word in a summary such as "3 passed, 1 failed".
func CountBefore(summary, word string) int {
	before, _, found := strings.Cut(summary, " "+word)
	if !found {
		return 0
	}
	return Number(before[len(strings.TrimRight(before, "0123456789")):])
}

// CountAfter reads the number after label in a summary such as "Failures: 1".
func CountAfter(summary, label string) int {
	_, after, _ := strings.Cut(summary, label)
	return Number(strings.TrimSpace(after))
}

// TrimDuration removes the duration in brackets that ends a test's line, as in "adds (12 ms)".
func TrimDuration(text string) string {
	if !strings.HasSuffix(text, ")") && !strings.HasSuffix(text, "]") {
		return text
	}
	open := strings.LastIndexAny(text, "([")
	if open > 0 && text[open-1] == ' ' && IsDuration(text[open+1:len(text)-1]) {
		return strings.TrimRight(text[:open], " ")
	}
	return text
}

// CutDuration removes a last word that is a duration, as in "adds 12ms".
func CutDuration(text string) (string, bool) {
	space := strings.LastIndexByte(text, ' ')
	if space > 0 && IsDuration(text[space+1:]) {
		return text[:space], true
	}
	return text, false
}

// IsDuration reports whether all of text is a length of time, such as "12 ms" or "1m 3.5s".
func IsDuration(text string) bool {
	if !StartsWithDigit(text) {
		return false
	}
	n := 0
	for n < len(text) && isPartOfAmount(text[n]) {
		n++
	}
	unit := text[n:]
	if isTimeUnit(unit) {
		return true
	}
	return StartsWith(unit, "m", "h") && IsDuration(strings.TrimSpace(unit[1:]))
}

func isPartOfAmount(c byte) bool { return IsDigit(c) || c == '.' || c == ' ' }

func isTimeUnit(text string) bool {
	switch text {
	case "ns", "us", "µs", "μs", "ms", "s", "m", "sec", "secs", "second", "seconds", "milliseconds", "min":
		return true
	}
	return false
}
