package coverage

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
)

// profile holds a record for each file, by the name that the tool gave it.
type profile map[string]*record

type record struct {
	lines map[int]*line
	// blocks are Go's, which need the source to be turned into lines.
	blocks []block
}

type position struct{ line, column int }

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.line, other.line), cmp.Compare(p.column, other.column))
}

// block runs from first up to last.
type block struct {
	first, last position
	hit         bool
}

func (b block) holds(p position) bool { return b.first.compare(p) <= 0 && p.compare(b.last) < 0 }

func (p profile) record(name string) *record {
	name = path.Clean(strings.ReplaceAll(strings.TrimPrefix(name, "file://"), `\`, "/"))
	if p[name] == nil {
		p[name] = &record{lines: map[int]*line{}}
	}
	return p[name]
}

func parse(raw []byte) (profile, error) {
	raw = bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\ufeff")))
	switch {
	case len(raw) == 0:
		return nil, nil
	case bytes.HasPrefix(raw, []byte("mode:")):
		return parseGo(string(raw))
	case raw[0] == '<':
		return parseCobertura(raw)
	case bytes.HasPrefix(raw, []byte("TN:")), bytes.HasPrefix(raw, []byte("SF:")), bytes.Contains(raw, []byte("\nSF:")):
		return parseLcov(string(raw))
	}
	return nil, errors.New("its format is unknown")
}

// ran reads a count, which tools also write as "-" or in floating point.
func ran(count string) bool {
	value, _ := strconv.ParseFloat(count, 64)
	return value > 0
}

func badLine(number int, text string) error {
	return fmt.Errorf("line %d is malformed: %.60q", number+1, text)
}
