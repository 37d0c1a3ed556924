package report

import (
	"fmt"
	"time"

	"loopgate/state"
)

// Unfinished describes a run that has no verdict. running is set while a process has the run.
func Unfinished(run *state.Run, running bool) *state.Result {
	result := Result(run, unfinishedStatus(run, running), nil)
	if run.Result != nil {
		result.ChangedFiles = run.Result.ChangedFiles
	}
	lane := run.Focus()
	resume := fmt.Sprintf("`loopgate resume %s`", run.ID)
	switch {
	case lane.Waiting != nil:
		result.Decision = &lane.Waiting.Asked
		result.Reasons = []state.Reason{{Code: state.CodeWaiting, Text: lane.Waiting.Text}}
		result.Hint = fmt.Sprintf("`loopgate answer %s %s`", run.ID, lane.Waiting.Recommended)
		if !running {
			result.Hint += " (or another option), then " + resume
		}
	case run.Error != nil:
		result.Reasons = []state.Reason{{Code: state.CodeError, Text: run.Error.Text}}
		result.Hint = run.Error.Hint
	case !running:
		result.Hint = "go on with " + resume
	case lane.Sleep != nil:
		result.Reasons = []state.Reason{{Code: state.CodeWaiting, Text: lane.Sleep.Why}}
		result.Hint = "it goes on by itself at " + lane.Sleep.Until.Local().Format(time.DateTime)
	}
	return result
}

func unfinishedStatus(run *state.Run, running bool) state.Status {
	wasParked := run.Result != nil && run.Result.Status == state.StatusParked
	switch {
	case running:
		return state.StatusRunning
	case wasParked, run.Focus().Waiting != nil:
		return state.StatusParked
	}
	return state.StatusInterrupted
}

// Unreadable stands in a list for a run whose journal cannot be read.
func Unreadable(id string, err error) *state.Result {
	return &state.Result{
		Run: id, Status: state.StatusInterrupted, Hint: state.HintOf(err),
		Reasons: []state.Reason{{Code: state.CodeError, Text: err.Error()}},
		Checks:  map[string]state.Outcome{}, Risks: []string{}, Unguarded: []state.Place{},
	}
}
