package result

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"loopgate/gate/digest/scan"
)

var (
	// filler is what assertion libraries print around every message.
	filler = scan.Lazy(`^(?:[\[\]{}(),; ]+|(?:Message|Stack|Diff|Difference|Full diff|Differing \w+|FAILURES):?|\.\.\. Skipped lines|\(compared using ==\)|` +
		`Omitting \d+ identical .*|Use -v+ to get .*|\.\.\.Full output truncated .*|Drill down into .*)$`)
	// preamble only says that two values differ.
	preamble = scan.Lazy(`^(?:\w*[Ee]rror(?: \[\w+\])?:\s+)*(?:Expected values to be [\w -]+:|Not equal:|[\w.-]+ !== [\w.-]+|assertion .left == right. failed|\S+\.[jt]sx?:|should loosely deep-equal|` +
		`expect\(received\)\.to(?:Be|Equal|StrictEqual)\(expected\)(?: //.*)?|assert\.\w+\(received, expected\)|expected .*…\(\d+\).*|Failed asserting that two \w+ are \w+\.)$`)
	// diffLegend says which side of a diff is which. Its first group matches when minus is the expected side.
	diffLegend = scan.Lazy(`(?i)^(?:(\+ actual - expected.*|-+ (?:expected|snapshot)(?: +- \d+)?|\++ (?:actual|received)(?: +\+ \d+)?|.*\(-(?:want|expected),? \+\w+\):?)|` +
		`\+ expected - actual|.*\(- ?(?:got|actual),? \+ ?\w+\):?)$`)
	// sectionHeading ends a diff, as in "Call log:".
	sectionHeading = scan.Lazy(`^[A-Z][a-z ]+:(?:$|\s.*[^,{]$)`)
	// labelledValue is one of two values. The groups are its label if expected, its label if actual, and two parts of the value.
	labelledValue = scan.Lazy(`(?i)^(?:(expected(?: value to [\w ]+)?|want|right)|(actual|received|got|left))(?: *:\s+| (\w* ?[\[{(].*))(.*)$`)
)

// Message returns at most n lines of the message as it is shown: without filler,
// and with each comparison once, in the form "expected 6, got 3".
func (f *Failure) Message(n int) []Detail { return mostUseful(condense(f.Details), n) }

// Summary is the message in one line, values first.
func (f *Failure) Summary() string {
	if f.Brief {
		return OneLine(f.Details)
	}
	details := slices.Clone(f.Message(5))
	slices.SortStableFunc(details, func(a, b Detail) int {
		return cmp.Compare(b.Signals&scan.SignalBothValues, a.Signals&scan.SignalBothValues)
	})
	return OneLine(details)
}

// OneLine joins lines of a message.
func OneLine(details []Detail) string {
	texts := make([]string, len(details))
	for i, d := range details {
		texts[i] = d.Text
	}
	return strings.Join(texts, " | ")
}

// mostUseful picks n lines and keeps their order. It prefers both values,
// then the first line and single values, then errors, then what follows one of these.
func mostUseful(details []Detail, n int) []Detail {
	if len(details) <= n {
		return details
	}
	rank := func(i int) int {
		switch signals := details[i].Signals; {
		case signals == scan.SignalBothValues:
			return 0
		case signals.HasValues(), i == 0:
			return 1
		case signals == scan.SignalError:
			return 2
		case details[i-1].Signals != 0:
			return 3
		}
		return 4
	}
	order := make([]int, len(details))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return rank(a) - rank(b) })
	slices.Sort(order[:n])
	picked := make([]Detail, n)
	for i, index := range order[:n] {
		picked[i] = details[index]
	}
	return picked
}

// condense drops filler, and rewrites diffs and pairs of values as comparisons.
func condense(details []Detail) []Detail {
	var c condenser
	if n := len(details); n > 0 {
		c.readLegend(details[n-1].Text) // Bun puts the legend last
	}
	for rest := details; len(rest) > 0; {
		rest = rest[c.read(rest):]
	}
	if c.shownWords != nil {
		if first := c.lines[0].Text; scan.EndsWith(first, ":") && scan.IsPlace(first) { // the failure's heading shows it
			c.lines = c.lines[1:]
		}
		c.lines = slices.DeleteFunc(c.lines, isRedundantBesideComparison)
	}
	if len(c.lines) == 0 {
		return details
	}
	return c.lines
}

func isRedundantBesideComparison(d Detail) bool {
	switch {
	case d.Signals == scan.SignalBothValues:
		return false
	case preamble.Match(d.Text):
		return true
	}
	return d.Signals == 0 && isPartOfObject(d.Text)
}

// isPartOfObject reports whether text is a piece of a printed object, such as a diff's unchanged line.
func isPartOfObject(text string) bool {
	return scan.EndsWith(text, ",", "{", "[", "(", "}", "]") || scan.StartsWith(text, "{", "[", `"`, "'")
}

