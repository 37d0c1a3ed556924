package state

import "slices"

// Visit is one stay in a stage: at most one readable turn, and what follows from it.
type Visit struct {
	Stage    Stage
	SliceID  int
	Cause    Cause
	Feedback *Feedback
	// Entry is the visit that entered the stage. It is this one unless this is a retry.
	Entry *Visit
	// Retries counts the visits since Entry.
	Retries int
	// From is the work when the visit began.
	From      string
	Turns     []*Turn
	Decisions []*Decision
	Moves     []*Moved
	// Edited is the plan as the person changed it.
	Edited *FrameReply
	// Planned is the plan that the visit ended in.
	Planned *Planned
	Draft   *Gate
	Round   *Round
	// Detected is the tree on which the project was last detected again.
	Detected string
	// TurnsBeforeResume counts the turns that were finished when the run was last resumed from FAIL.
	TurnsBeforeResume int
}

// LatestTurn returns the visit's last turn, ended or not, or nil.
func (v *Visit) LatestTurn() *Turn {
	if len(v.Turns) == 0 {
		return nil
	}
	return v.Turns[len(v.Turns)-1]
}

// Finished returns the visit's turns that came to their end.
func (v *Visit) Finished() []*Turn {
	return slices.DeleteFunc(slices.Clone(v.Turns), func(turn *Turn) bool { return !turn.Counts() })
}

// Reply returns the reply of the visit's last finished turn. Its fields are nil if there is none.
func (v *Visit) Reply() Reply {
	if turns := v.Finished(); len(turns) > 0 {
		return turns[len(turns)-1].Ended.Reply
	}
	return Reply{}
}

// Proposal returns the frame visit's reply, as the person edited it if they did.
func (v *Visit) Proposal() *FrameReply {
	if v.Edited != nil {
		return v.Edited
	}
	return v.Reply().Frame
}

// Decided returns the visit's latest answered decision on a topic, or nil.
func (v *Visit) Decided(topic string) *Decision {
	for _, decision := range slices.Backward(v.Decisions) {
		if decision.Topic == topic && decision.Answer != nil {
			return decision
		}
	}
	return nil
}

// Moved returns the visit's move of a kind, or nil.
func (v *Visit) Moved(why Move) *Moved {
	for _, move := range slices.Backward(v.Moves) {
		if move.Why == why {
			return move
		}
	}
	return nil
}
