package detail

import (
	"cmp"
	"fmt"
	"strings"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// Finding is anything said against a change: by the checker, the audit, a mutant or coverage.
type Finding struct {
	// ID is for a ruling. It is empty for a gap in the tests, which goes to the tester instead.
	ID          string
	Label, Text string
	state.Place
	Role themes.Role
	// Tree is the work that the line number belongs to.
	Tree string
}

// Review returns the slice's latest verdict from the checker and the tree that it read, or nil.
func Review(run *state.Run, slice *state.Slice) (verdict *state.VerifyReply, tree string) {
	for _, turn := range run.TurnsOf(state.Checker, slice.ID) {
		if turn.Ended.Reply.Verify != nil {
			verdict, tree = turn.Ended.Reply.Verify, turn.From
		}
	}
	return verdict, tree
}

// Findings returns the latest findings on a slice, gravest source first.
func Findings(run *state.Run, slice *state.Slice) (findings []Finding) {
	if verdict, tree := Review(run, slice); verdict != nil {
		for _, objection := range verdict.Findings {
			findings = append(findings, FromObjection(objection, tree))
		}
	}
	if audit := slice.Audit; audit != nil {
		for _, f := range audit.Findings {
			findings = append(findings, FromAudit(f, audit.Tree))
		}
	}
	if slice.Strength != nil {
		findings = append(findings, unguarded(slice.Strength)...)
	}
	if audit := slice.Audit; audit != nil && audit.Coverage != nil {
		findings = append(findings, uncovered(audit)...)
	}
	return findings
}

// unguarded gives one finding a line, however many ways it was damaged.
func unguarded(strength *state.Strength) (findings []Finding) {
	damage := map[state.Place][]string{}
	for _, line := range strength.Unguarded {
		if damage[line.Place] == nil {
			findings = append(findings, Finding{Label: "unguarded", Place: line.Place, Role: themes.Warn, Tree: strength.Tree})
		}
		damage[line.Place] = append(damage[line.Place], cmp.Or(line.Change, "the line was damaged"))
	}
	for i, finding := range findings {
		findings[i].Text = strings.Join(damage[finding.Place], "; ") + ", and the gate stayed green"
	}
	return findings
}

// uncovered gives one finding for each stretch of lines that no test runs.
func uncovered(audit *state.Audited) (findings []Finding) {
	var last state.Place
	for _, place := range audit.Coverage.Uncovered {
		if n := len(findings); n > 0 && place == (state.Place{File: last.File, Line: last.Line + 1}) {
			findings[n-1].Text = fmt.Sprintf("no test runs lines %d-%d", findings[n-1].Line, place.Line)
		} else {
			findings = append(findings, Finding{Label: "uncovered", Text: "no test runs this line", Place: place, Role: themes.Muted, Tree: audit.Tree})
		}
		last = place
	}
	return findings
}

// FromObjection is a finding of the checker.
func FromObjection(o state.Objection, tree string) Finding {
	finding := Finding{ID: o.ID(), Label: strings.TrimSpace("checker " + o.Priority), Text: o.Text, Place: state.Place{File: o.File, Line: o.Line}, Role: themes.Bad, Tree: tree}
	if o.Priority == "P2" {
		finding.Role = themes.Accent
	}
	return finding
}

// FromAudit is a finding of the audit.
func FromAudit(f state.Finding, tree string) Finding {
	finding := Finding{ID: f.ID(), Label: "audit " + string(f.Severity), Text: f.Text, Place: state.Place{File: f.File, Line: f.Line}, Role: themes.Warn, Tree: tree}
	if f.Severity == state.SeverityNote {
		finding.Role = themes.Muted
	}
	return finding
}

// FromReason is something that approving a verdict would accept.
func FromReason(reason state.Reason) Finding {
	return Finding{ID: reason.ID(), Label: strings.ReplaceAll(string(reason.Code), "_", " "), Text: reason.Text, Role: themes.Warn}
}

// Describe gives the finding with the person's ruling on it.
func (f Finding) Describe(run *state.Run) paint.Line {
	name, said := paint.In(f.Role, f.Label).Bold(), paint.Markdown(f.Text)
	if ruling, ruled := run.Rulings[f.ID]; ruled && ruling.Overruled {
		name, said = paint.Dotted(paint.Muted(f.Label), paint.In(themes.Back, "overruled").Bold()), paint.Muted(f.Text)
	} else if ruled {
		name = paint.Dotted(name, paint.In(themes.Back, "upheld").Bold())
	}
	return paint.Cat(name, paint.Space(2), said)
}

// Item is the finding as a line of a list.
func (f Finding) Item(run *state.Run) scroll.Item {
	said := paint.Join(paint.Space(2), f.Describe(run), paint.Accent(words.At(f.File, f.Line)))
	return scroll.Item{Lead: paint.In(f.Role, "◆ "), Text: said, Target: f}
}
