package report

import (
	"slices"

	"loopgate/state"
)

// measure gathers what the statistics need of a run, so that they can be had from its result alone.
func measure(run *state.Run, result *state.Result) state.Measures {
	measures := state.Measures{Agent: run.Roles.Agent(state.Maker), Task: taskKind(run)}
	for _, slice := range run.Slices {
		if rounds := run.TurnsOf(state.Maker, slice.ID); len(rounds) > 0 {
			measures.Slices++
			if held(run, slice, rounds) {
				measures.FirstClaimsHeld++
			}
		}
	}
	for _, back := range run.Regressions {
		if !back.Requested {
			measures.RegressionsCaught++
		}
	}
	for _, slice := range run.SlicesByID {
		for _, round := range slice.Rounds {
			if round.RolledBack {
				measures.RegressionsCaught++
			}
		}
	}
	for _, visit := range run.Visits {
		if slices.ContainsFunc(visit.Decisions, func(d *state.Decision) bool { return d.Kind == state.AskEscape }) ||
			visit == run.Focus().Visit() && stoppedShort(run, result) {
			measures.Stuck = append(measures.Stuck, state.Stuck{Stage: visit.Stage, Cause: stuckCause(run, visit)})
		}
	}
	return measures
}

// held reports whether the maker's first round was what got committed.
func held(run *state.Run, slice *state.Slice, rounds []*state.Turn) bool {
	return slice.Committed != nil && len(rounds) == 1 && !slices.ContainsFunc(run.Visits, func(visit *state.Visit) bool {
		return visit.SliceID == slice.ID && (visit.Moved(state.MoveEdit) != nil || visit.Moved(state.MoveRestoration) != nil)
	})
}

func stoppedShort(run *state.Run, result *state.Result) bool {
	return run.Error != nil || result.Status == state.StatusFail &&
		slices.ContainsFunc(result.Reasons, func(reason state.Reason) bool { return reason.Code != state.CodeStopped })
}

func taskKind(run *state.Run) string {
	switch {
	case run.GateCheck != nil:
		return string(run.GateCheck.Kind)
	case len(run.Slices) == 0:
		return "unplanned"
	case slices.ContainsFunc(run.Slices, func(slice *state.Slice) bool { return slice.Runtime }):
		return "runtime"
	}
	// A set-up slice only prepares for the task, and a repair only follows it.
	for _, slice := range run.Slices {
		if slice.Kind != state.SliceSetup && slice.Kind != state.SliceRepair {
			return string(slice.Kind)
		}
	}
	return string(run.Slices[0].Kind)
}

// stuckCause sorts a sticking point by the last thing that went wrong on its tree.
func stuckCause(run *state.Run, visit *state.Visit) string {
	tree := run.Focus().Tree
	if n := len(visit.Decisions); n > 0 {
		tree = visit.Decisions[n-1].Tree
	}
	if reply := visit.Reply().Implement; reply != nil && len(reply.Dependencies) > 0 {
		return "dependency"
	} else if reply != nil && reply.Blocked != nil && reply.Blocked.Kind == "external" || visit == run.Focus().Visit() && run.Error != nil {
		return "environment"
	}
	for _, checked := range slices.Backward(run.Checks) {
		switch {
		case checked.Tree != tree || checked.Outcome == state.Passed:
		case checked.Kind == state.KindRuntime:
			return "page"
		case checked.Log == "": // the set-up failed
			return "dependency"
		case checked.Exit == 126 || checked.Exit == 127:
			return "environment"
		default:
			return "code"
		}
	}
	return "code"
}
