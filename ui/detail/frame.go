package detail

import (
	"loopgate/loop/view"
	"loopgate/state"
)

func (p *page) frame(lane *state.Lane) {
	plan, editable := view.Plan(p.run, lane)
	if plan != nil {
		(&planPage{page: p, plan: plan, editable: editable}).write()
	}
	if plan == nil || plan.Goal != p.run.Request {
		p.heading("Your request")
		p.paragraphs(p.run.Request)
	}
	p.skipped(state.StageFrame)
	p.decided("Questions", everySlice, state.AskQuestion)
	p.baseline()
	p.turns(state.StageFrame, everySlice)
}

// baseline lists the first run of each check on the code that the run started from.
func (p *page) baseline() {
	p.heading("Baseline")
	if p.run.Start == nil {
		return
	}
	for _, checked := range p.run.Checks {
		firstAtStart := checked.Tree == p.run.Start.Tree && checked.Repeat == 0
		if firstAtStart && !view.IsSealed(checked) {
			p.add(Check(checked))
		}
	}
}
