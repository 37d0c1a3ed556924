package skill

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	stepHeading   = lazy(`^[^\p{L}\d]*(?:(?i:(step|phase|stage)s?)\s*(\d+)|(步骤|阶段)\s*([\d一二三四五六七八九十]+)|第\s*([\d一二三四五六七八九十]+)\s*(步|阶段)|(\d+)([a-z]?)[.、)）](?:\s|[^\d\s]))(.*)`)
	subStep       = lazy(`^(?:[a-zA-Z]\b|[.\-–+/&]\s?\d|\s*(?:[&+–]|and|to)\s*\d|\.[a-zA-Z]\b)`)
	aspect        = lazy(`^ \pL`)
	listItem      = lazy(`^ ?(\d{1,3})(?:[.)]\s|、)`)
	stepReference = lazy(`(?i)\b(?:go|skip|return|proceed|continue|jump|back|repeat|see)(?: back| directly| straight| ahead)?(?: to| with| at| from)? \**step (\d+)|(?:回到|返回|跳到|跳至|转到|进入)\s*(?:步骤\s*(\d+)|第\s*([\d一二三四五六七八九十]+)\s*步)`)
	procedure     = lazy(`(?i)\b(steps|workflow|procedure|instructions)\b|步骤|流程`)
)

// step is a numbered heading or list item.
type step struct {
	line
	number int
	// word is what the number follows, such as "step". It is "" for a bare number.
	word string
	// partial is set for a number such as 2b, 2.1 or 2-4, and for "Phase 2 inputs".
	partial bool
}

func stepOf(l line) (step, bool) {
	text := l.heading
	if l.level == 0 {
		if !strings.ContainsAny(l.text[:min(len(l.text), 2)], "0123456789*S") && l.text[0] < 0x80 {
			return step{}, false
		}
		if match := listItem().FindStringSubmatch(l.text); match != nil {
			return step{line: l, number: numberOf(match[1])}, true
		}
		if text = strings.TrimPrefix(l.text, "**"); !strings.HasPrefix(text, "Step ") && !strings.HasPrefix(text, "第") && !strings.HasPrefix(text, "步骤") {
			return step{}, false
		}
	}
	m := stepHeading().FindStringSubmatch(text)
	if m == nil {
		return step{}, false
	}
	word := strings.ToLower(m[1] + m[3] + m[6])
	if word == "步" || word == "步骤" {
		word = "step"
	}
	partial := m[8] != "" || m[7] == "" && subStep().MatchString(m[9]) || word != "step" && word != "" && aspect().MatchString(m[9])
	return step{l, numberOf(m[2] + m[4] + m[5] + m[7]), word, partial}, true
}

// numberOf reads digits, or Chinese numerals below a hundred.
func numberOf(text string) int {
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

func (d *document) steps() []step {
	var steps []step
	for _, l := range d.prose {
		if found, ok := stepOf(l); ok {
			steps = append(steps, found)
		}
	}
	return steps
}

// checkSteps finds a number that is skipped or used twice, and a jump to a step that is not there.
func (s *skill) checkSteps() {
	steps := s.docs[0].steps()
	type series struct {
		level   int
		word    string
		heading string
	}
	last := map[series]step{}
	for _, this := range steps {
		key := series{this.level, this.word, ""}
		if this.level == 0 {
			key.heading = this.heading
		}
		before, begun := last[key]
		last[key] = this
		if begun && !this.sample && !this.partial && !s.docs[0].parted(before, this) {
			s.checkSequence(before, this)
		}
	}
	s.checkJumps(steps)
}

// parted reports whether a higher heading lies between two steps.
func (d *document) parted(a, b step) bool {
	return slices.ContainsFunc(d.prose, func(l line) bool { return a.n < l.n && l.n < b.n && l.level > 0 && (l.level < a.level || a.level == 0) })
}

// bridges reports whether a heading of another shape, between two steps, has the number that is due.
func (d *document) bridges(a, b step) bool {
	due := regexp.MustCompile(fmt.Sprintf(`(?i)^[\s>-]*[#*].*(step|phase|stage|步骤|阶段|第) ?%d\b`, a.number+1))
	return a.word != "" && slices.ContainsFunc(d.prose, func(l line) bool { return a.n < l.n && l.n < b.n && due.MatchString(l.text) })
}

// headingAbove returns the heading whose section holds a line.
func (d *document) headingAbove(inner line) (above line) {
	for _, l := range d.prose {
		if l.n < inner.n && l.level > 0 && (l.level < inner.level || inner.level == 0) {
			above = l
		}
	}
	return above
}

func (s *skill) checkSequence(before, this step) {
	priority, at := p2, place{manifest, this.n}
	if above := s.docs[0].headingAbove(this.line); this.word != "" || procedure().MatchString(above.heading) || this.level == 0 && above.level <= 1 {
		priority = p1
	}
	switch {
	case this.number == before.number+1 || before.partial || s.docs[0].bridges(before, this):
	case this.number > before.number:
		s.report(priority, ruleSteps, at, "step %d follows step %d, so step %d is missing", this.number, before.number, before.number+1)
	case this.number <= 1 && (this.number < before.number || this.word == ""): // a new series, or a list of all ones
	case alternative().MatchString(this.heading + " " + before.heading):
	case this.number == before.number:
		s.report(priority, ruleSteps, at, "two steps have the number %d", this.number)
	default:
		s.report(priority, ruleSteps, at, "step %d comes after step %d", this.number, before.number)
	}
}

var alternative = lazy(`(?i)\b(alt|alternative|option|variant|fallback|continued|cont)\b|\d\s*\(|可选|方案|续`)

func (s *skill) checkJumps(steps []step) {
	if len(steps) == 0 || !strings.Contains(s.docs[0].text, "tep ") && !strings.Contains(s.docs[0].text, "步") {
		return
	}
	for _, l := range s.docs[0].prose {
		if l.sample || !strings.Contains(l.text, "tep ") && !strings.Contains(l.text, "步") || strings.Contains(l.text, ".md") {
			continue
		}
		for _, m := range stepReference().FindAllStringSubmatch(l.text, -1) {
			n := numberOf(cmp.Or(m[1], m[2], m[3]))
			if !slices.ContainsFunc(steps, func(other step) bool { return other.number == n }) && !s.stepElsewhere(n) && !othersSteps().MatchString(s.docs[0].text) {
				s.report(p1, ruleSteps, place{manifest, l.n}, "leads to step %d, and there is none", n)
			}
		}
	}
}

// othersSteps finds talk of the steps of another skill.
var othersSteps = lazy(`(\b[A-Z]{2,}|[Ss]kill|'s) Step \d|Step \d+ (of|in) `)

// stepElsewhere reports whether a code block, a table or another document has the step.
func (s *skill) stepElsewhere(n int) bool {
	pattern := regexp.MustCompile(`(?im)^[\s#*|\[\]-]*(step ` + strconv.Itoa(n) + `\b|` + strconv.Itoa(n) + `[.)|] )`)
	return slices.ContainsFunc(s.docs, func(doc *document) bool { return pattern.MatchString(doc.text) })
}
