package coverage

import (
	"strconv"
	"strings"
)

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
