package skill

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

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
	// test is the name of the case that showed it, if one did.
	test string
	// upstream is the file of another skill that the finding concerns, from the root.
	upstream string
}

func (s *skill) report(priority, rule string, at place, format string, args ...any) *finding {
	s.found = append(s.found, finding{
		priority: priority, rule: rule, file: path.Join(s.dir, at.file), line: max(at.line, 1),
		text: words.Truncate(fmt.Sprintf(format, args...), 400),
	})
	return &s.found[len(s.found)-1]
}

func (f finding) blocks() bool { return f.priority != p2 }

// name survives edits elsewhere in the file.
func (f finding) name() string { return f.file + ": " + f.rule + ": " + f.text }

func (f finding) public() state.Finding {
	severity := state.SeverityNote
	if f.blocks() {
		severity = state.SeverityReview
	}
	return state.Finding{Rule: f.rule, Severity: severity, Priority: f.priority, File: f.file, Line: f.line, Text: f.text + f.detail}
}

func (f finding) String() string { return f.priority + " " + f.public().String() }

// ordered puts the gravest first, and keeps one of each name.
func ordered(findings []finding) []finding {
	slices.SortFunc(findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.priority, b.priority), cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line), cmp.Compare(a.text, b.text))
	})
	seen := set{}
	return slices.DeleteFunc(findings, func(f finding) bool {
		again := seen[f.name()]
		seen[f.name()] = true
		return again
	})
}

func (l *library) result(log io.Writer) Result {
	result := Result{Digest: state.Digest{Runner: "skill", Outcome: state.Passed}, Findings: []state.Finding{}}
	all := slices.Clone(l.loose)
	for _, s := range l.skills {
		all = append(all, s.found...)
		if !s.bystander && !slices.ContainsFunc(s.found, finding.blocks) {
			result.Passed = append(result.Passed, s.dir)
		}
		result.Passed = append(result.Passed, s.passed...)
	}
	var lines, names []string
	for _, f := range ordered(all) {
		fmt.Fprintln(log, f)
		result.Findings = append(result.Findings, f.public())
		if f.blocks() {
			lines, names = append(lines, f.String()), append(names, f.name())
			result.fail(f)
		}
	}
	slices.Sort(names)
	result.Fingerprint = fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(names, "\n"))))
	result.Text = summary(result, lines, len(l.asked()))
	return result
}

// fail adds a failure. A case fails once, by its gravest finding.
func (r *Result) fail(f finding) {
	r.Outcome = state.Failed
	if f.test != "" && slices.ContainsFunc(r.Failures, func(old state.Failure) bool { return old.Name == f.test }) {
		return
	}
	r.Failures = append(r.Failures, state.Failure{
		Name: cmp.Or(f.test, f.name()), Test: f.test != "", File: f.file, Line: f.line, Text: f.priority + " " + f.text + f.detail,
	})
}

func summary(result Result, lines []string, skills int) string {
	const shown = 18
	head := fmt.Sprintf("%s: %s, %s, %s", result.Outcome, words.Plural(skills, "skill"),
		words.Plural(len(lines), "blocking finding"), words.Plural(len(result.Findings)-len(lines), "note"))
	if len(lines) > shown {
		lines = append(lines[:shown], fmt.Sprintf("and %d more", len(lines)-shown))
	}
	return strings.Join(append([]string{head}, lines...), "\n")
}
