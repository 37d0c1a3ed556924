package report

import (
	"cmp"
	"slices"

	"loopgate/loop"
	"loopgate/loop/view"
	"loopgate/state"
)

// sliceEvidence is a slice's criteria and what its gate showed.
type sliceEvidence struct {
	Title string
	// Command is empty when the slice has no gate.
	Command string
	// Notes say what stands for the red proof, and what qualifies it.
	Notes    []item
	Criteria []criterion
	// Others holds the cases that are tied to no criterion, if there are any.
	Others []criterion
	// Red is the gate's run before the change.
	Red *checkRow
}

// Rows lists the criteria, and then the other cases.
func (e sliceEvidence) Rows() []criterion { return slices.Concat(e.Criteria, e.Others) }

type criterion struct {
	Text     string
	Standing view.Standing
	// Cases has the gravest first. More counts those that are left out.
	Cases []caseRow
	More  int
}

// caseRow is a case before and after the change. With no name it is the gate as a whole.
type caseRow struct {
	Name          string
	Before, After view.Standing
}

// slicesWithGates lists the plan's slices. A slice that was split follows the part with which its gate must pass.
func slicesWithGates(run *state.Run) []*state.Slice {
	var all []*state.Slice
	for _, slice := range run.Slices {
		all = append(all, slice)
		for _, id := range slice.AlsoMustPass {
			all = appendNew(all, run.SlicesByID[id])
		}
	}
	return all
}

func evidenceOf(run *state.Run, finalTree string) []sliceEvidence {
	var all []sliceEvidence
	for _, slice := range slicesWithGates(run) {
		if slice.Gate == nil {
			all = append(all, evidenceWithoutGate(slice))
		} else {
			all = append(all, gateEvidence(run, slice, finalTree))
		}
	}
	return all
}

func evidenceWithoutGate(slice *state.Slice) sliceEvidence {
	evidence := sliceEvidence{Title: slice.Title, Notes: []item{{Text: "No gate stands for this.", Tone: view.Doubt}}}
	for _, text := range slice.Criteria {
		evidence.Criteria = append(evidence.Criteria, criterionOf(text, nil, false))
	}
	return evidence
}

func gateEvidence(run *state.Run, slice *state.Slice, finalTree string) sliceEvidence {
	gate := slice.Gate
	// The final work comes first, since a later slice may have broken what was green at this one's commit.
	outcome, results := loop.GateOutcome(run, slice, finalTree)
	committedEarlier := slice.Committed != nil && slice.Committed.Tree != finalTree
	stale := outcome == "" && committedEarlier
	if stale {
		outcome, results = loop.GateOutcome(run, slice, slice.Committed.Tree)
	}
	evidence := sliceEvidence{Title: slice.Title, Command: gate.Command, Notes: gateNotes(run, slice, outcome, stale)}
	wholeGate := caseRow{Before: view.OutcomeStanding(""), After: view.OutcomeStanding(outcome)}
	if red := run.Checked(gate.On(gate.Tree)); red != nil {
		evidence.Red = new(checkRowOf(red))
		wholeGate.Before = view.OutcomeStanding(red.Outcome)
	}
	byCriterion := caseRows(gate, results, view.MissingCaseStanding(run, finalTree, outcome))
	for i, text := range slice.Criteria {
		cases := byCriterion[i+1]
		if len(gate.Red) == 0 {
			cases = []caseRow{wholeGate}
		}
		evidence.Criteria = append(evidence.Criteria, criterionOf(text, cases, view.IsUnproved(run, slice, gate, i+1)))
	}
	if others := byCriterion[0]; len(others) > 0 {
		evidence.Others = []criterion{criterionOf("The gate's other cases", others, false)}
	}
	return evidence
}

// gateNotes qualifies a gate's outcome. A stale one is from the slice's commit, not from the final work.
func gateNotes(run *state.Run, slice *state.Slice, outcome state.Outcome, stale bool) []item {
	notes := []item{{Text: loop.DescribeProof(slice.Gate), Tone: view.Neutral}}
	if slice.Gate.Weak != "" {
		notes = append(notes, item{Label: "Weak gate", Text: slice.Gate.Weak, Tone: view.Doubt})
	}
	if view.OutcomeStanding(outcome).Tone == view.Bad {
		notes = append(notes, item{Text: "The gate is still red.", Tone: view.Bad})
	}
	if stale {
		notes = append(notes, item{Text: "The results are those of this slice's commit. The gate has not run on the work that followed.", Tone: view.Doubt})
	}
	if !slices.Contains(run.Slices, slice) {
		notes = append(notes, item{Text: "This slice was split, and its gate must pass on the sum of its parts.", Tone: view.Neutral})
	}
	for _, kept := range slice.Keeps {
		notes = append(notes, item{Label: "Meant to stay as it is", Text: kept, Tone: view.Neutral})
	}
	return notes
}

// caseRows pairs each case's red with its present result, by criterion. ifMissing is for a case that has no result.
func caseRows(gate *state.Gate, results []state.CaseResult, ifMissing view.Standing) map[int][]caseRow {
	now := map[state.Case]view.Standing{}
	for _, result := range results {
		now[result.Case] = view.CaseStanding(result)
	}
	byCriterion := map[int][]caseRow{}
	for _, red := range gate.Red {
		row := caseRow{Name: red.Name, Before: view.CaseStanding(red), After: cmp.Or(now[red.Case], ifMissing)}
		byCriterion[red.Criterion] = append(byCriterion[red.Criterion], row)
	}
	return byCriterion
}

func criterionOf(text string, cases []caseRow, unproved bool) criterion {
	const casesShown = 20
	var standings []view.Standing
	for _, row := range cases {
		standings = append(standings, row.After)
	}
	slices.SortStableFunc(cases, func(a, b caseRow) int { return view.CompareTones(a.After.Tone, b.After.Tone) })
	shown := min(len(cases), casesShown)
	return criterion{Text: text, Standing: view.CriterionStanding(standings, unproved), Cases: cases[:shown], More: len(cases) - shown}
}
