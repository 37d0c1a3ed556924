package loop

import (
	"slices"

	"loopgate/state"
)

// stuck is a point that the run cannot get past on its own.
type stuck struct {
	text     string
	feedback *state.Feedback
	// code is why the run has failed, should it stop here.
	code state.Code
	// shrinking and splittable say what an unattended run may still try.
	shrinking, splittable bool
	// again is what one more try means here.
	again Record
}

// stuckInStage opens the hatch for a planner or tester that has used up its tries.
func (r rules) stuckInStage(feedback *state.Feedback) Step {
	text := "The planner is stuck."
	if r.visit.Stage == state.StageGate {
		text = "The tester has not written a gate that holds."
	}
	return r.hatch(stuck{text: text, feedback: feedback, code: state.CodeStuck, again: record(retry(feedback))})
}

// stuckOn is the point at which a regression is not taken. One more try goes back to the stage.
func (r rules) stuckOn(back regression, text string, to state.Stage) stuck {
	return stuck{text: text, feedback: back.feedback, code: back.code, again: r.goBack(to, back)}
}

func (r rules) hatch(point stuck) Step {
	// A limit comes first, since every way out of the hatch would run into it.
	if step := r.withinLimits(r.stuckStage()); step != nil {
		return step
	}
	q := question{
		kind: state.AskEscape, topic: "escape " + point.text, text: point.text,
		detail:  evidence(point.feedback),
		choices: r.escapes(), recommended: state.Stop,
		ifStopped: []state.Reason{{Code: state.CodeStuck, Text: point.text}},
	}
	if r.stuckStage() == state.StageImplement {
		q.detail = append(q.detail, state.Prose(Attempts(r.Run, r.slice)...)...)
	}
	if point.code == state.CodeStuck {
		q.ifStopped[0].Text += " " + point.feedback.Text
	} else {
		q.ifStopped = append(q.ifStopped, state.Reason{Code: point.code, Text: regression{feedback: point.feedback}.fact()})
	}
	switch {
	case point.shrinking:
		q.recommended = state.Retry
	case point.splittable && r.splitMayHelp():
		q.recommended = state.Split
	}
	answer, step := r.decide(q)
	if step != nil {
		return step
	}
	return r.escape(answer, point)
}

// splitMayHelp reports whether smaller slices are worth a try with nobody to ask. They do not cure what a checker rejects.
func (r rules) splitMayHelp() bool {
	if r.Mode == state.ModeGate || r.slice.Gate == nil {
		return false
	}
	return !r.wasSplit() && r.rejections() == 0
}

// stuckStage is the stage whose role another try would go to.
func (r rules) stuckStage() state.Stage {
	if r.visit.Stage == state.StageVerify {
		return state.StageImplement
	}
	return r.visit.Stage
}

func (r rules) escapes() []state.Choice {
	role := string(r.stuckStage().Role())
	guide := "plan again with your advice"
	if r.Mode == state.ModeGate {
		guide = "the " + role + " tries again with your advice"
	}
	choices := []state.Choice{
		choice(state.Split, "plan smaller slices; this gate returns last"),
		choiceWithText(state.Downgrade, "use a weak gate; the result needs review", "Why can this behaviour not be asserted"),
		choiceWithText(state.Guide, guide, "Your advice"),
		{Option: state.Switch, Effect: "another agent takes over as " + role, Prompt: "Which agent (empty for the next one)"},
		choice(state.Retry, "the "+role+" gets one more try"),
		stopChoice,
	}
	switch {
	case r.visit.Stage == state.StageFrame:
		return choices[2:]
	case r.slice.Kind == state.SliceRepair, r.slice.Kind == state.SliceQuick && r.slice.Gate == nil:
		return slices.Delete(choices, 1, 2) // there is no gate of its own to weaken
	}
	return choices
}

func (r rules) escape(answer *state.Answer, point stuck) Step {
	told := *point.feedback
	told.Text = point.text + " " + told.Text
	switch answer.Option {
	case state.Split:
		return record(r.setAside("the slice was split"), r.reset(), r.enter(state.StageFrame, state.CauseSplit, &told))
	case state.Downgrade:
		return record(r.setAside("the gate was downgraded"), &state.Voided{Downgraded: answer.Text}, r.reset(),
			r.enter(state.StageGate, state.CauseRegression, &told))
	case state.Guide:
		if r.Mode != state.ModeGate && r.visit.Stage != state.StageFrame {
			told.Text = answer.Text
			return r.goBack(state.StageFrame, regression{trigger: "the work was stuck, and the person gave advice", feedback: &told})
		}
	}
	// Advice and a change of agent are in the journal already, so the next turn gets them.
	return point.again
}

func (r rules) setAside(why string) *state.Frozen {
	frozen := r.freeze(why)
	frozen.Offered = true
	return frozen
}
