package loop

import (
	"fmt"
	"strconv"

	"loopgate/state"
)

// maxQuestions is how many questions the planner may ask for one plan.
const maxQuestions = 5

func (r rules) frame() Step {
	if step := r.reply(); step != nil {
		return step
	}
	reply := r.visit.Proposal()
	switch {
	case reply.Question != nil:
		return r.putQuestion(reply.Question)
	case len(reply.Slices) > 0:
		return r.approvePlan(reply)
	case len(r.Slices) > 0:
		return r.stuckInStage(&state.Feedback{Text: "The planner gave no new plan, only an answer: " + reply.Answer})
	}
	// Nothing that loopgate ran stands behind an answer, so it is never a PASS.
	return End{Status: state.StatusNeedsReview, Reasons: []state.Reason{
		{Code: state.CodeAnswered, Text: "the planner answered without a change; nothing was checked"},
	}}
}

// QuestionsLeft is how many more questions the planner may ask.
func QuestionsLeft(lane *state.Lane) int {
	left := maxQuestions
	for _, visit := range lane.VisitsSinceEntry() {
		if visit != lane.Visit() && visit.Decided(string(state.AskQuestion)) != nil {
			left--
		}
	}
	return left
}

func (r rules) putQuestion(asked *state.Question) Step {
	if QuestionsLeft(r.lane) <= 0 {
		return r.stuckInStage(&state.Feedback{
			Text: fmt.Sprintf("The planner has asked %d questions and has no plan yet. It would ask next: %s", maxQuestions, asked.Text),
		})
	}
	q := question{kind: state.AskQuestion, text: asked.Text, recommended: "1"}
	options := asked.Options
	if len(options) == 0 {
		options = []string{"the planner decides"}
	}
	for i, option := range options {
		q.choices = append(q.choices, choice(strconv.Itoa(i+1), option))
	}
	q.choices = append(q.choices, choiceWithText(state.Other, "answer in your own words", "Your answer"))
	if asked.Recommended >= 1 && asked.Recommended <= len(options) {
		q.recommended = strconv.Itoa(asked.Recommended)
	}
	if asked.Why != "" {
		q.detail = state.Prose(fmt.Sprintf("Why %s: %s", q.recommended, asked.Why))
	}
	if _, step := r.decide(q); step != nil {
		return step
	}
	return record(&state.Retried{Cause: state.CauseAnswered})
}

func (r rules) approvePlan(reply *state.FrameReply) Step {
	planned, place := r.replan(reply)
	lines := append(describePlan(reply, planned.Slices, place), unplannedLines(Unplanned(r.Card, planned.Slices))...)
	for _, criterion := range r.droppedBy(planned.Slices) {
		lines = append(lines, "Approved before, and not in this plan: "+criterion)
	}
	proposal := question{
		kind: state.AskFrame, text: "Approve this goal and its criteria? They are fixed from here on.", detail: state.Prose(lines...),
	}
	if step := r.approveOrRevise(proposal, "fix the criteria and go on", "send your words to the planner for a new plan"); step != nil {
		return step
	}
	cause := state.CauseFirst
	if r.visit.Entry.Cause == state.CauseRegression {
		cause = state.CauseRegression
	}
	first := planned.Slices[place-1]
	if reply.NeedsModel && first.Kind != state.SliceQuick {
		return record(planned, &state.Entered{Stage: state.StageModel, Slice: place, Lane: first.ID, Cause: cause})
	}
	events := []state.Event{planned}
	if len(r.Slices) == 0 {
		events = append(events, &state.Skipped{Stage: state.StageModel, Why: "no domain relation, state change or clashing term is involved"})
	}
	return record(append(events, begin(first, place, cause, nil)...)...)
}

func describePlan(reply *state.FrameReply, specs []state.SliceSpec, place int) []string {
	lines := []string{"Goal: " + reply.Goal}
	for i, spec := range specs[place-1:] {
		title := fmt.Sprintf("Slice %d: %s", place+i, spec.Title)
		if spec.Kind != state.SliceOrdinary {
			title += fmt.Sprintf(" (%s)", spec.Kind)
		}
		lines = append(lines, title)
		for n, criterion := range spec.Criteria {
			lines = append(lines, fmt.Sprintf("  %d. %s", n+1, criterion))
		}
		for _, kept := range spec.Keeps {
			lines = append(lines, "  Keeps: "+kept)
		}
	}
	for _, item := range reply.OutOfScope {
		lines = append(lines, "Out of scope: "+item)
	}
	return lines
}
