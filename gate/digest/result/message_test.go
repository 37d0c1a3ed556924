package result

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func summaryOf(message string) string {
	f := &Failure{}
	for text := range strings.Lines(message) {
		f.Read(strings.TrimSpace(text))
	}
	return f.Summary()
}

func TestSummaryLeadsWithTheValues(t *testing.T) {
	for message, want := range map[string]string{
		"Expected values to be strictly deep-equal:\n+ actual - expected\n\n[\n1,\n+ 3,\n- 6,\n0\n]\nactual: [ 1, 3, 0 ],\nexpected: [ 1, 6, 0 ],": "expected 6, got 3",
		"+ expected - actual\n\n-3\n+6":                               "expected 6, got 3",
		"expect(received).toBe(expected)\n\nExpected: 6\nReceived: 3": "expected 6, got 3",
		"- 6\n+ 3\n\n- Expected  - 1\n+ Received  + 1":                "expected 6, got 3",
		"sum (-got +want):\n- 3\n+ 6":                                 "expected 6, got 3 | sum (-got +want):",
		"the sum is off\nactual: 3\nexpected: 6":                      "expected 6, got 3 | the sum is off",
		"assertion `left == right` failed\nleft: 3\nright: 6":         "left 3, right 6",
		"got T {\nn: 3,\n}\nwant T {\nn: 6,\n}":                       "expected T { n: 6, }, got T { n: 3, }",
		"- Expected\n+ Received\n\n1,\n- 6,":                          "missing 6",
		"- Expected\n+ Received\n\n- 6\n+ 3\nCall log:\n- waiting":    "expected 6, got 3 | Call log: | - waiting",
		"no legend tells the sides\n- 6\n+ 3":                         "no legend tells the sides | - 6 | + 3",
		"expect(received).not.toBe(expected)\n\nExpected: not 3":      "expect(received).not.toBe(expected) | Expected: not 3",
		"Expected values to be strictly equal:\n\n3 !== 6":            "Expected values to be strictly equal: | 3 !== 6",
	} {
		if got := summaryOf(message); got != want {
			t.Errorf("%q reads %q, want %q", message, got, want)
		}
	}
}

func TestADifferenceIsShownWhereverItLies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 150).Draw(t, "items")
		at := rapid.IntRange(0, n-1).Draw(t, "at")
		separator := rapid.SampledFrom([]string{",", ", ", ",\n"}).Draw(t, "separator")
		list := func(odd string) string {
			items := make([]string, n)
			for i := range items {
				items[i] = fmt.Sprint(i)
			}
			items[at] = odd
			return "[" + strings.TrimLeft(separator, ", ") + strings.Join(items, separator) + "]"
		}
		got := summaryOf("expected: " + list("plum") + "\n\nactual: " + list("fig"))
		if want, actual, _ := strings.Cut(got, ", got "); !strings.Contains(want, "plum") || !strings.Contains(actual, "fig") || len(got) > 200 {
			t.Errorf("got %q", got)
		}
	})
}
