package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loopgate/state"
)

const (
	maxTextLines = 20
	maxTextLine  = 400 // bytes
	firstShare   = 7   // lines for the first failure, however many follow
)

// render writes the digest's text: a line of counts, then the failures.
func render(outcome state.Outcome, t *tally, exit int) string {
	lines := append([]string{headline(outcome, t, exit)}, failureLines(t, maxTextLines-1)...)
	for i, text := range lines {
		lines[i] = printable(clip(text, maxTextLine))
	}
	return strings.Join(lines, "\n")
}

func headline(outcome state.Outcome, t *tally, exit int) string {
	var counts []string
	count := func(n int, what string) {
		if n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, what))
		}
	}
	failed := t.dropped
	for _, f := range t.failures {
		if f.test && !f.parent {
			failed++
		}
	}
	count(failed, "failed")
	count(t.passed.count, "passed")
	count(t.skipped.count, "skipped")
	if outcome == state.Empty {
		counts = append(counts, "no test ran")
	}
	if t.cutShort {
		counts = append(counts, "cut short")
	}
	return fmt.Sprintf("%s: %s", outcome, strings.Join(append(counts, fmt.Sprintf("exit %d", exit)), ", "))
}

// failureLines shares room lines among the failures. What broke comes first.
func failureLines(t *tally, room int) []string {
	var broken, others []*failure
	for _, f := range t.failures {
		switch {
		case f.broken:
			broken = append(broken, f)
		case !f.parent:
			others = append(others, f)
		}
	}
	failures := slices.Concat(broken, others)
	var lines []string
	for i, f := range failures {
		left, free := len(failures)-i+t.dropped, room-len(lines)
		if free == 1 && left > 1 {
			return append(lines, fmt.Sprintf("… and %d more", left))
		}
		share := max(1, free/left)
		if i == 0 {
			share = max(share, firstShare)
		}
		lines = append(lines, f.lines(share)...)
	}
	return lines
}

// lines shows a failure in at most room lines. Short of room, details share a line.
func (f *failure) lines(room int) []string {
	details := best(f.gist(), max(room-1, 5))
	head := f.heading(details)
	if f.untitled && len(details) > 0 {
		head, details = strings.TrimSpace(f.where(details)+" "+details[0].text), details[1:]
	}
	if room == 1 && len(details) > 0 {
		return []string{head + "  " + inOneLine(details)}
	}
	lines := []string{head}
	for len(details) > 0 {
		left := room - len(lines)
		n := (len(details) + left - 1) / left
		lines, details = append(lines, "  "+inOneLine(details[:n])), details[n:]
	}
	return lines
}

func (f *failure) heading(shown []detail) string {
	head := cmp.Or(f.title, f.name)
	if f.test {
		head = "FAIL " + head
	}
	if where := f.where(shown); where != "" {
		head += "  " + where
	}
	return head
}

// where lists the failure's places that the shown details do not name.
func (f *failure) where(shown []detail) string {
	var places []string
	known := f.places
	if p := f.place(); len(known) == 0 && p.file != "" {
		known = []place{p}
	}
	for _, p := range known {
		if !slices.ContainsFunc(shown, func(d detail) bool { return strings.Contains(d.text, p.String()) }) {
			places = append(places, p.String())
		}
	}
	return strings.Join(places, " from ")
}

// summary is the message in one line, values first.
func (f *failure) summary() string {
	details := f.details
	if !f.brief {
		details = slices.Clone(best(f.gist(), 5))
		slices.SortStableFunc(details, func(a, b detail) int { return int(b.tone&contrasting) - int(a.tone&contrasting) })
	}
	return inOneLine(details)
}

func inOneLine(details []detail) string {
	texts := make([]string, len(details))
	for i, d := range details {
		texts[i] = d.text
	}
	return strings.Join(texts, " | ")
}
