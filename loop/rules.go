package loop

import (
	"loopgate/state"
)

// rules is the run as the method sees it from one lane. A rule that returns a nil Step is satisfied.
type rules struct {
	*state.Run
	lane *state.Lane
	// visit and slice are the lane's. The run's own lane has no slice.
	visit *state.Visit
	slice *state.Slice
}

func rulesOf(run *state.Run, lane *state.Lane) rules {
	return rules{Run: run, lane: lane, visit: lane.Visit(), slice: lane.Slice}
}

// stageStep says what the lane's stage needs now. Each stage's function reads from the top every time and
// returns the first thing that the journal does not hold yet, so a step that a crash cut short is simply asked for again.
func (r rules) stageStep() Step {
	switch r.visit.Stage {
	case state.StageFrame:
		return r.frame()
	case state.StageModel:
		return r.model()
	case state.StageGate:
		return r.gate()
	case state.StageImplement:
		return r.implement()
	case state.StageVerify:
		return r.verify()
	default:
		return r.baseline()
	}
}

func (r rules) isLastSlice() bool { return r.lane.Place == len(r.Slices) }

func record(events ...state.Event) Record { return Record{events} }

// need returns the request's result, or the step that gets it. No request runs twice.
func (r rules) need(request state.CheckRequest) (*state.Checked, Step) {
	if result := r.Checked(request); result != nil {
		return result, nil
	}
	return nil, RunCheck{request}
}

// fail ends the run at its last commit, with the rest of the work frozen.
func (r rules) fail(hint string, reasons ...state.Reason) End {
	end := End{Status: state.StatusFail, Reasons: reasons, Hint: hint}
	if r.lane.Tree != r.lane.Base && r.Mode != state.ModeCheck {
		end.Events = []state.Event{r.freeze("the run stopped")}
	}
	return end
}

func (r rules) enter(stage state.Stage, cause state.Cause, feedback *state.Feedback) *state.Entered {
	return &state.Entered{Stage: stage, Slice: r.lane.Place, Lane: r.lane.ID(), Cause: cause, Feedback: feedback}
}

func retry(feedback *state.Feedback) *state.Retried {
	return &state.Retried{Cause: state.CauseRetry, Feedback: feedback}
}
