package report

import (
	"slices"

	"loopgate/state"
)

// measure gathers what the statistics need of a run, so that they can be had from its result alone.
func measure(run *state.Run, result *state.Result) state.Measures {
	measures := state.Measures{Agent: run.Roles.Agent(state.Maker), Task: taskKind(run), RegressionsCaught: regressionsCaught(run)}
	for _, slice := range run.Slices {
		rounds := len(run.TurnsOf(state.Maker, slice.ID))
		if rounds > 0 {
			measures.Slices++
		}
		if rounds == 1 && committedUntouched(slice) {
			measures.FirstClaimsHeld++
		}
	}
	last := run.Focus().Visit()
	for _, visit := range run.Visits {
		openedHatch := slices.ContainsFunc(visit.Decisions, func(d *state.Decision) bool { return d.Kind == state.AskEscape })
		endedHere := visit == last && endedStuck(run, result)
		if openedHatch || endedHere {
			measures.Stuck = append(measures.Stuck, state.Stuck{Stage: visit.Stage, Cause: stuckCause(run, visit)})
		}
	}
	return measures
}

// regressionsCaught counts the ways back that no person asked for, and the rounds that were rolled back.
func regressionsCaught(run *state.Run) int {
	count := 0
	for _, back := range run.Regressions {
		if !back.Requested {
			count++
		}
	}
	for _, slice := range run.SlicesByID {
		for _, round := range slice.Rounds {
			if round.RolledBack {
				count++
			}
		}
	}
	return count
}

// committedUntouched reports whether the slice was committed with no edit or restoration by a person.
func committedUntouched(slice *state.Slice) bool {
	touched := slices.ContainsFunc(slice.Lane.Visits, func(visit *state.Visit) bool {
		return visit.Moved(state.MoveEdit) != nil || visit.Moved(state.MoveRestoration) != nil
	})
	return slice.Committed != nil && !touched
}

// endedStuck reports whether the run ended in an error, or failed for more than a person's stop.
func endedStuck(run *state.Run, result *state.Result) bool {
	if run.Error != nil {
		return true
	}
	notAStop := func(reason state.Reason) bool { return reason.Code != state.CodeStopped }
	return result.Status == state.StatusFail && slices.ContainsFunc(result.Reasons, notAStop)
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

// The causes of being stuck.
const (
	stuckOnCode        = "code"
	stuckOnDependency  = "dependency"
	stuckOnEnvironment = "environment"
	stuckOnPage        = "page"
)

// stuckCause goes by what the maker said in the visit, or else by the last check that went wrong on its tree.
func stuckCause(run *state.Run, visit *state.Visit) string {
	if reply := visit.Reply().Implement; reply != nil {
		switch {
		case len(reply.Dependencies) > 0:
			return stuckOnDependency
		case reply.Blocked != nil && reply.Blocked.Kind == "external":
			return stuckOnEnvironment
		}
	}
	lane := run.Focus()
	if visit == lane.Visit() && run.Error != nil {
		return stuckOnEnvironment
	}
	tree := lane.Tree
	if n := len(visit.Decisions); n > 0 {
		tree = visit.Decisions[n-1].Tree
	}
	for _, checked := range slices.Backward(run.Checks) {
		if checked.Tree == tree && checked.Outcome != state.Passed {
			return failureCause(checked)
		}
	}
	return stuckOnCode
}

func failureCause(checked *state.Checked) string {
	const notExecutable, notFound = 126, 127 // the shell's exit statuses
	switch {
	case checked.Kind == state.KindRuntime:
		return stuckOnPage
	case checked.Log == "": // the set-up failed, so the check never ran
		return stuckOnDependency
	case checked.Exit == notExecutable, checked.Exit == notFound:
		return stuckOnEnvironment
	}
	return stuckOnCode
}
