package loop

import (
	"fmt"

	"loopgate/state"
)

func (r rules) model() Step {
	if step := r.reply(); step != nil {
		return step
	}
	for i, clash := range r.visit.Reply().Model.Contradictions {
		if _, step := r.decide(contradictionQuestion(i, clash)); step != nil {
			return step
		}
	}
	return record(begin(r.slice.SliceSpec, r.lane.Place, r.visit.Cause, r.visit.Feedback)...)
}

func contradictionQuestion(index int, clash state.Contradiction) question {
	q := question{
		kind: state.AskContradiction, topic: fmt.Sprintf("contradiction %d", index+1), recommended: state.Pending,
		text: fmt.Sprintf("The request says: %s. The code has: %s", clash.Claim, clash.Code),
		choices: []state.Choice{
			choice(state.ByCode, "the code is right"),
			choice(state.ByRequest, "the request is right, and the code changes"),
			choice(state.Pending, "left open: change nothing that depends on it"),
		},
	}
	if clash.Where != "" {
		q.text += " (" + clash.Where + ")"
	}
	if clash.Recommended == state.ByCode || clash.Recommended == state.ByRequest {
		q.recommended = clash.Recommended
	}
	return q
}
