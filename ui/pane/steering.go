package pane

import (
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/ui/action"
	"loopgate/ui/dialog"
	"loopgate/ui/keys"
)

const tellEnded = action.Tell("The run has ended, so nothing can be sent to it.")

// steer answers one of the steering keys, which work in every view.
func steer(c Context, pressed keys.Action) action.Action {
	if c.Ended {
		return tellEnded
	}
	switch pressed {
	case keys.Note:
		return dialog.Note()
	case keys.Pause:
		return action.Send{Command: state.Pause{On: !c.Run.Paused}}
	case keys.Interrupt:
		if c.Working() == nil {
			return action.Tell("No agent is working. " + c.Keys.Key(keys.Pause) + " pauses before the next step.")
		}
		return dialog.Interrupt()
	case keys.GoBack:
		return goBack(c)
	case keys.Limit:
		return dialog.RaiseLimit(c.Run.Limits)
	case keys.Unattended:
		if c.Run.Unattended {
			return action.Send{Command: state.Unattended{}, Taken: action.Tell("Decisions wait for you again.")}
		}
		return dialog.Unattended()
	}
	return nil
}

func goBack(c Context) action.Action {
	stages, err := view.StagesToGoBackTo(c.Run)
	switch {
	case err == nil:
		return dialog.GoBack(stages)
	case c.Lane.IsCommitted():
		return action.ShowError{Err: err}
	default:
		return action.Tell("There is no earlier stage. " + c.Keys.Key(keys.Note) + " leaves a note for the next turn.")
	}
}

func sendComments(c Context, comments []*state.Comment) action.Action {
	switch {
	case c.Ended:
		return tellEnded
	case len(comments) == 0:
		return action.Tell("There are no comments to send. In the diff, " + c.Keys.Key(keys.Comment) + " writes one.")
	default:
		return dialog.SendComments(comments)
	}
}
