package shell

import (
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"
)

// An Expander gives the text that stands for a part of a word that is known only when the script runs,
// such as $name or $(command).
type Expander func(syntax.WordPart) string

// Placeholder returns an Expander that gives the same text for every part.
func Placeholder(text string) Expander {
	return func(syntax.WordPart) string { return text }
}

// Word returns a word's text without its quotes. Backslashes stay as they are written.
func Word(word *syntax.Word, expander Expander) string {
	return joinParts(word.Parts, expander)
}

// Words is Word for each of the words.
func Words(words []*syntax.Word, expander Expander) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = Word(word, expander)
	}
	return texts
}

func joinParts(parts []syntax.WordPart, expander Expander) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(joinParts(part.Parts, expander))
		default:
			text.WriteString(expander(part))
		}
	}
	return text.String()
}

// Value returns what a shell with no variables set would make of a word: quotes and backslashes are resolved.
// A word that needs a command to be run has the value "".
func Value(word *syntax.Word) string {
	fields, _ := expand.Fields(&expand.Config{}, word)
	return strings.Join(fields, " ")
}

// Arguments returns the values of the words of one simple command, as a shell with no variables set would pass them.
func Arguments(command string) ([]string, error) {
	return shell.Fields(command, func(string) string { return "" })
}

// RoughWords splits text at spaces, quotes and operators without parsing it.
// It suits text that may not be valid shell, and it also finds the words of a command that is quoted inside another.
func RoughWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(";&|()\"'`", r)
	})
}

// RoughCommands splits text at line ends and at the operators between commands, even inside quotes.
func RoughCommands(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(";&|\n", r) })
}
