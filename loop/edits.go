package loop

import (
	"loopgate/gate/census"
	"loopgate/state"
	"loopgate/state/words"
)

// WorkspaceEdit is what a person changed in the agents' workspace while the run waited.
type WorkspaceEdit struct {
	// Whole is the work with all of it, and Files are those that it changed.
	Whole string
	Files []string
	// Allowed is the part that the lock lets through.
	Allowed *state.Moved
}

// TakeEdit returns the events by which such an edit becomes part of the work before the step is taken.
// Where it cannot, or only in part, it is frozen whole.
func TakeEdit(run *state.Run, next Task, edit WorkspaceEdit) []state.Event {
	r := rulesOf(run, next.Lane)
	_, ending := next.Step.(End)
	hasWork := r.visit.Stage.Number() >= state.StageGate.Number() && !r.lane.IsCommitted()
	open := hasWork && !ending
	taken := open && edit.Allowed.Tree != r.lane.Tree
	var events []state.Event
	if !taken || edit.Allowed.Tree != edit.Whole {
		frozen := r.freeze("the person edited the workspace")
		frozen.Tree, frozen.Edited = edit.Whole, edit.Files
		if taken {
			frozen.Edited = census.Without(edit.Files, edit.Allowed.Files)
		}
		events = append(events, frozen)
	}
	if !taken {
		return events
	}
	events = append(events, edit.Allowed)
	if r.visit.Stage == state.StageVerify {
		events = append(events, r.enter(state.StageVerify, r.verifyCause(), nil))
	}
	return events
}

// SetAsideCopies returns the event that names what a person wrote and no tree may hold, such as an edit inside a submodule.
func SetAsideCopies(run *state.Run, lane *state.Lane, files []string, folder string) *state.Frozen {
	frozen := rulesOf(run, lane).freeze("the person edited files that the work cannot hold")
	frozen.Edited, frozen.Copies = files, folder
	return frozen
}

// DescribeSetAside says that a person's edit is not part of the work, and where it is.
func DescribeSetAside(frozen *state.Frozen) string {
	if frozen.Copies != "" {
		return "Your edit of " + words.List(frozen.Edited) + " in the workspace cannot be part of the work. The run's folder has copies in " + frozen.Copies + "."
	}
	return "Your edit of " + words.List(frozen.Edited) + " in the workspace could not join the work at that point. It is kept as " + frozen.Ref + "."
}
