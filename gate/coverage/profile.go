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
	case bytes.HasPrefix(raw, []byte("TN:")) || bytes.HasPrefix(raw, []byte("SF:")) || bytes.Contains(raw, []byte("\nSF:")):
		return parseLcov(string(raw))
	}
	return nil, errors.New("its format is unknown")
}

func badLine(number int, text string) error {
	return fmt.Errorf("line %d is malformed: %.60q", number+1, text)
}

// parseGo also takes several profiles joined into one.
func parseGo(text string) (profile, error) {
	parsed := profile{}
	for i, row := range strings.Split(text, "\n") {
		if row = strings.TrimSpace(row); row == "" || strings.HasPrefix(row, "mode:") {
			continue
		}
		colon := strings.LastIndexByte(row, ':')
		var n [6]uint64 // first line and column, last line and column, statements, count
		fields := strings.FieldsFunc(row[colon+1:], func(r rune) bool { return r == '.' || r == ',' || r == ' ' })
		if colon <= 0 || len(fields) != len(n) {
			return nil, badLine(i, row)
		}
		for j, field := range fields {
			var err error
			if n[j], err = strconv.ParseUint(field, 10, 62); err != nil || n[0] == 0 {
				return nil, badLine(i, row)
			}
		}
		if record := parsed.record(row[:colon]); n[4] > 0 {
			record.blocks = append(record.blocks, block{position{int(n[0]), int(n[1])}, position{int(n[2]), int(n[3])}, n[5] > 0})
		}
	}
	return parsed, nil
}

func parseLcov(text string) (profile, error) {
	parsed := profile{}
	var current *record
	for i, row := range strings.Split(text, "\n") {
		tag, value, _ := strings.Cut(strings.TrimSpace(row), ":")
		if tag == "SF" {
			current = parsed.record(value)
		}
		if tag != "DA" && tag != "BRDA" {
			continue
		}
		fields := strings.Split(value, ",")
		number, err := strconv.Atoi(fields[0])
		if err != nil || current == nil || len(fields) < 2 {
			return nil, badLine(i, row)
		}
		if tag == "DA" {
			line := lineOf(current.lines, number)
			line.hit = line.hit || ran(fields[1])
			continue
		}
		// A branch may sit on a line that starts no statement, which has run if the branch has.
		last := len(fields) - 1
		line := lineOf(current.lines, number)
		line.take(strings.Join(fields[1:last], ","), ran(fields[last]))
		line.hit = line.hit || ran(fields[last])
	}
	return parsed, nil
}

// ran reads a count, which tools also write as "-" or in floating point.
func ran(count string) bool {
	value, _ := strconv.ParseFloat(count, 64)
	return value > 0
}
