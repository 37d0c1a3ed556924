package view

import (
	"cmp"
	"fmt"
	"strings"

	"loopgate/state"
	"loopgate/state/words"
)

// Source is who or what made a finding.
type Source string

// The sources of findings.
const (
	FromChecker  Source = "checker"
	FromAudit    Source = "audit"
	FromMutants  Source = "mutants"
	FromCoverage Source = "coverage"
	FromMethod   Source = "method" // a reason for review
)

// Finding is anything said against a change.
type Finding struct {
	// ID is for a ruling. It is empty for a gap in the tests, which goes to the tester instead.
	ID          string
	Source      Source
	Tone        Tone
	Label, Text string
	// Rule is the audit's.
	Rule string
	state.Place
	// LastLine ends a stretch of uncovered lines.
	LastLine int
	// Tree is the work that the line numbers belong to.
	Tree string
}

// Findings returns the latest findings on a slice, gravest source first. Some may be on an earlier tree.
func Findings(run *state.Run, slice *state.Slice) []Finding {
	findings := objections(LatestReview(run, slice))
	audit := slice.Audit
	if audit != nil {
		for _, finding := range audit.Findings {
			findings = append(findings, auditFinding(finding, audit.Tree))
		}
	}
	if slice.Strength != nil {
		findings = append(findings, UnguardedLines(slice.Strength)...)
	}
	if audit != nil && audit.Coverage != nil {
		findings = append(findings, uncoveredLines(audit)...)
	}
	return findings
}

func objections(review *state.VerifyReply, tree string) []Finding {
	if review == nil {
		return nil
	}
	var findings []Finding
	for _, objection := range review.Findings {
		findings = append(findings, checkerFinding(objection, tree))
	}
	return findings
}

func checkerFinding(objection state.Objection, tree string) Finding {
	finding := Finding{
		ID: objection.ID(), Source: FromChecker, Tone: Neutral, Label: strings.TrimSpace("checker " + objection.Priority),
		Text: objection.Text, Place: state.Place{File: objection.File, Line: objection.Line}, Tree: tree,
	}
	if objection.IsGrave() {
		finding.Tone = Bad
	}
	return finding
}

func auditFinding(found state.Finding, tree string) Finding {
	finding := Finding{
		ID: found.ID(), Source: FromAudit, Tone: Doubt, Label: "audit " + string(found.Severity), Rule: found.Rule,
		Text: found.Text, Place: state.Place{File: found.File, Line: found.Line}, Tree: tree,
	}
	if found.Severity == state.SeverityNote {
		finding.Tone = Quiet
	}
	return finding
}

// ReasonFinding is a reason for review as a finding, so that a person can rule on it.
func ReasonFinding(reason state.Reason) Finding {
	return Finding{ID: reason.ID(), Source: FromMethod, Tone: Doubt, Label: strings.ReplaceAll(string(reason.Code), "_", " "), Text: reason.Text}
}

// TestsTried says which tests the mutants were given to.
func TestsTried(strength *state.Strength) string {
	if strength == nil || len(strength.Only) == 0 {
		return "the gate"
	}
	return "the gate (only the tests in " + words.List(strength.Only) + ")"
}

// UnguardedLines gives one finding for each line that a mutant damaged unnoticed, however many ways it was damaged.
func UnguardedLines(strength *state.Strength) []Finding {
	var findings []Finding
	damage := map[state.Place][]string{}
	for _, line := range strength.Unguarded {
		if damage[line.Place] == nil {
			findings = append(findings, Finding{Source: FromMutants, Tone: Doubt, Label: "unguarded", Place: line.Place, Tree: strength.Tree})
		}
		damage[line.Place] = append(damage[line.Place], cmp.Or(line.Change, "the line was damaged"))
	}
	for i, finding := range findings {
		findings[i].Text = strings.Join(damage[finding.Place], "; ") + ", and " + TestsTried(strength) + " stayed green"
	}
	return findings
}

// uncoveredLines gives one finding for each stretch of lines that no test runs.
func uncoveredLines(audit *state.Audited) []Finding {
	var findings []Finding
	var next state.Place // the line that would carry the last stretch on
	for _, place := range audit.Coverage.Uncovered {
		if len(findings) > 0 && place == next {
			stretch := &findings[len(findings)-1]
			stretch.LastLine = place.Line
			stretch.Text = fmt.Sprintf("no test runs lines %d-%d", stretch.Line, stretch.LastLine)
		} else {
			findings = append(findings, Finding{
				Source: FromCoverage, Tone: Quiet, Label: "uncovered", Text: "no test runs this line",
				Place: place, LastLine: place.Line, Tree: audit.Tree,
			})
		}
		next = state.Place{File: place.File, Line: place.Line + 1}
	}
	return findings
}

// RulingWord says how a person ruled on a finding.
func RulingWord(ruling state.Ruling) string {
	if ruling.Overruled {
		return "overruled"
	}
	return "upheld"
}
