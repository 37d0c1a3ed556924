package skill

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"loopgate/gate/skill/document"
	"loopgate/state/lazy"
)

// checkSteps finds a number that is skipped or used twice, and a jump to a step that is not there.
func (s *skill) checkSteps() {
	doc := s.instructions()
	steps := doc.Steps()
	last := map[series]document.Step{}
	for _, step := range steps {
		previous, hasPrevious := last[seriesOf(step)]
		last[seriesOf(step)] = step
		if hasPrevious && mustFollow(doc, previous, step) {
			s.checkSequence(previous, step)
		}
	}
	s.checkJumps(steps)
}

// series is what the steps that are numbered together have in common.
type series struct {
	level int
	word  string
	// heading is the one above a list. It is "" for steps that are headings.
	heading string
}

func seriesOf(step document.Step) series {
	if step.Line.IsHeading() {
		return series{level: step.Line.Level, word: step.Word}
	}
	return series{word: step.Word, heading: step.Line.Heading}
}

// mustFollow reports whether a step's number must be one more than that of the previous step of its series.
func mustFollow(doc *document.Document, previous, step document.Step) bool {
	if step.Line.InExample || step.Partial || previous.Partial {
		return false
	}
	between := doc.Between(previous.Line, step.Line)
	return !slices.ContainsFunc(between, func(l document.Line) bool { return l.IsHeadingAbove(step.Line) })
}

// isBridged reports whether a heading of another shape, between two steps, has the number that is due.
func isBridged(doc *document.Document, previous, step document.Step) bool {
	if previous.Word == "" {
		return false
	}
	due := regexp.MustCompile(fmt.Sprintf(`(?i)^[\s>-]*[#*].*(step|phase|stage|步骤|阶段|第) ?%d\b`, previous.Number+1))
	return slices.ContainsFunc(doc.Between(previous.Line, step.Line), func(l document.Line) bool { return due.MatchString(l.Text) })
}

var procedureWords = lazy.Regexp(`(?i)\b(steps|workflow|procedure|instructions)\b|步骤|流程`)

// isProcedure tells the steps that an agent must follow from any other numbered list.
func isProcedure(doc *document.Document, step document.Step) bool {
	section := doc.SectionOf(step.Line)
	isListUnderTitle := !step.Line.IsHeading() && section.Level <= 1
	return step.Word != "" || isListUnderTitle || procedureWords().MatchString(section.Heading)
}

func (s *skill) checkSequence(previous, step document.Step) {
	doc := s.instructions()
	if step.Number == previous.Number+1 || isBridged(doc, previous, step) {
		return
	}
	priority, at := p2, place{manifest, step.Line.Number}
	if isProcedure(doc, step) {
		priority = p1
	}
	// Markdown numbers a list of all ones by itself.
	mayRestart := step.Number < previous.Number || step.Word == ""
	switch {
	case step.Number > previous.Number:
		s.report(priority, ruleSteps, at, "step %d follows step %d, so step %d is missing", step.Number, previous.Number, previous.Number+1)
	case step.Number <= 1 && mayRestart:
	case alternative().MatchString(step.Line.Heading + " " + previous.Line.Heading):
	case step.Number == previous.Number:
		s.report(priority, ruleSteps, at, "two steps have the number %d", step.Number)
	default:
		s.report(priority, ruleSteps, at, "step %d comes after step %d", step.Number, previous.Number)
	}
}

// alternative matches the heading of a step that shares its number with another on purpose.
var alternative = lazy.Regexp(`(?i)\b(alt|alternative|option|variant|fallback|continued|cont)\b|\d\s*\(|可选|方案|续`)

func (s *skill) checkJumps(steps []document.Step) {
	if len(steps) == 0 {
		return
	}
	doc := s.instructions()
	for _, l := range doc.Prose {
		mayMeanOtherFile := strings.Contains(l.Text, ".md")
		if l.InExample || mayMeanOtherFile {
			continue
		}
		for _, n := range l.Jumps() {
			isHere := slices.ContainsFunc(steps, func(step document.Step) bool { return step.Number == n })
			if !isHere && !s.stepElsewhere(n) && !othersSteps().MatchString(doc.Text) {
				s.report(p1, ruleSteps, place{manifest, l.Number}, "leads to step %d, and there is none", n)
			}
		}
	}
}

// othersSteps finds talk of the steps of another skill.
var othersSteps = lazy.Regexp(`(\b[A-Z]{2,}|[Ss]kill|'s) Step \d|Step \d+ (of|in) `)

// stepElsewhere reports whether a code block, a table or another document has the step.
func (s *skill) stepElsewhere(n int) bool {
	pattern := regexp.MustCompile(`(?im)^[\s#*|\[\]-]*(step ` + strconv.Itoa(n) + `\b|` + strconv.Itoa(n) + `[.)|] )`)
	return slices.ContainsFunc(s.docs, func(doc *document.Document) bool { return pattern.MatchString(doc.Text) })
}
