// Package words shapes short phrases for people: plurals, lists and cuts.
package words

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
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

// OneLine turns each run of white space into one space, and drops any at the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Lines splits text into lines, without their endings.
func Lines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// Capitalize puts the first letter in upper case.
func Capitalize[Text ~string](text Text) string {
	first, size := utf8.DecodeRuneInString(string(text))
	if first == utf8.RuneError {
		return string(text)
	}
	return string(unicode.ToUpper(first)) + string(text[size:])
}

// Clip keeps at most limit characters, with their spacing, and marks the cut.
func Clip(text string, limit int) string {
	kept := 0
	for at := range text {
		if kept == limit {
			return text[:at] + "…"
		}
		kept++
	}
	return text
}

// Truncate folds text onto one line of at most limit characters.
func Truncate(text string, limit int) string {
	runes := []rune(OneLine(text))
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
