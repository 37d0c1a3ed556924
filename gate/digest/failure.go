package digest

import (
	"slices"
	"strings"
)

const (
	maxDetails      = 24
	maxBriefDetails = 3
	maxDetail       = 300
	maxValue        = 2000 // a line is kept this long, as its difference from another may lie anywhere
)

// failure is a failed test, a finding, or something that could not run.
type failure struct {
	name   string
	title  string // the name as the runner printed it, if that differs
	test   bool
	broken bool
	vague  bool // the runner did not say what went wrong
	parent bool // it failed only because a test inside it did
	fresh  bool // the last line read is the last of details
	brief  bool
	depth  int // how many brackets the last of details leaves open
	// untitled is set when the name is a line of the message, which needs no heading.
	untitled bool
	// interrupted is set when the runner's crash ended it, and the crash may be another test's doing.
	interrupted bool

	places  []place // the innermost frame of the project, then one in a test
	details []detail
	sum     uint64 // over every line said, kept or not, in any order
}

// detail is a line of a failure's message.
type detail struct {
	text string
	tone tone
}

// note reads a line of a failure's report. Frames give places, and quoted
// source and rules are dropped.
func (f *failure) note(text string) {
	switch {
	case isDecoration(text), isQuotedSource(text):
		f.fresh = false
	case isFrame(text):
		f.frame(text)
	default:
		f.say(text)
	}
}

// say adds a line to the message.
func (f *failure) say(text string) {
	if text != "" {
		f.tell(text, toneOf(text))
	}
}

// tell is say for a line whose tone is known.
func (f *failure) tell(text string, t tone) {
	f.sum += steadyHash(text)
	if !f.continues(text, t) {
		f.keep(text, t)
	}
}

// continues puts a value that is printed over several lines on one, with its label.
func (f *failure) continues(text string, t tone) bool {
	if f.brief || len(f.details) == 0 {
		return false
	}
	last := f.details[len(f.details)-1]
	if isChange(text) {
		// One side of a long diff must leave room for the other.
		sameSide := len(f.details) > maxDetails/2 && startsWith(last.text, text[:1]) && (len(last.text) > maxDetail || !legend.has(last.text))
		if sameSide {
			f.extend(strings.TrimSpace(text[1:]))
		}
		return sameSide
	}
	isValue := f.fresh && t == 0 && last.tone >= comparing && endsWith(last.text, ":") && labelled.has(last.text+" ")
	if !isValue && (f.depth <= 0 || t != 0 && !endsWith(text, ",")) {
		return false
	}
	f.extend(text)
	f.depth += nesting(text)
	return true
}

// extend adds to the last line of the message.
func (f *failure) extend(text string) {
	if last := len(f.details) - 1; last >= 0 && len(f.details[last].text) < maxValue {
		f.details[last].text += " " + clip(text, maxValue)
	}
	f.fresh = false
}

// nesting is 1 for a line that opens a bracket, and -1 for one that closes it.
func nesting(text string) (n int) {
	if endsWith(text, "{", "[", "(") && !isChange(text) {
		n++
	}
	if startsWith(text, "}", "]", ")") {
		n--
	}
	return n
}

// keep stores a line. When there is no room, the oldest of those that tell
// least gives way, since logs come before the assertion. Values never do.
func (f *failure) keep(text string, t tone) {
	room, opening, length := maxDetails, 2, maxValue
	if f.brief {
		room, opening, length = maxBriefDetails, 1, maxDetail
	}
	f.depth = 0
	if len(f.details) >= room {
		least := opening
		for i := opening; i < len(f.details); i++ {
			if f.details[i].tone < f.details[least].tone {
				least = i
			}
		}
		if f.details[least].tone > min(t, alarming) {
			return
		}
		f.details = slices.Delete(f.details, least, least+1)
	}
	f.details = append(f.details, detail{text: clip(text, length), tone: t})
	f.fresh, f.depth = true, nesting(text)
}

