package audit

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// set is a set of words.
type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

func (s set) hasAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

// bag counts keys.
type bag map[string]int

// take removes one of the key, if there is one.
func (b bag) take(key string) bool {
	if b[key] <= 0 {
		return false
	}
	b[key]--
	return true
}

// pattern compiles on first use, which keeps start-up quick.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// wordsOf splits a name or a path into lower-case words: "src/checkAuth.ts" has four.
func wordsOf(text string) []string {
	var words []string
	for _, part := range strings.FieldsFunc(text, isSeparator) {
		start := 0
		for i := 1; i < len(part); i++ {
			if isUpper(part[i]) && (!isUpper(part[i-1]) || i+1 < len(part) && part[i+1] >= 'a') {
				words, start = append(words, strings.ToLower(part[start:i])), i
			}
		}
		words = append(words, strings.ToLower(part[start:]))
	}
	return words
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
func isUpper(c byte) bool     { return 'A' <= c && c <= 'Z' }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func startsWith(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
