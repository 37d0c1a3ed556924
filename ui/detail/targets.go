package detail

import (
	"fmt"
	"slices"

	"loopgate/loop/view"
	"loopgate/state"
)

// A line's target is what the screen opens when the line is chosen. Finding, PlanLine and *state.Frozen are targets too.

// Diff is the target of a line that opens the difference between two trees.
type Diff struct{ Title, From, To string }

// Log is the target of a line that opens a log, from Offset on.
type Log struct {
	Title, Path string
	// Turn is set for an agent's stream, as against a check's output.
	Turn   bool
	Offset int64
}

// Picture is the target of a line that opens a screenshot. Its path is from the run's folder.
type Picture string

// Command is the target of a line that names a shell command. Copying the line copies only the command.
type Command string

// SliceDiff is a slice's change so far.
func SliceDiff(run *state.Run, slice *state.Slice) Diff {
	diff := Diff{Title: "slice", From: slice.Lane.Base, To: view.WorkTree(slice)}
	if place := slices.Index(run.Slices, slice); place >= 0 {
		diff.Title = fmt.Sprintf("slice %d", place+1)
	}
	return diff
}

// RoundDiff is what a round changed.
func RoundDiff(run *state.Run, round *state.Round) Diff {
	diff := Diff{Title: fmt.Sprintf("round %d", round.N), From: round.Tree, To: round.Tree}
	if turn := view.TurnOf(run, round); turn != nil {
		diff.From = turn.From
	}
	return diff
}

// TurnLog is the target that opens a turn's whole stream.
func TurnLog(turn *state.Turn) Log {
	return Log{Title: fmt.Sprintf("Turn %d · %s · %s", turn.N, turn.Role, turn.Agent), Path: turn.Log, Turn: true}
}
