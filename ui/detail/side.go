package detail

import (
	"fmt"
	"strings"

	"loopgate/state"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// Slices is the sidebar of the live view: the plan, with the present slice's cases.
func Slices(run *state.Run) []scroll.Item {
	p := &page{run: run}
	for i, slice := range run.Slices {
		item := scroll.Item{Lead: paint.Muted(fmt.Sprintf("○ %d ", i+1)), Text: paint.Muted(slice.Title)}
		switch {
		case slice.Committed != nil:
			item.Lead, item.Text, item.Target = paint.Good(fmt.Sprintf("✓ %d ", i+1)), paint.Plain(slice.Title), SliceDiff(run, slice)
		case slice == run.Slice():
			item.Lead, item.Text = paint.Accent(fmt.Sprintf("▸ %d ", i+1)), paint.Strong(slice.Title)
		}
		p.add(item)
		if slice != run.Slice() {
			continue
		}
		standing := StandingOf(run, slice)
		for _, result := range standing.Cases {
			p.add(scroll.Item{Lead: paint.Cat(paint.Space(2), Mark(result.Outcome), paint.Space(1)), Text: paint.Muted(result.Name), Clip: true})
		}
		for i := 0; len(standing.Cases) == 0 && i < len(slice.Criteria); i++ {
			p.bullet(paint.Muted("  ·"), paint.Muted(slice.Criteria[i]))
		}
	}
	return p.items
}

// Evidence is the sidebar of the diff: what was asked, and what shows that it was done.
func Evidence(run *state.Run) []scroll.Item {
	p, slice := &page{run: run}, run.Slice()
	if slice == nil {
		return nil
	}
	if slice.Verified != nil {
		p.say(checkMarks(slice.Verified))
	}
	p.judgements(slice)
	p.heading("Criteria")
	p.criteria(slice, StandingOf(run, slice), false)
	return p.items
}

// Decision is what a waiting decision says, above its options.
func Decision(run *state.Run, decision *state.Decision) []scroll.Item {
	p := &page{run: run}
	p.say(paint.Strong(decision.Text))
	for _, reason := range decision.Review {
		p.add(FromReason(reason).Item(run))
	}
	switch proposal := run.Visit().Proposal(); {
	case decision.Kind == state.AskFrame || decision.Kind == state.AskGate:
		// The stage's own detail is above, and says it all.
	case decision.Kind == state.AskQuestion && proposal != nil && proposal.Question != nil:
		if why := proposal.Question.Why; why != "" {
			p.say(paint.Muted("Why it recommends one: " + why))
		}
	default:
		for _, lines := range decision.Detail {
			for line := range strings.Lines(lines) {
				p.say(paint.Plain(strings.TrimRight(line, "\r\n")))
			}
		}
	}
	return p.items
}
