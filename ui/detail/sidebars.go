package detail

import (
	"fmt"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// Slices is the sidebar of the live view: the plan, with the cases of the current slice, which may be nil.
func Slices(run *state.Run, current *state.Slice) []scroll.Item {
	p := &page{run: run}
	for i, slice := range run.Slices {
		number := fmt.Sprintf(" %d ", i+1)
		switch {
		case slice.Committed != nil:
			p.add(scroll.Item{Lead: paint.Good("✓" + number), Text: paint.Plain(slice.Title), Target: SliceDiff(run, slice)})
		case slice == current:
			p.add(scroll.Item{Lead: paint.Accent("▸" + number), Text: paint.Strong(slice.Title)})
		default:
			p.add(scroll.Item{Lead: paint.Muted("○" + number), Text: paint.Muted(slice.Title)})
		}
		if slice == current {
			p.criteriaNow(slice)
		}
	}
	return p.items
}

// criteriaNow writes each criterion and its cases as they stand now.
func (p *page) criteriaNow(slice *state.Slice) {
	result := view.LatestGateResult(p.run, slice)
	for i, criterion := range slice.Criteria {
		var standings []view.Standing
		var items []scroll.Item
		for _, c := range result.Cases {
			if c.Criterion == i+1 {
				standings = append(standings, view.CaseStanding(c))
				items = append(items, scroll.Item{Lead: paint.Cat(paint.Space(4), Mark(c.Outcome), paint.Space(1)), Text: paint.Muted(c.Name), Clip: true})
			}
		}
		mark := criterionMark(standings, view.IsUnproved(p.run, slice, result.Gate, i+1))
		p.bullet(paint.Cat(paint.Space(2), mark), paint.Markdown(criterion))
		p.items = append(p.items, items...)
	}
}

func criterionMark(cases []view.Standing, unproved bool) paint.Line {
	switch {
	case unproved:
		return Sign(view.Doubt)
	case len(cases) == 0:
		return paint.Muted("·")
	}
	return passMark(view.CriterionStanding(cases, unproved).Tone)
}

// Evidence is the sidebar of the diff: what was asked of a slice, and what shows that it was done. The slice may be nil.
func Evidence(run *state.Run, slice *state.Slice) []scroll.Item {
	if slice == nil {
		return nil
	}
	p := &page{run: run}
	if slice.Verified != nil {
		p.line(checkMarks(slice.Verified))
	}
	p.reviewFields(slice)
	p.heading("Criteria")
	p.criteria(slice, view.LatestGateResult(run, slice), caseByName)
	return p.items
}

// Lights is the live pane of a slice's gate: its title, and what fails. The title is nil before there is a gate.
func Lights(run *state.Run, slice *state.Slice) (title paint.Line, items []scroll.Item) {
	result := view.LatestGateResult(run, slice)
	light := Light(result.Standing())
	if light == nil {
		return nil, nil
	}
	for _, c := range result.Cases {
		if c.Outcome != state.Passed {
			items = append(items, failedCase(c))
		}
	}
	var count string
	switch {
	case len(items) > 0:
		count = fmt.Sprintf("%d of %d failing", len(items), len(result.Cases))
	case len(result.Cases) > 0:
		count = words.Plural(len(result.Cases), "case")
	}
	if len(items) == 0 {
		items = withNoFailedCase(slice, result)
	}
	return paint.Join(paint.Space(2), paint.Strong("Gate"), light, paint.Muted(count)), items
}

// withNoFailedCase fills the gate's pane with the gate's other problem, or else the checks, or else the gate's command.
func withNoFailedCase(slice *state.Slice, result view.GateResult) []scroll.Item {
	if result.Problem != nil && !result.Green {
		return append([]scroll.Item{{Text: paint.Plain(result.Problem.Text), Clip: true}}, Quoted(result.Problem.Digest, 0)...)
	}
	if verified := view.CurrentVerified(slice); verified != nil {
		return []scroll.Item{{Text: checkMarks(verified)}}
	}
	return []scroll.Item{{Text: paint.Muted(result.Gate.Command), Clip: true}}
}
