package config

import (
	"slices"
	"sort"
	"strings"

	"github.com/BurntSushi/toml"
)

// depth counts the steps of the address that exist in the document.
func (d *document) depth(at address) int {
	value := d.root
	for i, step := range at {
		child, found := d.child(value, step)
		if !found {
			return i
		}
		value = child
	}
	return len(at)
}

func (d *document) child(parent toml.Primitive, step step) (toml.Primitive, bool) {
	if !step.inList {
		value, found := d.table(parent)[step.key]
		return value, found
	}
	items, _ := d.list(parent)
	if step.index >= len(items) {
		return toml.Primitive{}, false
	}
	return items[step.index], true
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
