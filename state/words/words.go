// Package words shapes short phrases for people: plurals, lists and cuts.
package words

import (
	"fmt"
	"strings"
)

// Plural gives a number with its noun: "1 case", "2 cases".
func Plural(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case noun == "criterion":
		return fmt.Sprintf("%d criteria", n)
	default:
		return fmt.Sprintf("%d %ss", n, noun)
	}
}

// List lists the first few names and counts the rest.
func List(names []string) string { return ListAtMost(names, 4) }

// ListAtMost is List with a bound of the caller's own.
func ListAtMost(names []string, shown int) string {
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown-1], ", "), len(names)-shown+1)
}

// Truncate folds text onto one line of at most limit characters.
func Truncate(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit-1]) + "…"
}

// At gives "file:line", or as much of it as is known.
func At(file string, line int) string {
	if file == "" || line <= 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}
