package shell

import (
	"strings"
	"unicode"
)

// Commands built with these functions are stored in journals and looked up by their text,
// so the bytes that they give must not change between releases. That is why syntax.Quote is not used.

// Quote makes text one word of a command, always in single quotes.
func Quote(text string) string { return "'" + Escape(text) + "'" }

// QuoteIfNeeded is Quote, except that text with no special character is returned as it is.
func QuoteIfNeeded(text string) string {
	if text == "" || strings.ContainsFunc(text, isSpecial) {
		return Quote(text)
	}
	return text
}

// Escape spells text as it must stand between single quotes.
func Escape(text string) string { return strings.ReplaceAll(text, "'", `'\''`) }

func isSpecial(r rune) bool {
	plain := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("@%+=:,./_-", r)
	return !plain
}
