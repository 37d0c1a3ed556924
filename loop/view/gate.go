package view

import (
	"slices"

	"loopgate/loop"
	"loopgate/state"
)

var (
	green = Standing{Tone: Good, Word: "GREEN"}
	red   = Standing{Tone: Bad, Word: "RED"}
)

// GateResult is how a slice's gate fared when it last ran.
type GateResult struct {
	// Gate is the one being drafted, or else the locked one, or nil.
	Gate *state.Gate
	// Tried is set once the maker's work has been run against the gate.
	Tried, Green bool
	// Excused is set when its cases pass, and its command still fails as it did before the change.
	Excused bool
	Cases   []state.CaseResult
	Problem *state.Feedback
}

// LatestGateResult returns the method's latest judgement of a slice's gate. The slice may be nil.
func LatestGateResult(run *state.Run, slice *state.Slice) GateResult {
	if slice == nil {
		return GateResult{}
	}
	if draft := draftOf(slice); draft != nil {
		return GateResult{Gate: draft, Cases: draft.Red}
	}
	result := GateResult{Gate: slice.Gate}
	if slice.Gate != nil {
		result.Cases = slice.Gate.Red
	}
	round := latestRound(slice)
	if round != nil {
		result.Tried, result.Green, result.Excused = true, round.Green, loop.RoundExcused(run, round)
		result.Cases, result.Problem = round.Cases, round.Problem
	}
	verified := CurrentVerified(slice)
	switch {
	case verified != nil && run.Mode != state.ModeCheck: // only `loopgate check` goes on to the checks with a red gate
		result.passed(run, verified.Tree, verified.Cases)
	case changedOutsideRounds(slice, round):
		result.judge(run, slice)
	}
	return result
}

// draftOf returns the gate that the slice's tester has written and that is not locked yet, or nil.
func draftOf(slice *state.Slice) *state.Gate {
	if len(slice.Lane.Visits) == 0 || slice.Lane.Visit().Draft == slice.Gate {
		return nil
	}
	return slice.Lane.Visit().Draft
}

// latestRound returns the last round under the slice's present gate that was not rolled back, or nil.
func latestRound(slice *state.Slice) *state.Round {
	for _, round := range slices.Backward(slice.Rounds) {
		if round.Gate == len(slice.Gates) && !round.RolledBack {
			return round
		}
	}
	return nil
}

// changedOutsideRounds reports work that no round has judged: hidden cases joined it, a person edited it, or the gate is new.
func changedOutsideRounds(slice *state.Slice, latest *state.Round) bool {
	tree := WorkTree(slice)
	switch {
	case slice.Gate == nil:
		return false
	case tree == slice.Gate.Tree, tree == slice.Lane.Base: // there is no work
		return false
	}
	return latest == nil || latest.Tree != tree
}

// judge asks the method how the gate fares on the slice's work. Until the gate has run there, the result stays as it is.
func (r *GateResult) judge(run *state.Run, slice *state.Slice) {
	tree := WorkTree(slice)
	cases, problem, judged := loop.JudgeGates(run, slice, tree)
	if !judged {
		return
	}
	if problem == nil {
		r.passed(run, tree, cases)
		return
	}
	*r = GateResult{Gate: r.Gate, Tried: true, Cases: cases, Problem: problem}
}

func (r *GateResult) passed(run *state.Run, tree string, cases []state.CaseResult) {
	r.Tried, r.Green, r.Problem = true, true, nil
	r.Excused = loop.GateFails(run, r.Gate, tree)
	if len(cases) > 0 {
		r.Cases = cases
	}
}

// Standing says whether the gate is red or green. It is zero before the proof.
func (r GateResult) Standing() Standing {
	switch {
	case r.Gate == nil || r.Gate.Proof == "":
		return Standing{}
	case r.Green && r.Excused:
		return NoNewFailure
	case r.Green:
		return green
	case !r.Tried && r.Gate.Proof == state.ProofGreen: // a refactoring's gate starts green
		return green
	}
	return red
}

// Before returns a case as the proof saw it. Where the code or the test set-up did not exist yet, a case that could not run is broken.
func (r GateResult) Before(name string) state.CaseResult {
	result := caseNamed(r.Gate.Red, name)
	ran := result.Outcome == state.Passed || result.Outcome == state.Failed
	nothingToRun := r.Gate.Proof == state.ProofMissing || r.Gate.Proof == state.ProofAbsent
	if nothingToRun && !ran {
		result.Outcome = state.Broken
	}
	return result
}

// Now returns a case as it last fared.
func (r GateResult) Now(name string) state.CaseResult { return caseNamed(r.Cases, name) }

func caseNamed(results []state.CaseResult, name string) state.CaseResult {
	for _, result := range results {
		if result.Name == name {
			return result
		}
	}
	return state.CaseResult{}
}

// RoundStanding says how a round ended.
func RoundStanding(run *state.Run, round *state.Round) Standing {
	switch {
	case loop.RoundExcused(run, round):
		return NoNewFailure
	case round.Green:
		return green
	}
	return red
}
