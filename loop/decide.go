package loop

import (
	"cmp"
	"fmt"
	"slices"

	"loopgate/state"
)

// question is a decision before it has an ID.
type question struct {
	kind state.DecisionKind
	// topic defaults to the kind, for decisions that come once a visit.
	topic       string
	text        string
	detail      []state.EvidenceLine
	choices     []state.Choice
	recommended string
	review      []state.Reason
	// ifStopped is why the run has failed, should the answer be stop.
	ifStopped []state.Reason
}

func choice(option, effect string) state.Choice { return state.Choice{Option: option, Effect: effect} }

func choiceWithText(option, effect, prompt string) state.Choice {
	return state.Choice{Option: option, Effect: effect, Prompt: prompt, NeedsText: true}
}

var stopChoice = choice(state.Stop, "end as FAIL; the work is kept for resume")

// decide returns the answer, or the step that asks for it or acts on a stop.
func (r rules) decide(q question) (*state.Answer, Step) {
	topic := cmp.Or(q.topic, string(q.kind))
	decided := r.visit.Decided(topic)
	switch {
	case decided == nil, stopIsSpent(decided):
		asked := state.Asked{
			ID: fmt.Sprintf("d%d", len(r.Decisions)+1), Kind: q.kind, Topic: topic, Text: q.text,
			Choices: q.choices, Recommended: q.recommended, Tree: r.lane.Tree, Review: q.review,
		}
		asked.SetEvidence(q.detail)
		for _, choice := range q.choices {
			asked.Options = append(asked.Options, choice.Option)
		}
		return nil, Ask{asked}
	case decided.Answer.Option != state.Stop:
		return decided.Answer, nil
	}
	reasons := q.ifStopped
	if !decided.Answer.Assumed {
		reasons = append(reasons, state.Reason{Code: state.CodeStopped, Text: fmt.Sprintf("you stopped the run at the %s decision", q.kind)})
	}
	return nil, r.fail(fmt.Sprintf("`loopgate resume %s` asks the %s decision again", r.ID, q.kind), reasons...)
}

// stopIsSpent reports an answer that has already stopped the run once. After a resume its decision is open again.
func stopIsSpent(decision *state.Decision) bool {
	return decision.BeforeResume && decision.Answer.Option == state.Stop
}

// approval is decide for the stops that the configuration may leave out.
func (r rules) approval(q question) (*state.Answer, Step) {
	if !slices.Contains(r.Config.Ask, q.kind) {
		return &state.Answer{Option: state.Approve, Assumed: true}, nil
	}
	q.recommended = state.Approve
	return r.decide(q)
}

// approveOrRevise returns nil once a proposal is approved. A revision sends the person's words back to its author.
func (r rules) approveOrRevise(q question, approving, revising string) Step {
	q.choices = []state.Choice{choice(state.Approve, approving), choiceWithText(state.Revise, revising, "What should change"), stopChoice}
	answer, step := r.approval(q)
	if step != nil || answer.Option != state.Revise {
		return step
	}
	feedback := &state.Feedback{Text: "The person asks for a revision: " + answer.Text}
	return record(&state.Retried{Cause: state.CauseAnswered, Feedback: feedback})
}

// Settled is a decision that later turns must respect.
type Settled struct {
	Text string
	// Assumed is set when no person was asked. Lasting ones outlive the run.
	Assumed, Lasting bool
}

// Decisions lists what has been settled so far, once each.
func Decisions(run *state.Run) []Settled {
	var settled []Settled
	for _, decision := range run.Decisions {
		if decision.Answer == nil {
			continue
		}
		item := settle(decision)
		item.Assumed = decision.Answer.Assumed
		if item.Text != "" && !slices.Contains(settled, item) {
			settled = append(settled, item)
		}
	}
	for _, back := range run.Regressions {
		if back.Requested {
			settled = append(settled, Settled{Text: "In review: " + back.Fact})
		}
	}
	return settled
}

func settle(decision *state.Decision) Settled {
	answer := decision.Answer
	taken, _ := decision.Choice(answer.Option)
	switch {
	case decision.Kind == state.AskQuestion && answer.Option == state.Other:
		return Settled{Text: decision.Text + " → " + answer.Text, Lasting: true}
	case decision.Kind == state.AskQuestion, decision.Kind == state.AskContradiction:
		text := decision.Text + " → " + taken.Effect
		if answer.Text != "" {
			text += " (" + answer.Text + ")"
		}
		return Settled{Text: text, Lasting: true}
	case decision.Kind == state.AskDependency:
		return Settled{Text: decision.Text + " → " + answer.Option}
	case answer.Option == state.Guide:
		return Settled{Text: "Advice: " + answer.Text, Lasting: true}
	case answer.Option == state.Revise:
		return Settled{Text: fmt.Sprintf("On the %s: %s", decision.Kind, answer.Text)}
	case answer.Option == state.Reject:
		return Settled{Text: "In review: " + answer.Text}
	}
	return Settled{}
}
