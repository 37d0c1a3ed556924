package loop

import (
	"fmt"
	"time"

	"loopgate/state"
)

// replyTries is how often a role is asked for a reply that can be read.
const replyTries = 2

// turn returns the visit's turn while one is due, and nil once it is done. The maker's reply is not needed, only its edits.
func (r rules) turn() Step {
	if working := r.lane.Working(); working != nil {
		return Turn{Cause: working.Cause} // a limit that is reached meanwhile does not cut it short
	}
	turns, cause := r.visit.Finished(), r.visit.Cause
	if len(turns) > 0 {
		settled := turns[len(turns)-1].Ended.Unreadable == "" || r.visit.Stage == state.StageImplement
		if settled || len(turns)-r.visit.TurnsBeforeResume >= replyTries {
			return nil
		}
		cause = state.CauseRetry
	}
	if step := r.afterRefusal(); step != nil {
		return step
	}
	if step := r.withinLimits(r.visit.Stage); step != nil {
		return step
	}
	return Turn{Cause: cause}
}

// lastTurn is the visit's last finished turn.
func (r rules) lastTurn() *state.Turn {
	turns := r.visit.Finished()
	return turns[len(turns)-1]
}

// reply gets the reply of a role that the run cannot do without.
func (r rules) reply() Step {
	if step := r.turn(); step != nil {
		return step
	}
	last := r.lastTurn()
	if last.Ended.Unreadable == "" {
		return nil
	}
	problem := &state.Errored{
		Text: fmt.Sprintf("the %s (%s) twice gave no reply that could be read: %s", last.Role, last.Agent, last.Ended.Unreadable),
		Hint: fmt.Sprintf("it must end with one JSON object; see %s in the run's folder, then `loopgate resume`", last.Log),
	}
	end := r.fail(problem.Hint, state.Reason{Code: state.CodeUnreadable, Text: problem.Text})
	end.Events = append(end.Events, problem)
	return end
}

// NextTurn describes the turn that the lane takes next.
func NextTurn(run *state.Run, lane *state.Lane, cause state.Cause) state.TurnStarted {
	role := lane.Stage().Role()
	turn := state.TurnStarted{
		N: len(run.Turns) + 1, Stage: lane.Stage(), Role: role, Agent: run.AgentFor(role, lane),
		Cause: cause, Slice: lane.Place, From: lane.Tree,
	}
	turn.Round = len(run.TurnsOf(state.Maker, lane.ID()))
	if role == state.Maker {
		turn.Round++
	}
	return turn
}

// TurnTimeout is how long a turn that starts now may take. It may finish the run's time, but a sliver of that would only be wasted.
func TurnTimeout(run *state.Run) time.Duration {
	timeLeft := max(run.Limits.Time.Std()-run.Elapsed, time.Second)
	return min(run.Limits.Turn.Std(), timeLeft)
}
