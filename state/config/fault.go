package config

import (
	"errors"
	"fmt"
	"slices"
	"sort"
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
	return &fault{at: a, text: oneLine(fmt.Sprintf(format, args...)), hint: oneLine(hint)}
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// depth counts the steps of the address that exist in the document.
func (d *document) depth(at address) int {
	value := d.root
	for i, step := range at {
		var found bool
		if !step.inList {
			value, found = d.table(value)[step.key]
		} else if items, _ := d.list(value); step.index < len(items) {
			value, found = items[step.index], true
		}
		if !found {
			return i
		}
	}
	return len(at)
}

// lineOf finds the line of a value, or of the table that lacks it. The library keeps
// one position for a key however often it is repeated, so this looks for the shortest
// beginning of the file that holds the value.
func lineOf(text string, at address) int {
	lines := strings.SplitAfter(text, "\n")
	// wholeStatements parses the most lines, up to n, that do not end inside a value.
	wholeStatements := func(n int) (*document, int) {
		for ; ; n-- {
			if doc, err := parse(strings.Join(lines[:n], "")); err == nil {
				return doc, n
			}
		}
	}
	whole, _ := wholeStatements(len(lines))
	at = at[:whole.depth(at)]
	if len(at) == 0 {
		return 1
	}
	last := sort.Search(len(lines), func(n int) bool {
		doc, _ := wholeStatements(n)
		return doc.depth(at) == len(at)
	})
	_, before := wholeStatements(last - 1)
	within := slices.IndexFunc(lines[before:last], func(line string) bool { return assigns(line, at.last()) })
	return before + max(within, 0) + 1
}

func assigns(line, key string) bool {
	return strings.Contains(strings.NewReplacer(" ", "", "\t", "", "{", ",").Replace(","+line), ","+key+"=")
}

func syntaxError(name, text string, err error) error {
	parsing, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		parsing.Message = err.Error()
	}
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	line := min(max(parsing.Position.Line, 1), len(lines))
	return state.Hinted(syntaxHint(lines[line-1]), "%s:%d: %s", name, line, oneLine(parsing.Message))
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
