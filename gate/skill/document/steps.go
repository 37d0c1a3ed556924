package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"loopgate/gate/source"
	"loopgate/state/lazy"
)

var (
	// stepTitle matches "Step 2", "步骤二", "第二步" and "2." at the start of a title. Its groups are named in stepInTitle.
	stepTitle = lazy.Regexp(`^[^\p{L}\d]*(?:(?i:(step|phase|stage)s?)\s*(\d+)|(步骤|阶段)\s*([\d一二三四五六七八九十]+)|第\s*([\d一二三四五六七八九十]+)\s*(步|阶段)|(\d+)([a-z]?)[.、)）](?:\s|[^\d\s]))(.*)`)
	// subStep matches what follows the 2 in "2b", "2.1" and "2-4".
	subStep = lazy.Regexp(`^(?:[a-zA-Z]\b|[.\-–+/&]\s?\d|\s*(?:[&+–]|and|to)\s*\d|\.[a-zA-Z]\b)`)
	// followingWord matches what follows the 2 in "Phase 2 inputs".
	followingWord = lazy.Regexp(`^ \pL`)
	jump          = lazy.Regexp(`(?i)\b(?:go|skip|return|proceed|continue|jump|back|repeat|see)(?: back| directly| straight| ahead)?(?: to| with| at| from)? \**step (\d+)|(?:回到|返回|跳到|跳至|转到|进入)\s*(?:步骤\s*(\d+)|第\s*([\d一二三四五六七八九十]+)\s*步)`)
)

// Step is a numbered heading or list item.
type Step struct {
	Line   Line
	Number int
	// Word is what the number follows, such as "step" or "phase". It is "" for a bare number.
	Word string
	// Partial is set for a number such as 2b, 2.1 or 2-4, and for "Phase 2 inputs".
	Partial bool
}

// Steps lists the document's steps in order.
func (d *Document) Steps() []Step {
	var steps []Step
	for _, l := range d.Prose {
		if step, ok := l.Step(); ok {
			steps = append(steps, step)
		}
	}
	return steps
}

// Step returns the step that the line begins, if it begins one.
func (l Line) Step() (Step, bool) {
	if l.IsHeading() {
		return stepInTitle(l, l.Heading)
	}
	if number, ok := l.itemNumber(); ok {
		return Step{Line: l, Number: number}, true
	}
	if title := strings.TrimPrefix(l.Text, "**"); source.HasAnyPrefix(title, "Step ", "第", "步骤") {
		return stepInTitle(l, title)
	}
	return Step{}, false
}

// itemNumber returns the number of an item of a list that is not nested in another.
func (l Line) itemNumber() (int, bool) {
	const maxDigits = 3 // more make a year
	digits := strings.TrimRight(l.marker, ".)、")
	isOutermost := strings.HasPrefix(strings.TrimPrefix(l.Text, " "), digits)
	if digits == "" || len(digits) > maxDigits || !isOutermost {
		return 0, false
	}
	number, err := strconv.Atoi(digits)
	return number, err == nil
}

func stepInTitle(l Line, title string) (Step, bool) {
	m := stepTitle().FindStringSubmatch(title)
	if m == nil {
		return Step{}, false
	}
	word, number := strings.ToLower(cmp.Or(m[1], m[3], m[6])), cmp.Or(m[2], m[4], m[5], m[7])
	letter, rest := m[8], m[9]
	if word == "步" || word == "步骤" {
		word = "step"
	}
	step := Step{Line: l, Number: parseNumber(number), Word: word}
	switch word {
	case "":
		step.Partial = letter != ""
	case "step":
		step.Partial = subStep().MatchString(rest)
	default:
		step.Partial = subStep().MatchString(rest) || followingWord().MatchString(rest)
	}
	return step, true
}

// Jumps returns the numbers of the steps that the line sends its reader to, as in "go back to step 2".
func (l Line) Jumps() []int {
	if !source.ContainsAny(l.Text, "tep ", "步") { // far cheaper than the pattern
		return nil
	}
	var numbers []int
	for _, m := range jump().FindAllStringSubmatch(l.Text, -1) {
		numbers = append(numbers, parseNumber(cmp.Or(m[1:]...)))
	}
	return numbers
}

// parseNumber reads digits, or Chinese numerals below a hundred.
func parseNumber(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	n := 0
	for _, r := range text {
		if r == '十' {
			n = max(n, 1) * 10
		} else {
			n += slices.Index([]rune("一二三四五六七八九"), r) + 1
		}
	}
	return n
}

// Between returns the prose that lies between two of the document's lines.
func (d *Document) Between(first, last Line) []Line {
	return d.Prose[d.indexOf(first)+1 : d.indexOf(last)]
}

// SectionOf returns the heading whose section holds a line, or the zero Line.
func (d *Document) SectionOf(inner Line) Line {
	for _, l := range slices.Backward(d.Prose[:d.indexOf(inner)]) {
		if l.IsHeadingAbove(inner) {
			return l
		}
	}
	return Line{}
}

func (d *Document) indexOf(l Line) int {
	i, _ := slices.BinarySearchFunc(d.Prose, l.Number, func(other Line, number int) int { return other.Number - number })
	return i
}
