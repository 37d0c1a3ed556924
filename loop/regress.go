package loop

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/state/words"
)

// maxRegressions is how often a run may go back to its plan, or a slice to its gate, before the hatch opens.
const maxRegressions = 3

// regression is a cause for going back, with the stage that it calls for and what was learned. docs/method.md lists them.
type regression struct {
	trigger  string
	to       state.Stage
	feedback *state.Feedback
	// code is why the run has failed, should it stop here.
	code state.Code
}

// fact is the setback in one line.
func (s regression) fact() string {
	parts := []string{s.feedback.Text}
	for _, objection := range s.feedback.Objections {
		parts = append(parts, objection.String())
	}
	for _, comment := range s.feedback.Comments {
		parts = append(parts, comment.String())
	}
	return words.Truncate(strings.Join(parts, " "), 600)
}

func (s regression) reason() state.Reason {
	return state.Reason{Code: s.code, Text: s.trigger + ": " + s.fact()}
}

// regress asks where to go back to, recommending the regression's own stage.
func (r rules) regress(back regression) Step {
	switch {
	case r.Mode == state.ModeCheck:
		return r.fail("the package has each check's log", state.Reason{Code: back.code, Text: back.fact()})
	case r.replacedByGivenGate(back.to):
		return r.stuckMaker(r.stuckOn(back, r.closedText(back), state.StageImplement))
	case back.to != state.StageImplement && r.regressionsTo(back.to) >= maxRegressions:
		text := fmt.Sprintf("The run has gone back %d times already, and again %s.", r.regressionsTo(back.to), back.trigger)
		return r.hatch(r.stuckOn(back, text, back.to))
	}
	if step := r.withinLimits(back.to); step != nil {
		return step
	}
	answer, step := r.decide(question{
		kind: state.AskRegression, topic: "regression " + back.fact(), recommended: string(back.to),
		text:   fmt.Sprintf("%s. Go back to %s?", words.Capitalize(back.trigger), back.to),
		detail: evidence(back.feedback),
		choices: []state.Choice{
			r.stageChoice(state.StageFrame, "plan again; the gate is void, the work frozen"),
			r.stageChoice(state.StageModel, "check the facts again; the gate is void"),
			r.stageChoice(state.StageGate, "the tester mends the gate; the work stays"),
			r.stageChoice(state.StageImplement, "the maker gets another round"),
			stopChoice,
		},
		ifStopped: []state.Reason{back.reason()},
	})
	if step != nil {
		return step
	}
	if answer.Text != "" {
		told := *back.feedback
		told.Text += " The person adds: " + answer.Text
		back.feedback = &told
	}
	back.to = state.Stage(answer.Option)
	if r.replacedByGivenGate(back.to) {
		return r.hatch(r.stuckOn(back, r.closedText(back), state.StageImplement))
	}
	return r.goBack(back.to, back)
}

func (r rules) stageChoice(stage state.Stage, effect string) state.Choice {
	if r.replacedByGivenGate(stage) {
		effect = "the gate is given, so the escape hatch opens"
	}
	return choice(string(stage), effect)
}

// replacedByGivenGate reports whether --gate has taken the stage's place.
func (r rules) replacedByGivenGate(stage state.Stage) bool {
	if stage == state.StageGate {
		return r.usersGate()
	}
	return r.Mode == state.ModeGate && stage.Number() < state.StageGate.Number()
}

func (r rules) closedText(back regression) string {
	return fmt.Sprintf("%s, but with a given gate there is no %s stage to go back to.", words.Capitalize(back.trigger), back.to)
}

// regressionsTo counts those to the gate among the slices that share a round limit, and those to the plan within the run.
func (r rules) regressionsTo(stage state.Stage) int {
	count := 0
	for _, past := range r.Regressions {
		counts := past.To.Number() < state.StageGate.Number()
		if stage == state.StageGate {
			counts = past.To == state.StageGate && r.SlicesByID[past.SliceID].BudgetID == r.slice.BudgetID
		}
		if counts {
			count++
		}
	}
	return count
}

// goBack freezes the work, records why, and enters the stage that is to be corrected.
func (r rules) goBack(to state.Stage, back regression) Record {
	frozen := r.freeze(back.trigger)
	events := []state.Event{frozen, &state.Regressed{
		From: r.visit.Stage, To: to, Trigger: back.trigger, Fact: back.fact(), Frozen: frozen.Ref, SliceID: r.slice.ID,
		Requested: r.lane.GoBack != nil,
	}}
	if to.Number() < state.StageGate.Number() {
		frozen.Offered = true
		events = append(events, &state.Voided{}, r.reset())
	}
	told := *back.feedback
	told.Text = strings.TrimSpace(words.Capitalize(back.trigger) + ". " + told.Text)
	return record(append(events, r.enter(to, state.CauseRegression, &told))...)
}

func (r rules) reset() *state.Moved { return &state.Moved{Why: state.MoveReset, Tree: r.lane.Base} }

// RefPrefix is where a run's snapshots and frozen work are kept.
func RefPrefix(runID string) string { return "refs/loopgate/" + runID + "/" }

func (r rules) freeze(why string) *state.Frozen {
	frozen := &state.Frozen{
		Ref: fmt.Sprintf("%sfrozen/%d", RefPrefix(r.ID), len(r.Frozen)+1), Tree: r.lane.Tree, Base: r.lane.Base, Why: why,
	}
	if r.lane.IsCommitted() {
		frozen.Base = r.HeadTree
	}
	if r.slice != nil {
		frozen.SliceID = r.slice.ID
		if r.slice.Gate != nil {
			frozen.Base = r.slice.Gate.Tree
		} else if len(r.slice.Rounds) == 0 && r.visit.Stage == state.StageGate {
			frozen.Base = r.lane.Tree // a tester's draft is nothing to offer a maker
		}
	}
	return frozen
}

// Offered returns the frozen work that the next maker may borrow from, or nil.
func Offered(run *state.Run, lane *state.Lane) *state.Frozen {
	r := rulesOf(run, lane)
	if len(r.gateRounds()) > 0 || len(r.slice.Gates) > r.slice.Voided+1 {
		return nil
	}
	for _, frozen := range slices.Backward(run.Frozen) {
		if frozen.Offered && frozen.Base != frozen.Tree && run.SlicesByID[frozen.SliceID].BudgetID == r.slice.BudgetID {
			return frozen
		}
	}
	return nil
}

// requested carries out the person's own way back, which needs no question.
func (r rules) requested() Step {
	back := regression{trigger: "the person sent the work back", feedback: &state.Feedback{Text: r.lane.GoBack.Fact, Comments: r.lane.GoBack.Comments}}
	if len(r.lane.GoBack.Comments) > 0 {
		back.trigger, back.feedback.Objections = "the person commented on lines", r.objectionsAt(r.lane.GoBack.Comments)
	}
	return r.goBack(r.lane.GoBack.To, back)
}
