package view

import (
	"slices"

	"loopgate/state"
)

// WorkTree is the tree that a slice's evidence must belong to.
func WorkTree(slice *state.Slice) string {
	if slice.Committed != nil {
		return slice.Committed.Tree
	}
	return slice.Lane.Tree
}

// CurrentAudit returns the slice's audit, or nil if the work has changed since.
func CurrentAudit(slice *state.Slice) *state.Audited {
	if slice.Audit == nil || slice.Audit.Tree != WorkTree(slice) {
		return nil
	}
	return slice.Audit
}

// CurrentStrength returns what the mutants showed of the slice's gate, or nil if the work has changed since.
func CurrentStrength(slice *state.Slice) *state.Strength {
	if slice.Strength == nil || slice.Strength.Tree != WorkTree(slice) {
		return nil
	}
	return slice.Strength
}

// CurrentVerified returns the method's judgement of the slice's checks, or nil if the work has changed since.
func CurrentVerified(slice *state.Slice) *state.Verified {
	if slice.Verified == nil {
		return nil
	}
	if slice.Committed == nil && slice.Verified.Tree != slice.Lane.Tree {
		return nil
	}
	return slice.Verified
}

// TurnOf returns the maker's turn that a round judged, or nil if a damaged journal does not have it.
func TurnOf(run *state.Run, round *state.Round) *state.Turn {
	if round.Turn < 1 || round.Turn > len(run.Turns) {
		return nil
	}
	return run.Turns[round.Turn-1]
}

// MakerReplies returns what makers said of the slice's rounds whose work is still there.
func MakerReplies(run *state.Run, slice *state.Slice) []*state.ImplementReply {
	var replies []*state.ImplementReply
	for _, round := range slice.Rounds {
		voided := slice.Voided > 0 && round.Gate <= slice.Voided
		if voided || round.RolledBack {
			continue
		}
		if reply := run.Turns[round.Turn-1].Ended.Reply.Implement; reply != nil {
			replies = append(replies, reply)
		}
	}
	return replies
}

// MakerClaims returns the maker's latest reply, with its latest word on each file that any round changed, or nil.
func MakerClaims(run *state.Run, slice *state.Slice) *state.ImplementReply {
	var latest *state.ImplementReply
	var notes []state.FileNote
	for _, turn := range run.TurnsOf(state.Maker, slice.ID) {
		reply := turn.Ended.Reply.Implement
		if reply == nil {
			continue
		}
		latest = reply
		for _, note := range reply.Changes {
			notes = slices.DeleteFunc(notes, func(earlier state.FileNote) bool { return earlier.File == note.File })
			notes = append(notes, note)
		}
	}
	if latest == nil {
		return nil
	}
	if slice.Audit != nil { // it knows which files are still changed
		notes = slices.DeleteFunc(notes, func(note state.FileNote) bool { return !slices.Contains(slice.Audit.Files, note.File) })
	}
	claims := *latest
	claims.Changes = notes
	return &claims
}