type condenser struct {
	lines        []Detail
	expectedSign string   // "+" or "-", once a legend has said which side of a diff is expected
	shownWords   []string // the words of the comparisons so far
}

// read takes the next lines, and returns how many.
func (c *condenser) read(rest []Detail) int {
	d := rest[0]
	if c.readLegend(d.Text) {
		// A legend may end a sentence of the test's own, which is worth keeping.
		if !scan.IsDiffLine(d.Text) && !scan.StartsWith(d.Text, "Difference") {
			c.keepUnlessFiller(d)
		}
		return 1
	}
	if n := max(c.readDiff(rest), c.readPair(rest)); n > 0 {
		return n
	}
	if sectionHeading.Match(d.Text) {
		c.expectedSign = ""
	}
	isUnchangedDiffLine := c.expectedSign != "" && d.Signals == 0 && !scan.HasPlace(d.Text)
	if !isUnchangedDiffLine {
		c.keepUnlessFiller(d)
	}
	return 1
}

func (c *condenser) keepUnlessFiller(d Detail) {
	if !filler.Match(d.Text) {
		c.keep(d)
	}
}

func (c *condenser) keep(d Detail) {
	c.lines = append(c.lines, Detail{scan.Clip(d.Text, MaxDetail), d.Signals})
}

// readLegend reads a diff's legend, and reports whether text is one.
func (c *condenser) readLegend(text string) bool {
	groups := diffLegend.Groups(text)
	if groups == nil {
		return false
	}
	c.expectedSign = "+"
	if groups[1] != "" {
		c.expectedSign = "-"
	}
	return true
}

// readDiff reads a run of changed lines, and returns how many.
func (c *condenser) readDiff(rest []Detail) (n int) {
	var want, got string
	for ; n < len(rest) && isChangedLine(rest[n].Text); n++ {
		sign, value := rest[n].Text[:1], strings.TrimSpace(rest[n].Text[1:])
		if sign == cmp.Or(c.expectedSign, "-") {
			want = strings.TrimSpace(want + " " + value)
		} else {
			got = strings.TrimSpace(got + " " + value)
		}
	}
	want, got = strings.TrimSuffix(want, ","), strings.TrimSuffix(got, ",")
	switch {
	case c.isShown(want, got):
	case c.expectedSign == "", want == got:
		for _, d := range rest[:n] {
			c.keep(d)
		}
	case want == "":
		c.addComparison("unexpected " + scan.Clip(got, MaxDetail))
	case got == "":
		c.addComparison("missing " + scan.Clip(want, MaxDetail))
	default:
		c.addComparison(expectedAndGot(want, got))
	}
	return n
}

func isChangedLine(text string) bool { return scan.IsDiffLine(text) && !diffLegend.Match(text) }

// readPair reads two labelled values, in either order, and returns how many lines it took.
func (c *condenser) readPair(rest []Detail) int {
	if len(rest) < 2 || !rest[0].Signals.HasValues() {
		return 0
	}
	expected, actual := labelledValue.Groups(rest[0].Text), labelledValue.Groups(rest[1].Text)
	if expected == nil || actual == nil {
		return 0
	}
	if expected[1] == "" {
		expected, actual = actual, expected
	}
	if expected[1] == "" || actual[1] != "" { // both have the same kind of label
		return 0
	}
	want, got := strings.TrimSuffix(expected[3]+expected[4], ","), strings.TrimSuffix(actual[3]+actual[4], ",")
	switch {
	case want+got == "", c.isShown(want, got):
	case expected[1] == "right":
		c.addComparison("left " + shorten(got, want) + ", right " + shorten(want, got))
	default:
		c.addComparison(expectedAndGot(want, got))
	}
	return 2
}

func expectedAndGot(want, got string) string {
	return "expected " + shorten(want, got) + ", got " + shorten(got, want)
}

func (c *condenser) addComparison(text string) {
	c.lines = append(c.lines, Detail{text, scan.SignalBothValues})
	c.shownWords = append(c.shownWords, wordsOf(text)...)
}

// isShown reports whether a comparison of the same assertion already shows the words in which two values differ.
func (c *condenser) isShown(a, b string) bool {
	for _, d := range slices.Backward(c.lines) {
		if d.Signals == scan.SignalBothValues {
			differing := differingWords(a, b)
			isNew := func(word string) bool { return !slices.Contains(c.shownWords, word) }
			return len(differing) > 0 && !slices.ContainsFunc(differing, isNew)
		}
		if scan.HasPlace(d.Text) { // another assertion begins here
			break
		}
	}
	return false
}

func differingWords(a, b string) []string {
	inA, inB := wordsOf(a), wordsOf(b)
	return slices.DeleteFunc(slices.Concat(inA, inB), func(word string) bool {
		return slices.Contains(inA, word) && slices.Contains(inB, word)
	})
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
