package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"

	"loopgate/state"
)

// fault is something wrong with one value of a file.
type fault struct {
	at         address
	text, hint string
}

// address leads from the top of a file to a value.
type address []step

// step enters a table by key, or a list by index.
type step struct {
	key    string
	index  int
	inList bool
}

func top(key string) address { return address{{key: key}} }

func (a address) key(key string) address { return append(slices.Clip(a), step{key: key}) }
func (a address) index(i int) address    { return append(slices.Clip(a), step{index: i, inList: true}) }
func (a address) inList() bool           { return a[len(a)-1].inList }

func (a address) keys() toml.Key {
	var keys toml.Key
	for _, step := range a {
		if !step.inList {
			keys = append(keys, step.key)
		}
	}
	return keys
}

func (a address) last() string {
	keys := a.keys()
	return keys[len(keys)-1]
}

func (a address) String() string { return a.keys().String() }

func (a address) fault(hint, format string, args ...any) *fault {
	return &fault{at: a, text: withoutControls(fmt.Sprintf(format, args...)), hint: withoutControls(hint)}
}

func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func syntaxError(name, text string, err error) error {
	parsing, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		parsing.Message = err.Error()
	}
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	line := min(max(parsing.Position.Line, 1), len(lines))
	return state.Hinted(syntaxHint(lines[line-1]), "%s:%d: %s", name, line, withoutControls(parsing.Message))
}

func syntaxHint(line string) string {
	switch {
	case strings.HasPrefix(line, "```"):
		return "remove the Markdown fence around the settings"
	case strings.ContainsAny(line, "\u00a0\u3000\u200b"):
		return "the line holds a special space, as pasted text often does; type it again"
	case strings.Contains(line, `\`):
		return `put text with backslashes in single quotes: 'a\b'`
	}
	return `the file is TOML: each key once, as key = "text in straight quotes", with lists in [brackets]`
}
