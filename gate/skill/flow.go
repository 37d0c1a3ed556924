package skill

import (
	"slices"

	"loopgate/gate/skill/script"
)

// touch is a path that the skill reads or writes, in the order of its instructions.
type touch struct {
	script.Use
	// file holds the Use's line.
	file string
	// stage counts the steps and sections of SKILL.md. It is 0 for a script that no instruction starts.
	stage int
	// step is its number, or -1 outside the numbered steps.
	step int
	// prose is set when only words say so, and doubtful when they make it a condition or an example.
	prose, doubtful bool
}

var stepFile = lazy(`(?i)(^|/)(steps?|workflows?|phases?|stages?)[/_\d-]|(^|/)\d+[-_.]`)

func isStepFile(file string) bool { return stepFile().MatchString(file) }

// readFlow lists what each step touches: by its words, its commands, its scripts, and the step file that it leads to.
func (s *skill) readFlow() {
	doc, followed := s.docs[0], set{manifest: true}
	mentions := slices.Clone(doc.mentions)
	slices.SortStableFunc(mentions, func(a, b mention) int { return a.Line - b.Line })
	now, level, next := touch{stage: 1, step: -1}, 0, 0
	for _, m := range mentions {
		for ; next < len(doc.prose) && doc.prose[next].n <= m.Line; next++ {
			l := doc.prose[next]
			if numbered, ok := stepOf(l); ok && (level == 0 || l.level > 0) {
				now.stage, now.step, level = now.stage+1, numbered.number, l.level
			} else if l.level > 0 && (level == 0 || l.level <= level) {
				now.stage, now.step, level = now.stage+1, -1, 0
			}
		}
		s.follow(doc, m, now, followed)
	}
	for _, p := range s.programs() {
		if p.live && len(p.starts) == 0 {
			s.followScript(p, nil, touch{step: -1}, 0)
		}
	}
}

func (s *skill) follow(doc *document, m mention, now touch, followed set) {
	if p := s.scripts[s.scriptOf(doc, m)]; p != nil {
		if p.live {
			s.followScript(p, m.args, now, 0)
		}
		return
	}
	file := s.own(doc, m.Path)
	if i := slices.IndexFunc(s.docs, func(other *document) bool { return other.file == file }); i >= 0 && !followed[file] && isStepFile(file) {
		followed[file] = true
		for _, inner := range s.docs[i].mentions {
			s.follow(s.docs[i], inner, now, followed)
		}
	}
	now.Use, now.file, now.prose, now.doubtful = m.Use, doc.file, m.form == inProse || m.form == inLink, m.sample
	if now.prose && m.Access == script.Reads {
		now.doubtful = m.sample || supplied().MatchString(m.before()) || mayBeAbsent().MatchString(m.context)
	}
	s.flow = append(s.flow, now)
}

var supplied = lazy(`(?i)\b(if|optional(ly)?|existing|provided|supplied|user's|e\.g\.|example|not|never)\b|如果|若|可选|已有|提供|例如`)

var mayBeAbsent = lazy(`(?i)\b(exists?|present|available|optional|any)\b|存在|可选`)

func (s *skill) followScript(p *program, args []string, now touch, depth int) {
	facts := s.start(p, args)
	for _, use := range facts.Uses {
		now.Use, now.file = use, p.File
		s.flow = append(s.flow, now)
	}
	for _, call := range facts.Calls {
		if inner := s.scripts[call.Name]; inner != nil && inner != p && depth < 2 {
			s.followScript(inner, call.Args, now, depth+1)
		}
	}
}
