package detail

import (
	"fmt"
	"strings"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// caseLayout gives the line of one of a gate's cases.
type caseLayout func(result view.GateResult, name string) scroll.Item

// criteria sets each case under its criterion, and last the cases that have none.
func (p *page) criteria(slice *state.Slice, result view.GateResult, layout caseLayout) {
	const noCriterion = 0
	byCriterion := map[int][]scroll.Item{}
	if result.Gate != nil {
		for _, c := range result.Gate.Cases {
			n := c.Criterion
			if n < 1 || n > len(slice.Criteria) {
				n = noCriterion
			}
			byCriterion[n] = append(byCriterion[n], layout(result, c.Name))
		}
	}
	for i, criterion := range slice.Criteria {
		n := i + 1
		p.bullet(paint.Muted(fmt.Sprintf("%d.", n)), paint.Markdown(criterion))
		for _, item := range byCriterion[n] {
			p.add(item)
		}
		switch {
		case len(byCriterion) > 0 && len(byCriterion[n]) == 0:
			p.bullet(paint.Warn("   !"), paint.Warn("no case"))
		case view.IsUnproved(p.run, slice, result.Gate, n):
			p.bullet(paint.Warn("   !"), paint.Warn("never seen to fail, so not proved"))
		}
	}
	for _, kept := range slice.Keeps {
		p.bullet(paint.Muted("= "), paint.Cat(paint.Muted("keeps: "), paint.Markdown(kept)))
	}
	for _, item := range byCriterion[noCriterion] {
		p.add(item)
	}
}

// caseLead marks a case's outcome before the work and, once the work was tried, after it.
func caseLead(result view.GateResult, name string) paint.Line {
	marks := Mark(result.Before(name).Outcome)
	if result.Tried {
		marks = paint.Cat(marks, paint.Muted(" → "), Mark(result.Now(name).Outcome))
	}
	return paint.Cat(paint.Space(3), marks, paint.Space(1))
}

func caseByName(result view.GateResult, name string) scroll.Item {
	return scroll.Item{Lead: caseLead(result, name), Text: paint.Muted(name), Clip: true}
}

// caseWithFailure adds how the case fails now, or else how it failed before.
func caseWithFailure(result view.GateResult, name string) scroll.Item {
	var failure paint.Line
	now, before := result.Now(name).Failure, result.Before(name).Failure
	switch {
	case now != nil:
		failure = failureLine(now)
	case before != nil && before.Text != "":
		failure = paint.Cat(paint.Muted("was: "), failureLine(before))
	}
	return scroll.Item{Lead: caseLead(result, name), Text: paint.Join(paint.Space(2), paint.Strong(name), failure)}
}

// failedCase is the line of a case that did not pass.
func failedCase(result state.CaseResult) scroll.Item {
	why := paint.Muted("did not run")
	if result.Failure != nil {
		why = failureLine(result.Failure)
	}
	line := paint.Join(paint.Space(2), paint.Plain(result.Name), why)
	return scroll.Item{Lead: paint.Cat(Mark(result.Outcome), paint.Space(1)), Text: line, Clip: true}
}

// failureLine puts what went wrong before where, so that a narrow pane cuts the lesser part.
func failureLine(failure *state.Failure) paint.Line {
	place := words.At(failure.File, failure.Line)
	return paint.Join(paint.Space(2), paint.Muted(strings.TrimPrefix(failure.Text, place+": ")), paint.Accent(place))
}