// unsay takes back the line just read, which proves to be quoted source.
func (f *failure) unsay() {
	if last := len(f.details) - 1; f.fresh && last >= 0 && !isChange(f.details[last].text) {
		f.sum -= steadyHash(f.details[last].text)
		f.details, f.fresh, f.depth = f.details[:last], false, 0
	}
}

// tone is that of all the kept lines together.
func (f *failure) tone() (all tone) {
	for _, d := range f.details {
		all |= d.tone
	}
	return all
}

// frame records the place that a line of a stack trace names, innermost first.
func (f *failure) frame(text string) {
	if len(f.places) > 1 {
		return
	}
	if p, found := findPlace(text); found && !isForeign(text) {
		f.at(p)
	}
}

func (f *failure) at(p place) {
	if len(f.places) == 0 || len(f.places) == 1 && p.file != f.places[0].file && p.inTest() {
		f.places = append(f.places, place{clip(p.file, maxDetail), p.line})
	}
}

// deeper records a frame of a trace that lists the outermost first, as Python's does.
func (f *failure) deeper(text string) {
	p, found := findPlace(text)
	if !found || isForeign(text) {
		return
	}
	outer := f.places
	f.places = nil
	f.at(p)
	for _, p := range outer {
		f.at(p)
	}
}

// absorb adds the message and places of other.
func (f *failure) absorb(other *failure) {
	f.sum += other.sum
	for _, d := range other.details {
		f.keep(d.text, d.tone)
	}
	for _, p := range other.places {
		f.at(p)
	}
}

func (f *failure) shrink() {
	f.brief = true
	if len(f.details) > maxBriefDetails {
		f.details = best(f.details, maxBriefDetails)
	}
}

// best picks the n most telling lines, in their order: comparisons, the first
// and those with values, then errors, then what follows one of these.
func best(details []detail, n int) []detail {
	if len(details) <= n {
		return details
	}
	order := make([]int, len(details))
	for i := range order {
		order[i] = i
	}
	rank := func(i int) int {
		switch {
		case details[i].tone == contrasting:
			return -1
		case details[i].tone >= comparing || i == 0:
			return 0
		case details[i].tone == alarming:
			return 1
		case details[i-1].tone != 0:
			return 2
		}
		return 3
	}
	slices.SortStableFunc(order, func(a, b int) int { return rank(a) - rank(b) })
	slices.Sort(order[:n])
	picked := make([]detail, n)
	for i, index := range order[:n] {
		picked[i] = details[index]
	}
	return picked
}

// place is where the failure happened: a frame, or else a place that its message names.
func (f *failure) place() place {
	if len(f.places) > 0 {
		return f.places[0]
	}
	var last place
	for _, d := range f.details {
		if p, found := findPlace(d.text); found && !isForeign(p.file) {
			if last = p; d.tone != 0 {
				break
			}
		}
	}
	return last
}

func (f *failure) hash() uint64 { return mix(steadyHash(f.name) + mix(f.sum)) }

// toneOf also takes the lines of a diff for values.
func toneOf(text string) tone {
	if startsWith(text, "+", "-", "< ", "> ", "left", "right", "Which is") || strings.Contains(text, "= ") && containsAny(text, " != ", "== ") {
		return comparing
	}
	return wordsIn(text)
}

// isDecoration reports a blank line, a rule or an underline.
func isDecoration(text string) bool {
	for _, r := range text {
		if !strings.ContainsRune(" \t^~-=_|?*#+.─━│⎯═╭╰┌└┐┘┴", r) {
			return startsWith(text, "@@ ")
		}
	}
	return true
}

// isQuotedSource reports a line such as "> 12 | expect(total).toBe(3)".
func isQuotedSource(text string) bool {
	text = strings.TrimLeft(text, ">% ")
	n := digits(text)
	return n > 0 && startsWith(text[n:], " |", "|", " │")
}
