package skill

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
	"loopgate/state/words"
)

// ordered puts the gravest first, and keeps one of each name.
func ordered(findings []finding) []finding {
	slices.SortFunc(findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.priority, b.priority), cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line), cmp.Compare(a.text, b.text))
	})
	seen := source.Set{}
	return slices.DeleteFunc(findings, func(f finding) bool {
		again := seen[f.name()]
		seen[f.name()] = true
		return again
	})
}

func (l *library) result(log io.Writer) Result {
	result := Result{Digest: state.Digest{Runner: "skill", Outcome: state.Passed}, Findings: []state.Finding{}}
	all := slices.Clone(l.findings)
	for _, s := range l.skills {
		all = append(all, s.findings...)
		if !s.unrequested && !slices.ContainsFunc(s.findings, finding.blocks) {
			result.Passed = append(result.Passed, s.dir)
		}
		result.Passed = append(result.Passed, s.passedCases...)
	}
	var lines, names []string
	for _, f := range ordered(all) {
		fmt.Fprintln(log, f)
		result.Findings = append(result.Findings, f.public())
		if f.blocks() {
			lines = append(lines, f.String())
			names = append(names, f.name())
			result.fail(f)
		}
	}
	slices.Sort(names)
	result.Fingerprint = fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(names, "\n"))))
	result.Text = summary(result, lines, len(l.requested()))
	return result
}

// fail adds a failure. A case fails once, by its gravest finding.
func (r *Result) fail(f finding) {
	r.Outcome = state.Failed
	if f.caseName != "" && slices.ContainsFunc(r.Failures, func(old state.Failure) bool { return old.Name == f.caseName }) {
		return
	}
	r.Failures = append(r.Failures, state.Failure{
		Name: cmp.Or(f.caseName, f.name()), Test: f.caseName != "", File: f.file, Line: f.line, Text: f.priority + " " + f.text + f.detail,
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
