package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
	"loopgate/state"
)

const (
	maxTextLines      = 20
	maxTextLine       = 400 // bytes
	firstFailureLines = 7   // however many failures follow
)

// render writes the digest's text: a line of counts, then the failures.
func render(outcome state.Outcome, all *result.Tally, exit int) string {
	lines := append([]string{headline(outcome, all, exit)}, renderFailures(all, maxTextLines-1)...)
	for i, text := range lines {
		lines[i] = scan.Printable(scan.Clip(text, maxTextLine))
	}
	return strings.Join(lines, "\n")
}

func headline(outcome state.Outcome, all *result.Tally, exit int) string {
	var parts []string
	count := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	failed := all.Dropped
	for _, f := range all.Failures {
		if f.Test && !f.Parent {
			failed++
		}
	}
	count(failed, "failed")
	count(all.Passed.Count, "passed")
	count(all.Skipped.Count, "skipped")
	if outcome == state.Empty {
		parts = append(parts, "no test ran")
	}
	if all.CutShort {
		parts = append(parts, "cut short")
	}
	parts = append(parts, fmt.Sprintf("exit %d", exit))
	return fmt.Sprintf("%s: %s", outcome, strings.Join(parts, ", "))
}

// renderFailures shares room lines among the failures. What could not run comes first.
func renderFailures(all *result.Tally, room int) []string {
	var broken, others []*result.Failure
	for _, f := range all.Failures {
		switch {
		case f.Broken:
			broken = append(broken, f)
		case !f.Parent:
			others = append(others, f)
		}
	}
	failures := slices.Concat(broken, others)
	var lines []string
	for i, f := range failures {
		failuresLeft, linesLeft := len(failures)-i+all.Dropped, room-len(lines)
		if linesLeft == 1 && failuresLeft > 1 {
			return append(lines, fmt.Sprintf("… and %d more", failuresLeft))
		}
		share := max(1, linesLeft/failuresLeft)
		if i == 0 {
			share = max(share, firstFailureLines)
		}
		lines = append(lines, renderFailure(f, share)...)
	}
	return lines
}

// renderFailure shows a failure in at most room lines. Short of room, details share a line.
func renderFailure(f *result.Failure, room int) []string {
	details := f.Message(max(room-1, 5))
	head := failureHeading(f, details)
	if f.Untitled && len(details) > 0 {
		head = strings.TrimSpace(otherPlaces(f, details) + " " + details[0].Text)
		details = details[1:]
	}
	if room == 1 && len(details) > 0 {
		return []string{head + "  " + result.OneLine(details)}
	}
	lines := []string{head}
	for len(details) > 0 {
		linesLeft := room - len(lines)
		n := (len(details) + linesLeft - 1) / linesLeft
		lines = append(lines, "  "+result.OneLine(details[:n]))
		details = details[n:]
	}
	return lines
}

func failureHeading(f *result.Failure, shown []result.Detail) string {
	head := cmp.Or(f.Title, f.Name)
	if f.Test {
		head = "FAIL " + head
	}
	if places := otherPlaces(f, shown); places != "" {
		head += "  " + places
	}
	return head
}

// otherPlaces lists the failure's places that the shown details do not name.
func otherPlaces(f *result.Failure, shown []result.Detail) string {
	known := f.Places
	if at := f.Place(); len(known) == 0 && at.File != "" {
		known = []scan.Place{at}
	}
	var places []string
	for _, at := range known {
		if !slices.ContainsFunc(shown, func(d result.Detail) bool { return strings.Contains(d.Text, at.String()) }) {
			places = append(places, at.String())
		}
	}
	return strings.Join(places, " from ")
}
