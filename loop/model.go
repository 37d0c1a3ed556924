package loop

import (
	"fmt"

	"loopgate/state"
)

func (m rules) model() Step {
	if step := m.reply(); step != nil {
		return step
	}
	for i, clash := range m.visit.Reply().Model.Contradictions {
		if _, step := m.decide(contradictionQuestion(i, clash)); step != nil {
			return step
		}
	}
	return record(begin(m.slice.SliceSpec, m.Place, m.visit.Cause, m.visit.Feedback)...)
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
