package view

import (
	"slices"

	"loopgate/loop"
	"loopgate/state"
)

// LatestReview returns the checker's latest reply on a slice and the tree that it read, or nil.
func LatestReview(run *state.Run, slice *state.Slice) (review *state.VerifyReply, tree string) {
	for _, turn := range slices.Backward(run.TurnsOf(state.Checker, slice.ID)) {
		if turn.Ended.Reply.Verify != nil {
			return turn.Ended.Reply.Verify, turn.From
		}
	}
	return nil, ""
}

// ReviewStanding says what the method makes of a review, after the person's rulings. It is zero for a nil review.
func ReviewStanding(run *state.Run, review *state.VerifyReply) Standing {
	switch {
	case review == nil:
		return Standing{}
	case loop.Rejects(run, review):
		return Standing{Tone: Bad, Word: "rejected"}
	case !review.Approved, slices.ContainsFunc(review.Findings, state.Objection.IsGrave):
		return Standing{Tone: Doubt, Word: "overruled"}
	}
	return Standing{Tone: Good, Word: "approved"}
}

// Objections returns the checker's findings on a lane's present work.
func Objections(run *state.Run, lane *state.Lane) []Finding {
	if lane.Slice == nil {
		return nil
	}
	review, tree := LatestReview(run, lane.Slice)
	if tree != lane.Tree {
		return nil
	}
	return objections(review, tree)
}
