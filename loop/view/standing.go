// Package view says how a run stands, what a person may do with it, and how its events read.
// The screen, the plain output and the report all ask here, so they cannot disagree. It does no I/O.
package view

import (
	"cmp"
	"slices"

	"loopgate/state"
)

// Tone sorts a standing or a message, so that each output can give it a sign and a colour.
type Tone string

// The tones.
const (
	Good    Tone = "good"
	Bad     Tone = "bad"
	Doubt   Tone = "doubt"   // a person should look at it
	Waiting Tone = "waiting" // the run is held up for a while
	Back    Tone = "back"    // the run went back
	Person  Tone = "person"  // a person did it
	Claim   Tone = "claim"   // an agent said it, and loopgate did not check
	Neutral Tone = "neutral"
	Quiet   Tone = "quiet" // it matters least
)

// gravestFirst orders the tones for CompareTones.
var gravestFirst = []Tone{Bad, Doubt, Waiting, Back, Good, Person, Neutral, Quiet, Claim}

// CompareTones sorts what is wrong before what is well.
func CompareTones(a, b Tone) int {
	return slices.Index(gravestFirst, a) - slices.Index(gravestFirst, b)
}

// Standing is how something fares: a run, a gate, a round, a criterion, a case, a check or a review.
// The zero value means that nothing is known yet.
type Standing struct {
	Tone Tone
	// Word says it in a word or a few, and Detail may add what was seen.
	Word, Detail string
}

func (s Standing) String() string { return joinWithColon(s.Word, s.Detail) }

// NoNewFailure is the standing of a command that fails only as it did before the change. Nothing may call that green.
var NoNewFailure = Standing{Tone: Doubt, Word: "no new failure"}

// CouldNotRun is the standing of what needs a browser or an application that is not there.
var CouldNotRun = Standing{Tone: Doubt, Word: "could not run"}

// OutcomeStanding is how a command fared. With no outcome, it has not run.
func OutcomeStanding(outcome state.Outcome) Standing {
	standing := Standing{Tone: Neutral, Word: cmp.Or(string(outcome), "not run")}
	switch outcome {
	case state.Passed:
		standing.Tone = Good
	case state.Failed, state.Broken:
		standing.Tone = Bad
	case state.Empty:
		standing.Tone = Doubt
	}
	return standing
}

// StatusStanding is how a whole run stands.
func StatusStanding(status state.Status) Standing {
	standing := Standing{Tone: Quiet, Word: string(status)}
	switch status {
	case state.StatusPass:
		standing.Tone = Good
	case state.StatusFail:
		standing.Tone = Bad
	case state.StatusNeedsReview:
		standing.Tone = Doubt
	case state.StatusParked:
		standing.Tone = Waiting
	case state.StatusRunning:
		standing.Tone = Neutral
	}
	return standing
}
