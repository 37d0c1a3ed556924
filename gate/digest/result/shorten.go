package result

import (
	"strings"

	"loopgate/gate/digest/scan"
)

// partsOf cuts a value after each space, or each comma if it has no spaces.
func partsOf(value string) []string {
	if strings.Contains(value, " ") {
		return strings.SplitAfter(value, " ")
	}
	return strings.SplitAfter(value, ",")
}

// shorten cuts a long value down to the parts around those in which it differs from the other.
func shorten(value, other string) string {
	const short, around, longest = 72, 2, 170
	if len(value) <= short || value == other {
		return scan.Clip(value, longest)
	}
	parts, others := partsOf(value), partsOf(other)
	shown := make([]bool, len(parts))
	aligned := len(parts) == len(others)
	head, tail := sharedEnds(parts, others)
	last := len(parts) - 1
	from, to := min(head, last), min(max(head, last-tail), last)
	for i := from; i <= to; i++ {
		if !aligned || parts[i] != others[i] {
			for j := max(0, i-around); j <= min(i+around, last); j++ {
				shown[j] = true
			}
		}
	}
	var out strings.Builder
	for i, part := range parts {
		if shown[i] {
			out.WriteString(part)
		} else if i == 0 || shown[i-1] {
			out.WriteString("… ")
		}
	}
	return scan.Clip(strings.TrimSpace(out.String()), longest)
}

// sharedEnds counts the items that two lists begin with, and those that they end with.
func sharedEnds(a, b []string) (head, tail int) {
	n := min(len(a), len(b))
	for head < n && a[head] == b[head] {
		head++
	}
	for head+tail < n && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}
