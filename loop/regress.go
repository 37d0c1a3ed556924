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

// regression is a row of the regression table, with what was learned.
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

// regress asks where to go back to, recommending the table's stage.
func (m rules) regress(back regression) Step {
	switch {
	case m.Change != nil:
		return m.fail("the package has each check's log", state.Reason{Code: back.code, Text: back.fact()})
	case m.replacedByGivenGate(back.to):
		return m.hatchFor(back, m.closedText(back), m.goBack(state.StageImplement, back))
	case back.to != state.StageImplement && m.regressionsTo(back.to) >= maxRegressions:
		text := fmt.Sprintf("The run has gone back %d times already, and again %s.", m.regressionsTo(back.to), back.trigger)
		return m.hatchFor(back, text, m.goBack(back.to, back))
	}
	if step := m.withinLimits(back.to); step != nil {
		return step
	}
	answer, step := m.decide(question{
		kind: state.AskRegression, topic: "regression " + back.fact(), recommended: string(back.to),
		text:   fmt.Sprintf("%s. Go back to %s?", sentence(back.trigger), back.to),
		detail: evidence(back.feedback),
		choices: []state.Choice{
			m.stageChoice(state.StageFrame, "plan again; the gate is void, the work frozen"),
			m.stageChoice(state.StageModel, "check the facts again; the gate is void"),
			m.stageChoice(state.StageGate, "the tester mends the gate; the work stays"),
			m.stageChoice(state.StageImplement, "the maker gets another round"),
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
	if back.to = state.Stage(answer.Option); m.replacedByGivenGate(back.to) {
		return m.hatchFor(back, m.closedText(back), m.goBack(state.StageImplement, back))
	}
	return m.goBack(back.to, back)
}

func (m rules) stageChoice(stage state.Stage, effect string) state.Choice {
	if m.replacedByGivenGate(stage) {
		effect = "the gate is given, so the escape hatch opens"
	}
	return choice(string(stage), effect)
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// replacedByGivenGate reports whether --gate has taken the stage's place.
func (m rules) replacedByGivenGate(stage state.Stage) bool {
	return m.GateCommand != "" && stage.Number() < state.StageGate.Number() || stage == state.StageGate && m.usersGate()
}

func (m rules) closedText(back regression) string {
	return fmt.Sprintf("%s, but with a given gate there is no %s stage to go back to.", sentence(back.trigger), back.to)
}

// regressionsTo counts those to the gate within the slice's family, and those to the plan within the run.
func (m rules) regressionsTo(stage state.Stage) int {
	count := 0
	for _, past := range m.Regressions {
		toGate := past.To == state.StageGate && m.SlicesByID[past.SliceID].BudgetID == m.slice.BudgetID
		if stage == state.StageGate && toGate || stage != state.StageGate && past.To.Number() < state.StageGate.Number() {
			count++
		}
	}
	return count
}

// goBack freezes the work, records why, and enters the stage that is to be corrected.
func (m rules) goBack(to state.Stage, back regression) Record {
	frozen := m.freeze(back.trigger)
	events := []state.Event{frozen, &state.Regressed{
		From: m.Stage(), To: to, Trigger: back.trigger, Fact: back.fact(), Frozen: frozen.Ref, SliceID: m.slice.ID,
		Requested: m.Back != nil,
	}}
	if to.Number() < state.StageGate.Number() {
		frozen.Offered = true
		events = append(events, &state.Voided{}, m.reset())
	}
	told := *back.feedback
	told.Text = strings.TrimSpace(sentence(back.trigger) + ". " + told.Text)
	return record(append(events, m.enter(to, state.CauseRegression, &told))...)
}

func (m rules) reset() *state.Moved { return &state.Moved{Why: state.MoveReset, Tree: m.HeadTree} }

// RefPrefix is where a run's snapshots and frozen work are kept.
func RefPrefix(runID string) string { return "refs/loopgate/" + runID + "/" }

func (m rules) freeze(why string) *state.Frozen {
	frozen := &state.Frozen{
		Ref: fmt.Sprintf("%sfrozen/%d", RefPrefix(m.ID), len(m.Frozen)+1), Tree: m.Tree, Base: m.HeadTree, Why: why,
	}
	if m.slice != nil {
		frozen.SliceID = m.slice.ID
		if m.slice.Gate != nil {
			frozen.Base = m.slice.Gate.Tree
		} else if len(m.slice.Rounds) == 0 && m.Stage() == state.StageGate {
			frozen.Base = m.Tree // a tester's draft is nothing to offer a maker
		}
	}
	return frozen
}

// Offered returns the frozen work that the next maker may borrow from, or nil.
func Offered(run *state.Run) *state.Frozen {
	m := rulesOf(run)
	if len(m.gateRounds()) > 0 || len(m.slice.Gates) > m.slice.Voided+1 {
		return nil
	}
	for _, frozen := range slices.Backward(run.Frozen) {
		if frozen.Offered && frozen.Base != frozen.Tree && run.SlicesByID[frozen.SliceID].BudgetID == m.slice.BudgetID {
			return frozen
		}
	}
	return nil
}

// requested carries out the person's own way back, which needs no question.
func (m rules) requested() Step {
	back := regression{trigger: "the person sent the work back", feedback: &state.Feedback{Text: m.Back.Fact, Comments: m.Back.Comments}}
	if len(m.Back.Comments) > 0 {
		back.trigger, back.feedback.Objections = "the person commented on lines", m.objectionsAt(m.Back.Comments)
	}
	return m.goBack(m.Back.To, back)
}
