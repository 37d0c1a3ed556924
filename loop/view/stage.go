package view

import (
	"slices"

	"loopgate/loop"
	"loopgate/state"
)

// StageProgress is how far a lane has got with a stage.
type StageProgress int

// The degrees of progress.
const (
	StageToCome StageProgress = iota
	StageCurrent
	StageSkipped
	StageDone
)

// ProgressOf says where a stage lies for the lane.
func ProgressOf(run *state.Run, lane *state.Lane, stage state.Stage) StageProgress {
	_, skipped := run.Skips[stage]
	switch {
	case stage == lane.Stage():
		return StageCurrent
	case skipped:
		return StageSkipped
	case stage.Number() < lane.Stage().Number():
		return StageDone
	}
	return StageToCome
}

// EndingTone is that of the stage in which a run ended. A PASS beside a check that still fails is not shown as all good.
func EndingTone(run *state.Run, lane *state.Lane) Tone {
	switch {
	case run.Error != nil:
		return Bad
	case run.Result == nil || !run.Result.Status.Verdict():
		return Waiting
	case run.Result.Status == state.StatusPass && len(loop.StillFailing(run, lane.Slice)) > 0:
		return Doubt
	}
	return StatusStanding(run.Result.Status).Tone
}

// OpenContradictions counts those of a model visit that have no answer, or were left pending.
func OpenContradictions(visit *state.Visit) int {
	open := len(visit.Reply().Model.Contradictions)
	for _, decision := range visit.Decisions {
		settled := decision.Answer != nil && decision.Answer.Option != state.Pending
		if settled && decision.Kind == state.AskContradiction {
			open--
		}
	}
	return open
}

// WasSeenRed reports whether the gate failed before the change. That of a refactoring did not, nor one whose probes could not run.
func WasSeenRed(gate *state.Gate) bool {
	return gate.Proof != state.ProofGreen && gate.Proof != state.ProofNone && gate.Proof != ""
}

// FailingAtProof counts the cases that failed when the gate of a slice's first round was proved red.
func FailingAtProof(slice *state.Slice) int {
	gateNumber := slice.Rounds[0].Gate
	if gateNumber < 1 || gateNumber > len(slice.Gates) {
		return 0
	}
	failing := 0
	for _, result := range slice.Gates[gateNumber-1].Red {
		if result.Outcome != state.Passed {
			failing++
		}
	}
	return failing
}

// ChecksTone sums the checks up, and counts those that have a new failure.
func ChecksTone(checks []state.CheckResult) (tone Tone, failing int) {
	for _, check := range checks {
		if !check.Green {
			failing++
		}
	}
	switch {
	case failing > 0:
		return Bad, failing
	case slices.ContainsFunc(checks, state.CheckResult.Excused):
		return Doubt, 0
	}
	return Good, 0
}
