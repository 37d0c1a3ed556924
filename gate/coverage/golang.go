package coverage

import (
	"strconv"
	"strings"
)

// parseGo also takes several profiles joined into one.
func parseGo(text string) (profile, error) {
	parsed := profile{}
	for i, row := range strings.Split(text, "\n") {
		row = strings.TrimSpace(row)
		if row == "" || strings.HasPrefix(row, "mode:") {
			continue
		}
		colon := strings.LastIndexByte(row, ':')
		b, statements, ok := parseGoBlock(row[colon+1:])
		if colon <= 0 || !ok {
			return nil, badLine(i, row)
		}
		record := parsed.record(row[:colon])
		if statements > 0 {
			record.blocks = append(record.blocks, b)
		}
	}
	return parsed, nil
}

// parseGoBlock reads "line.column,line.column statements count".
func parseGoBlock(text string) (b block, statements int, ok bool) {
	var count int
	targets := []*int{&b.first.line, &b.first.column, &b.last.line, &b.last.column, &statements, &count}
	fields := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("., ", r) })
	if len(fields) != len(targets) {
		return block{}, 0, false
	}
	for i, field := range fields {
		n, err := strconv.ParseUint(field, 10, 62)
		if err != nil {
			return block{}, 0, false
		}
		*targets[i] = int(n)
	}
	b.hit = count > 0
	return b, statements, b.first.line > 0
}
