package digest

import (
	"slices"
	"strings"
)

const (
	maxDetails      = 24
	maxBriefDetails = 3
	maxDetail       = 300
)

// failure is a failed test, a finding, or something that could not run.
type failure struct {
	name   string
	title  string // the name as the runner printed it, if that differs
	test   bool
	broken bool
	vague  bool // the runner did not say what went wrong
	parent bool // it failed only because a test inside it did
	brief  bool
	// untitled is set when the name is a line of the message, which needs no heading.
	untitled bool

	places  []place // the innermost frame of the project, then one in a test
	details []detail
	sum     uint64 // over every line said, kept or not, in any order
}

// detail is a line of a failure's message.
type detail struct {
	text string
	key  bool // it holds an expected or actual value, or names the error
}

// note reads a line of a failure's report. Frames give places, and quoted
// source and rules are dropped.
func (f *failure) note(text string) {
	switch {
	case isDecoration(text), isQuotedSource(text):
	case isFrame(text):
		f.frame(text)
	default:
		f.say(text)
	}
}

// say adds a line to the message. When there is no room, a line that tells
// little gives way, since logs come before the assertion.
func (f *failure) say(text string) {
	if text == "" {
		return
	}
	f.sum += steadyHash(text)
	if f.brief && len(f.details) >= maxBriefDetails {
		return
	}
	if len(f.details) >= maxDetails {
		plain := slices.IndexFunc(f.details[2:], func(d detail) bool { return !d.key })
		if plain < 0 {
			return
		}
		f.details = slices.Delete(f.details, plain+2, plain+3)
	}
	f.details = append(f.details, detail{text: clip(text, maxDetail), key: isKey(text)})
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
	f.details = append(f.details[:min(len(f.details), maxDetails)], other.details...)
	for _, p := range other.places {
		f.at(p)
	}
}

func (f *failure) shrink() {
	f.brief = true
	f.details = slices.Clone(f.best(maxBriefDetails))
}

// best picks the n most telling lines, in their order: key lines, the first, the rest.
func (f *failure) best(n int) []detail {
	if len(f.details) <= n {
		return f.details
	}
	order := make([]int, len(f.details))
	for i := range order {
		order[i] = i
	}
	rank := func(i int) int {
		switch {
		case f.details[i].key || i == 0:
			return 0
		case f.details[i-1].key:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(order, func(a, b int) int { return rank(a) - rank(b) })
	slices.Sort(order[:n])
	picked := make([]detail, n)
	for i, index := range order[:n] {
		picked[i] = f.details[index]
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
			if last = p; d.key {
				break
			}
		}
	}
	return last
}

func (f *failure) hash() uint64 { return mix(steadyHash(f.name) + mix(f.sum)) }

func isKey(text string) bool {
	return startsWith(text, "+", "-", "left", "right", "Which is") || wordsIn(text) != 0 || containsAny(text, " != ", " !== ", " == ")
}

// isDecoration reports a blank line, a rule or an underline.
func isDecoration(text string) bool {
	for _, r := range text {
		if !strings.ContainsRune(" \t^~-=_|?*#+.─━│⎯═╭╰┌└", r) {
			return startsWith(text, "@@ ")
		}
	}
	return true
}

// isQuotedSource reports a line such as "> 12 | expect(total).toBe(3)".
func isQuotedSource(text string) bool {
	text = strings.TrimLeft(text, "> ")
	n := digits(text)
	return n > 0 && startsWith(text[n:], " |", "|", " │")
}
