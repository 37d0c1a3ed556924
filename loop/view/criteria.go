package view

import (
	"slices"
	"strings"

	"loopgate/loop"
	"loopgate/state"
)

// CaseStanding is how a case fared, with what it printed if it failed.
func CaseStanding(result state.CaseResult) Standing {
	word, detail, _ := strings.Cut(loop.DescribeCase(result), ": ")
	return Standing{Tone: OutcomeStanding(result.Outcome).Tone, Word: word, Detail: detail}
}

// MissingCaseStanding explains a case that the gate's outcome on a tree leaves out.
func MissingCaseStanding(run *state.Run, tree string, gateOutcome state.Outcome) Standing {
	unavailable := func(checked *state.Checked) bool { return checked.Tree == tree && checked.Unavailable != "" }
	switch {
	case gateOutcome == "":
		return OutcomeStanding(gateOutcome)
	case slices.ContainsFunc(run.Checks, unavailable):
		return CouldNotRun
	}
	return Standing{Tone: Neutral, Word: "retired"}
}

// IsUnproved reports whether a criterion, counted from 1, has cases and none of them can show that it is met.
// The gate is the slice's own or a draft of it, or nil.
func IsUnproved(run *state.Run, slice *state.Slice, gate *state.Gate, criterion int) bool {
	covers := func(result state.CaseResult) bool { return result.Criterion == criterion }
	switch {
	case gate == nil || !slices.ContainsFunc(gate.Red, covers):
		return false
	case gate != slice.Gate:
		return loop.PassesAlready(gate, criterion)
	}
	return !loop.HasProof(run, slice.Criteria[criterion-1])
}

// CriterionStanding says whether a criterion is met, given how each of its cases stands now and whether it IsUnproved.
func CriterionStanding(cases []Standing, unproved bool) Standing {
	some := func(tone Tone) bool {
		return slices.ContainsFunc(cases, func(c Standing) bool { return c.Tone == tone })
	}
	switch {
	case some(Bad):
		return Standing{Tone: Bad, Word: "not met"}
	case !some(Good):
		return Standing{Tone: Doubt, Word: "no evidence"}
	case some(Doubt):
		return Standing{Tone: Doubt, Word: "partly checked"}
	case unproved:
		return Standing{Tone: Doubt, Word: "no evidence", Detail: "never seen to fail"}
	}
	return Standing{Tone: Good, Word: "met"}
}
