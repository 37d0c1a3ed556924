package detail

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// Decision is what a waiting decision says, above its options. recommended is the key of that option.
func Decision(run *state.Run, decision *state.Decision, recommended string) []scroll.Item {
	p := &page{run: run}
	p.say(paint.Strong(decision.Text))
	for _, reason := range decision.Review {
		p.add(FromReason(reason).Item(run))
	}
	switch proposal := run.Focus().Visit().Proposal(); {
	case decision.Kind == state.AskFrame:
		// The plan is above. What it no longer has is not.
		for _, criterion := range loop.Dropping(run, run.Focus()) {
			p.bullet(paint.Warn("!"), paint.Cat(paint.Warn("gives up: "), paint.Markdown(criterion)))
		}
	case decision.Kind == state.AskGate:
		// The stage's own detail is above, and says it all.
	case decision.Kind == state.AskQuestion && proposal != nil && proposal.Question != nil:
		if why := proposal.Question.Why; why != "" {
			p.say(paint.Muted("Why " + recommended + ": " + why))
		}
	default:
		p.evidence(decision.EvidenceLines())
	}
	return p.items
}

// evidence writes a decision's evidence. A line that quotes a finding becomes that finding, so that it can be ruled on.
func (p *page) evidence(lines []state.EvidenceLine) {
	objections := Objections(p.run)
	for _, line := range lines {
		quoted := slices.IndexFunc(objections, func(f Finding) bool { return f.ID == line.Finding })
		text := strings.TrimRight(line.Text, "\r")
		switch {
		case quoted >= 0:
			p.add(objections[quoted].Item(p.run))
		case line.Kind == state.EvidenceFailure:
			p.bullet(Mark(state.Failed), paint.Plain(text))
		case line.Kind == state.EvidenceCommand:
			p.say(paint.Accent("$ " + text))
		case line.Kind == state.EvidenceMessage:
			p.bullet(paint.Space(1), paint.Muted(text))
		default:
			for _, part := range words.Lines(text + "\n") {
				p.say(paint.Plain(part))
			}
		}
	}
}

// Objections returns the checker's findings on the present work.
func Objections(run *state.Run) (findings []Finding) {
	if run.Focus().Slice == nil {
		return nil
	}
	if verdict, tree := Review(run, run.Focus().Slice); verdict != nil && tree == run.Focus().Tree {
		for _, objection := range verdict.Findings {
			findings = append(findings, FromObjection(objection, tree))
		}
	}
	return findings
}

// Tally is the present slice's evidence in one line.
func Tally(run *state.Run) paint.Line {
	slice := run.Focus().Slice
	if slice == nil {
		return nil
	}
	var cases, mutants, findings paint.Line
	if standing := StandingOf(run, slice); standing.Green && len(standing.Cases) > 0 {
		cases = paint.Cat(Mark(state.Passed), paint.Muted(" "+words.Plural(len(standing.Cases), "case")))
	}
	if strength := slice.Strength; strength != nil && strength.Tried > 0 {
		mutants = paint.Muted(fmt.Sprintf("%d/%d mutants caught", strength.Caught, strength.Tried))
	}
	if n := len(Findings(run, slice)); n > 0 {
		findings = paint.Warn("◆ " + words.Plural(n, "finding"))
	}
	return paint.Dotted(cases, mutants, findings)
}
