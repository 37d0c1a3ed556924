package source

import (
	"slices"
	"strings"
	"unicode"
)

// Set is a set of words.
type Set map[string]bool

// SetOf makes a set of the words in a text, which white space divides.
func SetOf(words string) Set {
	s := Set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

// HasAny reports whether one of the words is in the set.
func (s Set) HasAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

// HasWordOf reports whether one of the Words of a name or a path is in the set.
func (s Set) HasWordOf(name string) bool { return s.HasAny(Words(name)) }

// Words splits a name or a path into lower-case words: "src/checkAuth.ts" has four.
func Words(name string) []string {
	var words []string
	for _, part := range strings.FieldsFunc(name, IsSeparator) {
		start := 0
		for i := 1; i < len(part); i++ {
			if startsWord(part, i) {
				words = append(words, strings.ToLower(part[start:i]))
				start = i
			}
		}
		words = append(words, strings.ToLower(part[start:]))
	}
	return words
}

// startsWord is true of the A in checkAuth, and of the S in HTTPServer.
func startsWord(name string, i int) bool {
	if !IsCapitalized(name[i:]) {
		return false
	}
	lowerCaseFollows := i+1 < len(name) && name[i+1] >= 'a'
	return lowerCaseFollows || !IsCapitalized(name[i-1:])
}

// IsSeparator reports whether the character is neither a letter nor a digit.
func IsSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// IsCapitalized reports whether the text starts with an ASCII capital.
func IsCapitalized(text string) bool { return text != "" && 'A' <= text[0] && text[0] <= 'Z' }

// ContainsAny reports whether the text contains one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// HasAnyPrefix reports whether the text starts with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// HasAnySuffix reports whether the text ends with one of the suffixes.
func HasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
