package loop

import (
	"slices"
	"strings"

	"loopgate/gate/census"
	"loopgate/state"
)

// Proves reports whether a case of the slice's gate, once it passes, shows that the change did something.
// One that passed all along does not. One that was never seen to fail by itself, as its file did not build
// or the slice is a refactoring, does unless the audit finds it idle and no mutant made it fail.
func Proves(slice *state.Slice, before state.CaseResult) bool {
	switch {
	case before.Outcome == state.Failed:
		return true
	case before.Outcome == state.Passed && slice.Gate.Proof != state.ProofGreen:
		return false
	case slice.Audit == nil || !slices.Contains(slice.Audit.IdleCases, before.Name):
		return true
	}
	return slice.Strength != nil && slices.Contains(slice.Strength.CaughtBy, before.Name)
}

// casesFor returns the cases of a criterion, counted from 1, as the red proof saw them.
func casesFor(gate *state.Gate, criterion int) []state.CaseResult {
	if gate == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(gate.Red), func(c state.CaseResult) bool { return c.Criterion != criterion })
}

// HasProof reports whether a case proves the criterion. A split repeats criteria, so it may be another slice's case.
func HasProof(run *state.Run, criterion string) bool {
	for _, slice := range activeSlices(run, specsOf(run.Slices)) {
		for i, text := range slice.Criteria {
			proves := func(c state.CaseResult) bool { return Proves(slice, c) }
			if sameWords(text, criterion) && slices.ContainsFunc(casesFor(slice.Gate, i+1), proves) {
				return true
			}
		}
	}
	return false
}

// activeSlices returns a plan's slices, and the split ones whose gates return with them.
func activeSlices(run *state.Run, plan []state.SliceSpec) []*state.Slice {
	var all []*state.Slice
	for _, spec := range plan {
		for _, id := range append([]int{spec.ID}, spec.AlsoMustPass...) {
			if slice := run.SlicesByID[id]; slice != nil && !slices.Contains(all, slice) {
				all = append(all, slice)
			}
		}
	}
	return all
}

// addCriteriaReasons adds a reason for each criterion without proof, of the slice and of the one that it ends the split of.
func (r rules) addCriteriaReasons(reasons *reviewReasons) {
	for _, slice := range activeSlices(r.Run, []state.SliceSpec{r.slice.SliceSpec}) {
		if slice != r.slice && slice.Committed != nil {
			continue
		}
		for i, criterion := range slice.Criteria {
			cases := casesFor(slice.Gate, i+1)
			switch {
			case HasProof(r.Run, criterion):
			case len(cases) == 0:
				reasons.add(state.CodeNoEvidence, "no case covers the criterion “%s”", criterion)
			default:
				reasons.add(state.CodeNoEvidence, "no case was ever seen to fail for the criterion “%s”, so nothing shows that it is met", criterion)
			}
		}
	}
}

// casesNeverRed names the cases whose worth the audit must judge.
func (r rules) casesNeverRed() []string {
	gate := r.slice.Gate
	switch {
	case gate == nil:
		return nil
	case gate.Proof == state.ProofGreen:
		return census.Named(gate.Red, state.Passed)
	}
	return census.Named(gate.Red, state.Empty)
}

// casesAwaitingMutant groups by criterion the idle cases that could yet prove one.
func (r rules) casesAwaitingMutant() [][]string {
	var groups [][]string
	for i, criterion := range r.slice.Criteria {
		var idle []string
		for _, c := range casesFor(r.slice.Gate, i+1) {
			if slices.Contains(r.slice.Audit.IdleCases, c.Name) {
				idle = append(idle, c.Name)
			}
		}
		if len(idle) > 0 && !HasProof(r.Run, criterion) {
			groups = append(groups, idle)
		}
	}
	return groups
}

func sameWords(one, other string) bool {
	plain := func(text string) string { return strings.TrimRight(strings.Join(strings.Fields(text), " "), ".。") }
	return strings.EqualFold(plain(one), plain(other))
}

// criteriaOf lists what a plan promises. The specs are read as that plan had them, since a later one may reuse a slice.
func criteriaOf(run *state.Run, plan []state.SliceSpec) []string {
	var criteria []string
	for _, spec := range plan {
		criteria = append(criteria, spec.Criteria...)
		for _, id := range spec.AlsoMustPass {
			criteria = append(criteria, run.SlicesByID[id].Criteria...)
		}
	}
	return criteria
}

// agreedCriteria lists those of the last plan that a person approved, and of each plan since.
func (r rules) agreedCriteria() []string {
	var agreed []string
	for _, visit := range r.Visits {
		if visit.Stage != state.StageFrame || visit.Planned == nil {
			continue
		}
		if approval := visit.Decided(string(state.AskFrame)); approval != nil && !approval.Answer.Assumed {
			agreed = nil
		}
		agreed = append(agreed, criteriaOf(r.Run, visit.Planned.Slices)...)
	}
	return agreed
}

// droppedBy lists the agreed criteria that a plan does not have, word for word.
func (r rules) droppedBy(plan []state.SliceSpec) []string {
	seen := criteriaOf(r.Run, plan)
	var dropped []string
	for _, criterion := range r.agreedCriteria() {
		if !slices.ContainsFunc(seen, func(other string) bool { return sameWords(criterion, other) }) {
			dropped = append(dropped, criterion)
			seen = append(seen, criterion)
		}
	}
	return dropped
}

// Dropping lists the criteria that approving the plan which waits would give up.
func Dropping(run *state.Run, lane *state.Lane) []string {
	r := rulesOf(run, lane)
	proposal := r.visit.Proposal()
	if r.visit.Stage != state.StageFrame || proposal == nil || len(proposal.Slices) == 0 {
		return nil
	}
	planned, _ := r.replan(proposal)
	return r.droppedBy(planned.Slices)
}

// addPlanReasons speaks with the last slice, since until then another plan may bring a criterion back.
func (r rules) addPlanReasons(reasons *reviewReasons) {
	if !r.isLastSlice() {
		return
	}
	for _, criterion := range r.droppedBy(specsOf(r.Slices)) {
		reasons.add(state.CodeCriteriaChanged, "a later plan dropped or changed the criterion “%s”, and no person agreed", criterion)
	}
}

// PassesAlready reports whether a criterion has cases, and all of them pass without the change though some should fail.
func PassesAlready(gate *state.Gate, criterion int) bool {
	cases := casesFor(gate, criterion)
	return gate.Proof != state.ProofGreen && len(cases) > 0 && len(census.Named(cases, state.Passed)) == len(cases)
}
