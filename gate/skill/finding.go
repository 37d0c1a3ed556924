package skill

import (
	"fmt"
	"path"

	"loopgate/state"
	"loopgate/state/words"
)

// The priorities.
const (
	p0 = "P0" // blocks running
	p1 = "P1" // harms quality
	p2 = "P2" // is only listed
)

// The static rules.
const (
	ruleStructure   = "structure"
	ruleFrontMatter = "front-matter"
	ruleName        = "name"
	ruleSteps       = "step-numbers"
	ruleReference   = "broken-reference"
	ruleSyntax      = "syntax"
	ruleDependency  = "missing-dependency"
	ruleField       = "config-field"
	rulePath        = "path-contract"
	ruleCycle       = "cycle"
	ruleUpstream    = "upstream"
	ruleCases       = "cases"
	ruleTeam        = "team-rules"
)

// place is a line of a skill's file.
type place struct {
	file string
	line int
}

type finding struct {
	priority, rule string
	// file is from the root.
	file string
	line int
	// text holds no line number and nothing else that differs between two runs.
	text string
	// detail follows the text, and may differ.
	detail string
	// caseName is that of the case that showed it, if one did.
	caseName string
	// upstream is the file of another skill that the finding concerns, from the root.
	upstream string
}

// report adds a finding, and returns it for its optional fields to be set.
func (s *skill) report(priority, rule string, at place, format string, args ...any) *finding {
	s.findings = append(s.findings, finding{
		priority: priority, rule: rule, file: path.Join(s.dir, at.file), line: max(at.line, 1),
		text: words.Truncate(fmt.Sprintf(format, args...), 400),
	})
	return &s.findings[len(s.findings)-1]
}

func (f finding) blocks() bool { return f.priority != p2 }

// name identifies a finding from one run to the next. It has no line number, so that it survives edits elsewhere in the file.
func (f finding) name() string { return f.file + ": " + f.rule + ": " + f.text }

// public is the finding as other packages get it.
func (f finding) public() state.Finding {
	severity := state.SeverityNote
	if f.blocks() {
		severity = state.SeverityReview
	}
	return state.Finding{Rule: f.rule, Severity: severity, Priority: f.priority, File: f.file, Line: f.line, Text: f.text + f.detail}
}

func (f finding) String() string { return f.priority + " " + f.public().String() }
