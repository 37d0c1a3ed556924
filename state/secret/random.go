package secret

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"loopgate/state/lazy"
)

// There are two tests of randomness, because the evidence differs. A value with nothing around it to
// say that it is a secret must pass the strict one, looksGenerated. A value that code assigns to a
// name such as "password" need only pass isPlausiblePassword.

var (
	alphanumericRun = lazy.Regexp(`[A-Za-z0-9+]{12,}`)
	hexOrUUID       = lazy.Regexp(`^([0-9a-f]{24,}|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})$`)
)

// looksGenerated tells a value that a program made from words that a person wrote.
func looksGenerated(value string) bool {
	return issuedValue().MatchString(value) || hexOrUUID().MatchString(value) || hasRandomRun(value)
}

func hasRandomRun(value string) bool {
	return slices.ContainsFunc(alphanumericRun().FindAllString(value, -1), alternatesClasses)
}

// alternatesClasses reports whether text keeps changing between capitals, small letters and digits.
func alternatesClasses(text string) bool {
	hasLower := text != strings.ToUpper(text)
	changes := 0
	for i := 1; i < len(text); i++ {
		previous, current := rune(text[i-1]), rune(text[i])
		startsHump := hasLower && unicode.IsLetter(previous) && unicode.IsUpper(current)
		if startsHump || unicode.IsDigit(previous) != unicode.IsDigit(current) {
			changes++
		}
	}
	return changes >= 4 && changes*4 >= len(text)
}

// isPlausiblePassword rules out simple words, placeholders, addresses and expressions.
func isPlausiblePassword(value string) bool {
	if isPlaceholder(value) || containsAny(value, "://", `\`, "$(") {
		return false
	}
	return hasDigit(value) && bitsPerByte(value) >= 3
}

// bitsPerByte is the Shannon entropy of the bytes of text.
func bitsPerByte(text string) float64 {
	var counts [256]float64
	for i := range len(text) {
		counts[text[i]]++
	}
	entropy := 0.0
	for _, count := range counts {
		if count > 0 {
			share := count / float64(len(text))
			entropy -= share * math.Log2(share)
		}
	}
	return entropy
}

// isPlaceholder reports whether a key is plainly made up.
func isPlaceholder(key string) bool {
	return containsAny(strings.ToLower(key), "example", "xxxx", "your", "changeme", "placeholder", "dummy", "fake", "${", "{{", "<", "0000")
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
