package loop

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/state"
)

// Next says what the run does now. Each stage's function reads from the top
// every time and returns the first thing that the journal does not hold yet,
// so a step that a crash cut short is simply asked for again.
func Next(run *state.Run) Step {
	m := rulesOf(run)
	switch {
	case run.Start == nil:
		return Prepare{}
	case run.Paused:
		return Hold{}
	case run.Back != nil:
		return m.requested()
	}
	switch run.Stage() {
	case state.StageFrame:
		return m.frame()
	case state.StageModel:
		return m.model()
	case state.StageGate:
		return m.gate()
	case state.StageImplement:
		return m.implement()
	case state.StageVerify:
		return m.verify()
	default:
		return m.baseline()
	}
}

// rules is the run as the rules see it. A rule that returns a nil Step is satisfied.
type rules struct {
	*state.Run
	visit *state.Visit
	slice *state.Slice
}

func rulesOf(run *state.Run) rules { return rules{run, run.Visit(), run.Slice()} }

func record(events ...state.Event) Record { return Record{events} }

// need returns the trial's result, or the step that gets it. No trial runs twice.
func (m rules) need(trial state.CheckRequest) (*state.Checked, Step) {
	if result := m.Checked(trial); result != nil {
		return result, nil
	}
	return nil, RunCheck{trial}
}

// replyTries is how often a role is asked for a reply that can be read.
const replyTries = 2

// turn returns the visit's turn while one is due. The maker's reply is not needed, only its edits.
func (m rules) turn(beside *Mutate) Step {
	turns, cause := m.visit.Finished(), m.visit.Cause
	if len(turns) > 0 {
		settled := turns[len(turns)-1].Ended.Unreadable == "" || m.visit.Stage == state.StageImplement
		if settled || len(turns)-m.visit.TurnsBeforeResume >= replyTries {
			return nil
		}
		cause = state.CauseRetry
	}
	if step := m.afterRefusal(); step != nil {
		return step
	}
	if step := m.withinLimits(m.visit.Stage); step != nil {
		return step
	}
	return Turn{Cause: cause, Beside: beside}
}

// lastTurn is the visit's last finished turn.
func (m rules) lastTurn() *state.Turn {
	turns := m.visit.Finished()
	return turns[len(turns)-1]
}

// reply gets the reply of a role that the run cannot do without.
func (m rules) reply() Step {
	if step := m.turn(nil); step != nil {
		return step
	}
	last := m.lastTurn()
	if last.Ended.Unreadable == "" {
		return nil
	}
	problem := &state.Errored{
		Text: fmt.Sprintf("the %s (%s) twice gave no reply that could be read: %s", last.Role, last.Agent, last.Ended.Unreadable),
		Hint: fmt.Sprintf("it must end with one JSON object; see %s in the run's folder, then `loopgate resume`", last.Log),
	}
	end := m.fail(problem.Hint, state.Reason{Code: state.CodeUnreadable, Text: problem.Text})
	end.Events = append(end.Events, problem)
	return end
}

// fail ends the run at its last commit, with the rest of the work frozen.
func (m rules) fail(hint string, reasons ...state.Reason) End {
	end := End{Status: state.StatusFail, Reasons: reasons, Hint: hint}
	if m.Tree != m.HeadTree && m.Change == nil {
		end.Events = []state.Event{m.freeze("the run stopped")}
	}
	return end
}

func (m rules) enter(stage state.Stage, cause state.Cause, feedback *state.Feedback) *state.Entered {
	return &state.Entered{Stage: stage, Slice: m.Place, Cause: cause, Feedback: feedback}
}

func retry(feedback *state.Feedback) *state.Retried {
	return &state.Retried{Cause: state.CauseRetry, Feedback: feedback}
}

// visitsSinceEntry returns the visits since the stage was entered, this one included.
func (m rules) visitsSinceEntry() []*state.Visit {
	return m.Visits[slices.Index(m.Visits, m.visit.Entry):]
}

// feedbackOf describes what a check showed.
func feedbackOf(result *state.Checked, format string, args ...any) *state.Feedback {
	feedback := &state.Feedback{
		Text: fmt.Sprintf(format, args...), Command: result.Run, Exit: result.Exit,
		Digest: result.Text, Fingerprint: result.Fingerprint,
	}
	const shown = 4
	for _, sighting := range result.ProbeResults {
		if len(sighting.Problems) > 0 && sighting.Screenshot != "" && len(feedback.Screenshots) < shown {
			feedback.Screenshots = append(feedback.Screenshots, sighting.Screenshot)
		}
	}
	return feedback
}

// evidence lays feedback out as a decision's detail.
func evidence(feedback *state.Feedback) []string {
	var lines []string
	if feedback.Text != "" && feedback.Text != gateIsRed { // the decision has said so
		lines = append(lines, feedback.Text)
	}
	if feedback.Command != "" {
		lines = append(lines, fmt.Sprintf("$ %s  (exit %d)", feedback.Command, feedback.Exit))
	}
	for line := range strings.Lines(feedback.Digest) {
		lines = append(lines, strings.TrimRight(line, "\n"))
	}
	for _, objection := range feedback.Objections {
		lines = append(lines, objection.String())
	}
	for _, comment := range feedback.Comments {
		lines = append(lines, comment.String())
	}
	return lines
}
