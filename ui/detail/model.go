package detail

import (
	"slices"

	"loopgate/state"
	"loopgate/ui/paint"
)

// Modelled returns the latest visit that set the request against the code, or nil.
func Modelled(run *state.Run) *state.Visit {
	for _, visit := range slices.Backward(run.Visits) {
		if visit.Reply().Model != nil {
			return visit
		}
	}
	return nil
}

func (p *page) model() {
	if why := p.run.Skips[state.StageModel]; why != "" {
		p.field("Skipped", paint.Plain(why))
	}
	if visit := Modelled(p.run); visit != nil {
		contradictions := visit.Reply().Model.Contradictions
		if len(contradictions) == 0 {
			p.bullet(paint.Good("✓"), paint.Plain("The request and the code agree."))
		}
		for _, contradiction := range contradictions {
			p.rule(paint.Accent("Contradiction").Bold(), paint.Muted(contradiction.Where))
			p.field("Request", paint.Plain(contradiction.Claim))
			p.field("Code", paint.Plain(contradiction.Code))
			p.excerpt(contradiction.Where)
		}
	}
	p.pending = nil
	p.decided("Decided", 0, state.AskContradiction)
	p.turns(state.StageModel, 0)
}
