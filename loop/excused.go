package loop

import (
	"slices"

	"loopgate/gate/census"
	"loopgate/state"
	"loopgate/state/words"
)

// StillFailing names the slice's checks, and its gate, that fail with no new failure.
// They do not stand in the way, and nothing may call them green.
func StillFailing(run *state.Run, slice *state.Slice) []string {
	if slice == nil || slice.Verified == nil {
		return nil
	}
	if slice.Committed == nil && slice.Verified.Tree != slice.Lane.Tree {
		return nil // the work has changed since
	}
	var names []string
	for _, check := range slice.Verified.Checks {
		if check.Excused() {
			names = append(names, check.Name)
		}
	}
	if GateFails(run, slice.Gate, slice.Verified.Tree) && slice.Gate.Check == nil {
		names = append(names, "gate")
	}
	return names
}

// GateFails reports whether the gate's command fails on a tree, even if only in known failures.
func GateFails(run *state.Run, gate *state.Gate, tree string) bool {
	return gate != nil && census.Red(digestOf(run.Checked(gate.On(tree))))
}

// RoundExcused reports a round that counts as green while the gate's command fails as it did before.
func RoundExcused(run *state.Run, round *state.Round) bool {
	for _, slice := range run.SlicesByID {
		if slices.Contains(slice.Rounds, round) && round.Gate >= 1 && round.Gate <= len(slice.Gates) {
			return round.Green && GateFails(run, slice.Gates[round.Gate-1], round.Tree)
		}
	}
	return false
}

// soFar opens the verdict's question.
func (r rules) soFar() string {
	if failing := StillFailing(r.Run, r.slice); len(failing) > 0 {
		return "There is no new failure (still failing: " + words.List(failing) + ")"
	}
	return "All is green"
}
