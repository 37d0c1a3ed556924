package skill

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/gate/skill/document"
	"loopgate/gate/skill/paths"
	"loopgate/gate/skill/script"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// pathUse is a path that the skill reads or writes. A skill's flow lists them in the order of its instructions.
type pathUse struct {
	script.Use
	// file holds the Use's line.
	file string
	// section counts the steps and the other sections of SKILL.md, from 1. It may also be notStarted or inOtherSkill.
	section int
	// step is the step's number, or noStep.
	step int
	// inProse is set when only words say so, and doubtful when they make it a condition or an example.
	inProse, doubtful bool
}

const (
	notStarted   = 0  // the section of a script that no instruction starts
	inOtherSkill = -1 // the section of what a skill upstream writes
	noStep       = -1
)

func (u pathUse) inStep() bool { return u.step != noStep }

// stepFile matches the name of a file that holds one step's instructions, such as steps/build.md or 01-build.md.
var stepFile = lazy.Regexp(`(?i)(^|/)(steps?|workflows?|phases?|stages?)[/_\d-]|(^|/)\d+[-_.]`)

func isStepFile(file string) bool { return stepFile().MatchString(file) }

// readFlow lists the paths that each step uses: by its words, its commands, its scripts, and the step file that it leads to.
func (s *skill) readFlow() {
	doc := s.instructions()
	mentions := slices.Clone(doc.Mentions)
	slices.SortStableFunc(mentions, func(a, b document.Mention) int { return a.Line - b.Line })
	sections := sectionCounter{unread: doc.Prose, section: 1, step: noStep}
	followed := source.Set{manifest: true}
	for _, m := range mentions {
		sections.advanceTo(m.Line)
		s.follow(doc, m, pathUse{section: sections.section, step: sections.step}, followed)
	}
	for _, p := range s.programs() {
		if !p.isSample && len(p.factsByArgs) == 0 {
			s.followScript(p, nil, pathUse{section: notStarted, step: noStep}, 0)
		}
	}
}

// sectionCounter follows the steps and the headings of SKILL.md.
type sectionCounter struct {
	unread        []document.Line
	section, step int
	// stepLevel is that of the present step's heading, or 0. The lists and lower headings under it are part of the step.
	stepLevel int
}

func (c *sectionCounter) advanceTo(line int) {
	for len(c.unread) > 0 && c.unread[0].Number <= line {
		c.read(c.unread[0])
		c.unread = c.unread[1:]
	}
}

func (c *sectionCounter) read(l document.Line) {
	underStepHeading := c.stepLevel > 0
	if underStepHeading && !l.IsHeading() {
		return
	}
	if step, ok := l.Step(); ok {
		c.section++
		c.step, c.stepLevel = step.Number, l.Level
		return
	}
	isPartOfStep := underStepHeading && l.Level > c.stepLevel
	if l.IsHeading() && !isPartOfStep {
		c.section++
		c.step, c.stepLevel = noStep, 0
	}
}

// follow adds a mention to the flow, or what the script does that it names. The use comes with its section and step set.
func (s *skill) follow(doc *document.Document, m document.Mention, use pathUse, followed source.Set) {
	if p := s.scripts[s.mentionedScript(doc, m)]; p != nil {
		if !p.isSample {
			s.followScript(p, m.Args, use, 0)
		}
		return
	}
	s.followStepFile(s.ownFile(doc, m.Name), use, followed)
	use.Use, use.file = m.Use, doc.File
	use.inProse = m.Form == document.InProse || m.Form == document.InLink
	use.doubtful = m.InExample || isConditionalRead(m)
	s.flow = append(s.flow, use)
}

// followStepFile adds what a file of further instructions mentions, the first time that a step leads to it.
func (s *skill) followStepFile(file string, use pathUse, followed source.Set) {
	i := slices.IndexFunc(s.docs, func(doc *document.Document) bool { return doc.File == file })
	if i < 0 || followed[file] || !isStepFile(file) {
		return
	}
	followed[file] = true
	for _, m := range s.docs[i].Mentions {
		s.follow(s.docs[i], m, use, followed)
	}
}

// isConditionalRead reports whether prose has a file read that the user supplies, or that may be absent.
func isConditionalRead(m document.Mention) bool {
	if m.Form != document.InProse || m.Access != script.Reads {
		return false
	}
	return supplied().MatchString(m.Before()) || mayBeAbsent().MatchString(m.Context)
}

// supplied matches the words before a file that the user may provide.
var supplied = lazy.Regexp(`(?i)\b(if|optional(ly)?|existing|provided|supplied|user's|e\.g\.|example|not|never)\b|如果|若|可选|已有|提供|例如`)

// mayBeAbsent matches the words, anywhere in a sentence, that make a file optional.
var mayBeAbsent = lazy.Regexp(`(?i)\b(exists?|present|available|optional|any)\b|存在|可选`)

// followScript adds what a script does, and what the scripts do that it starts.
func (s *skill) followScript(p *program, args []string, use pathUse, depth int) {
	const maxDepth = 2
	facts := s.factsFor(p, args)
	use.file = p.File
	for _, scriptUse := range facts.Uses {
		use.Use = scriptUse
		s.flow = append(s.flow, use)
	}
	if depth == maxDepth {
		return
	}
	for _, call := range facts.Calls {
		if inner := s.scripts[call.Name]; inner != nil && inner != p {
			s.followScript(inner, call.Args, use, depth+1)
		}
	}
}

// actor names the step or the file that makes the use.
func (u pathUse) actor() string {
	switch {
	case !u.inStep():
		return u.file
	case u.file == manifest:
		return fmt.Sprintf("step %d", u.step)
	}
	return fmt.Sprintf("step %d (%s)", u.step, u.file)
}

// isMade reports whether a step or a script writes the file.
func (s *skill) isMade(name string) bool {
	return slices.ContainsFunc(s.flow, func(u pathUse) bool {
		// "Save it in scripts/" does not make every script.
		isWholeFolder := u.inProse && bundledFolders[u.Name]
		isVague := isWholeFolder || strings.HasPrefix(u.Name, "*")
		return u.Access == script.Writes && !isVague && paths.Overlap(u.Name, name)
	})
}
