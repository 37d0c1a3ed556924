package detail

import (
	"fmt"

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
		case slice == run.Focus().Slice:
			item.Lead, item.Text = paint.Accent(fmt.Sprintf("▸ %d ", i+1)), paint.Strong(slice.Title)
		}
		p.add(item)
		if slice != run.Focus().Slice {
			continue
		}
		standing := StandingOf(run, slice)
		for n, criterion := range slice.Criteria {
			mark := criterionMark(standing, n+1)
			if lacksProof(run, slice, standing.Gate, n+1) {
				mark = paint.Warn("!")
			}
			p.bullet(paint.Cat(paint.Space(2), mark), paint.Markdown(criterion))
			for _, result := range standing.Cases {
				if result.Criterion == n+1 {
					p.add(scroll.Item{Lead: paint.Cat(paint.Space(4), Mark(result.Outcome), paint.Space(1)), Text: paint.Muted(result.Name), Clip: true})
				}
			}
		}
	}
	return p.items
}

// criterionMark is red while any of the criterion's cases is, and green once they all pass.
func criterionMark(standing Standing, criterion int) paint.Line {
	mark := paint.Muted("·")
	for _, result := range standing.Cases {
		if result.Criterion == criterion {
			if mark = Mark(result.Outcome); result.Outcome != state.Passed {
				break
			}
		}
	}
	return mark
}

// Evidence is the sidebar of the diff: what was asked, and what shows that it was done.
func Evidence(run *state.Run) []scroll.Item {
	p, slice := &page{run: run}, run.Focus().Slice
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
