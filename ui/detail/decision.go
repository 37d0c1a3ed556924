package detail

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/loop"
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// Decision is what a waiting decision says, above its options. recommended is the key of that option.
func Decision(run *state.Run, decision *state.Decision, recommended string) []scroll.Item {
	p := &page{run: run}
	p.line(paint.Strong(decision.Text))
	for _, reason := range decision.Review {
		p.add(NewFinding(view.ReasonFinding(reason)).Item(run))
	}
	lane := run.Lane(decision.SliceID)
	question := questionOf(lane)
	switch {
	case decision.Kind == state.AskFrame:
		// The stage's page shows the plan, but not what the plan gives up.
		for _, criterion := range loop.Dropping(run, lane) {
			p.bullet(Sign(view.Doubt), paint.Cat(paint.Warn("gives up: "), paint.Markdown(criterion)))
		}
	case decision.Kind == state.AskGate:
		// The stage's page shows all the evidence.
	case decision.Kind == state.AskQuestion && question != nil:
		// The screen names an option by its key, where the evidence has its number.
		if question.Why != "" {
			p.line(paint.Muted("Why " + recommended + ": " + question.Why))
		}
	default:
		p.evidence(decision.EvidenceLines(), view.Objections(run, lane))
	}
	return p.items
}

// questionOf returns what the lane's planner asks, or nil.
func questionOf(lane *state.Lane) *state.Question {
	if proposal := lane.Visit().Proposal(); proposal != nil {
		return proposal.Question
	}
	return nil
}

// evidence writes a decision's evidence. A line that quotes an objection becomes that finding, so that it can be ruled on.
func (p *page) evidence(lines []state.EvidenceLine, objections []view.Finding) {
	for _, line := range lines {
		quoted := slices.IndexFunc(objections, func(f view.Finding) bool { return f.ID == line.Finding })
		line.Text = strings.TrimRight(line.Text, "\r")
		switch {
		case quoted >= 0:
			p.add(NewFinding(objections[quoted]).Item(p.run))
		case line.Kind == state.EvidenceFailure:
			p.bullet(Sign(view.Bad), paint.Plain(line.Text))
		case line.Kind == state.EvidenceCommand:
			p.line(paint.Accent(line.String()))
		case line.Kind == state.EvidenceMessage:
			p.bullet(paint.Space(1), paint.Muted(line.Text))
		default:
			for _, part := range words.Lines(line.Text + "\n") { // an empty text is a blank line
				p.line(paint.Plain(part))
			}
		}
	}
}

// Tally is a slice's evidence in one line. The slice may be nil.
func Tally(run *state.Run, slice *state.Slice) paint.Line {
	if slice == nil {
		return nil
	}
	var cases, mutants, findings paint.Line
	if result := view.LatestGateResult(run, slice); result.Green && len(result.Cases) > 0 {
		cases = paint.Cat(Sign(view.Good), paint.Muted(" "+words.Plural(len(result.Cases), "case")))
	}
	if strength := slice.Strength; strength != nil && strength.Tried > 0 {
		mutants = paint.Muted(fmt.Sprintf("%d/%d mutants caught", strength.Caught, strength.Tried))
	}
	if n := len(view.Findings(run, slice)); n > 0 {
		findings = paint.Warn("◆ " + words.Plural(n, "finding"))
	}
	return paint.Dotted(cases, mutants, findings)
}

// decided lists a slice's answered decisions of the given kinds.
func (p *page) decided(title string, sliceID int, kinds ...state.DecisionKind) {
	p.heading(title)
	for _, decision := range p.run.Decisions {
		wanted := slices.Contains(kinds, decision.Kind) && inSlice(decision.SliceID, sliceID)
		if wanted && decision.Answer != nil {
			p.bullet(paint.Muted("?"), paint.Plain(decision.Text))
			p.bullet(paint.In(themes.Back, "  →"), Answered(decision))
		}
	}
}

// Answered says how a decision was settled.
func Answered(decision *state.Decision) paint.Line {
	line := paint.In(themes.Back, view.DescribeAnswer(decision))
	if decision.Answer.Assumed {
		line = paint.Cat(line, paint.Warn(" (assumed)"))
	}
	return line
}
