package digest

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

var (
	// filler is what assertion libraries print around every message.
	filler = lazy(`^(?:[\[\]{}(),; ]+|(?:Message|Stack|Diff|Difference|Full diff|Differing \w+|FAILURES):?|\.\.\. Skipped lines|\(compared using ==\)|` +
		`Omitting \d+ identical .*|Use -v+ to get .*|\.\.\.Full output truncated .*|Drill down into .*)$`)
	// preamble only says that two values differ.
	preamble = lazy(`^(?:\w*[Ee]rror(?: \[\w+\])?:\s+)*(?:Expected values to be [\w -]+:|Not equal:|[\w.-]+ !== [\w.-]+|assertion .left == right. failed|\S+\.[jt]sx?:|should loosely deep-equal|` +
		`expect\(received\)\.to(?:Be|Equal|StrictEqual)\(expected\)(?: //.*)?|assert\.\w+\(received, expected\)|expected .*…\(\d+\).*|Failed asserting that two \w+ are \w+\.)$`)
	// legend tells the sides of a diff. The first group matches when minus is the expected one.
	legend = lazy(`(?i)^(?:(\+ actual - expected.*|-+ (?:expected|snapshot)(?: +- \d+)?|\++ (?:actual|received)(?: +\+ \d+)?|.*\(-(?:want|expected),? \+\w+\):?)|` +
		`\+ expected - actual|.*\(- ?(?:got|actual),? \+ ?\w+\):?)$`)
	// heading ends a diff, as in "Call log:".
	heading = lazy(`^[A-Z][a-z ]+:(?:$|\s.*[^,{]$)`)
	// labelled is one of two values. The groups are its label if expected, its label if actual, and the value.
	labelled = lazy(`(?i)^(?:(expected(?: value to [\w ]+)?|want|right)|(actual|received|got|left))(?: *:\s+| (\w* ?[\[{(].*))(.*)$`)
)

// gist is the message as it is shown: without filler, and with each
// comparison once, in the form "expected 6, got 3".
func (f *failure) gist() []detail {
	var g gist
	if n := len(f.details); n > 0 {
		g.explain(f.details[n-1].text) // Bun puts the legend last
	}
	for rest := f.details; len(rest) > 0; {
		rest = rest[g.read(rest):]
	}
	if g.said != nil {
		if first := g.lines[0].text; endsWith(first, ":") && isPlace(first) { // the heading has it
			g.lines = g.lines[1:]
		}
		g.lines = slices.DeleteFunc(g.lines, func(d detail) bool {
			return d.tone != contrasting && (preamble.has(d.text) || d.tone == 0 && isDump(d.text))
		})
	}
	if len(g.lines) == 0 {
		return f.details
	}
	return g.lines
}

type gist struct {
	lines    []detail
	expected string   // the sign of the expected side, once a legend has told it
	said     []string // the words of the comparisons so far
}

// read takes the next lines, and returns how many.
func (g *gist) read(rest []detail) int {
	d := rest[0]
	if g.explain(d.text) {
		if isChange(d.text) || startsWith(d.text, "Difference") {
			return 1
		}
	} else if n := max(g.diff(rest), g.pair(rest)); n > 0 {
		return n
	} else if heading.has(d.text) {
		g.expected = ""
	} else if _, placed := findPlace(d.text); g.expected != "" && d.tone == 0 && !placed {
		return 1 // an unchanged line of the diff
	}
	if !filler.has(d.text) {
		g.lines = append(g.lines, detail{clip(d.text, maxDetail), d.tone})
	}
	return 1
}

// explain reads a diff's legend, if text is one.
func (g *gist) explain(text string) bool {
	m := legend.find(text)
	if m != nil {
		if g.expected = "+"; m[1] != "" {
			g.expected = "-"
		}
	}
	return m != nil
}

// diff reads a run of changed lines.
func (g *gist) diff(rest []detail) (n int) {
	sides := map[bool]string{}
	for ; n < len(rest) && isChange(rest[n].text) && !legend.has(rest[n].text); n++ {
		expected := rest[n].text[:1] == cmp.Or(g.expected, "-")
		sides[expected] = strings.TrimSpace(sides[expected] + " " + strings.TrimSpace(rest[n].text[1:]))
	}
	switch want, got := strings.TrimSuffix(sides[true], ","), strings.TrimSuffix(sides[false], ","); {
	case g.repeats(want, got):
	case g.expected == "" || want == got:
		for _, d := range rest[:n] {
			g.lines = append(g.lines, detail{clip(d.text, maxDetail), d.tone})
		}
	case want == "":
		g.add("unexpected " + clip(got, maxDetail))
	case got == "":
		g.add("missing " + clip(want, maxDetail))
	default:
		g.add("expected " + narrow(want, got) + ", got " + narrow(got, want))
	}
	return n
}

// pair reads two labelled values, in either order.
func (g *gist) pair(rest []detail) int {
	if len(rest) < 2 || rest[0].tone < comparing {
		return 0
	}
	a, b := labelled.find(rest[0].text), labelled.find(rest[1].text)
	if a == nil || b == nil || (a[1] == "") == (b[1] == "") {
		return 0
	}
	if a[1] == "" {
		a, b = b, a
	}
	switch want, got := strings.TrimSuffix(a[3]+a[4], ","), strings.TrimSuffix(b[3]+b[4], ","); {
	case want+got == "", g.repeats(want, got):
	case a[1] == "right":
		g.add("left " + narrow(got, want) + ", right " + narrow(want, got))
	default:
		g.add("expected " + narrow(want, got) + ", got " + narrow(got, want))
	}
	return 2
}

func (g *gist) add(comparison string) {
	g.lines, g.said = append(g.lines, detail{comparison, contrasting}), append(g.said, wordsOf(comparison)...)
}

// repeats reports that the words in which two values differ are shown already,
// and that no other assertion has begun since.
func (g *gist) repeats(a, b string) bool {
	for _, d := range slices.Backward(g.lines) {
		if d.tone == contrasting {
			inA, inB := wordsOf(a), wordsOf(b)
			differing := slices.DeleteFunc(slices.Concat(inA, inB), func(w string) bool { return slices.Contains(inA, w) && slices.Contains(inB, w) })
			return len(differing) > 0 && !slices.ContainsFunc(differing, func(w string) bool { return !slices.Contains(g.said, w) })
		}
		if _, placed := findPlace(d.text); placed {
			break
		}
	}
	return false
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isChange(text string) bool { return startsWith(text, "+", "-") }

// isDump reports a piece of a printed object, such as a diff's unchanged line.
func isDump(text string) bool {
	return endsWith(text, ",", "{", "[", "(", "}", "]") || startsWith(text, "{", "[", `"`, "'")
}
