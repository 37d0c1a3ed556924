package loop

import (
	"loopgate/gate/census"
	"loopgate/state"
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
func TakeEdit(run *state.Run, next Step, edit WorkspaceEdit) []state.Event {
	m := methodOf(run)
	_, ending := next.(End)
	open := !ending && m.slice != nil && m.slice.Committed == nil && m.Stage().Number() >= state.StageGate.Number()
	taken := open && edit.Allowed.Tree != m.Tree
	var events []state.Event
	if !taken || edit.Allowed.Tree != edit.Whole {
		frozen := m.freeze("the person edited the workspace")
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
	if m.Stage() == state.StageVerify {
		events = append(events, m.enter(state.StageVerify, m.verifyCause(), nil))
	}
	return events
}

// SetAsideCopies returns the event that names what a person wrote and no tree may hold, such as an edit inside a submodule.
func SetAsideCopies(run *state.Run, files []string, folder string) *state.Frozen {
	frozen := methodOf(run).freeze("the person edited files that the work cannot hold")
	frozen.Edited, frozen.Copies = files, folder
	return frozen
}

// DescribeSetAside says that a person's edit is not part of the work, and where it is.
func DescribeSetAside(frozen *state.Frozen) string {
	if frozen.Copies != "" {
		return "Your edit of " + state.Some(frozen.Edited) + " in the workspace cannot be part of the work. The run's folder has copies in " + frozen.Copies + "."
	}
	return "Your edit of " + state.Some(frozen.Edited) + " in the workspace could not join the work at that point. It is kept as " + frozen.Ref + "."
}
