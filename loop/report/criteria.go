package report

import (
	"cmp"
	"slices"

	"loopgate/loop"
	"loopgate/state"
)

// sliceProof is a slice's criteria and what its gate showed.
type sliceProof struct {
	Title string
	// Command is empty when the slice has no gate.
	Command string
	// Notes say what stands for the red proof, and what qualifies it.
	Notes    []remark
	Criteria []criterion
	// Red is the gate's run before the change.
	Red *trial
}

type criterion struct {
	Text string
	Tone tone
	// Standing is the tone in words.
	Standing string
	Cases    []caseProof
	// More counts the cases that are left out.
	More int
}

// caseProof is a case before and after. With no name it is the gate as a whole.
type caseProof struct {
	Name          string
	Before, After remark
}

func proofsOf(run *state.Run) []sliceProof {
	var proofs []sliceProof
	for _, slice := range reported(run) {
		proofs = append(proofs, proofOf(run, slice))
	}
	return proofs
}

func proofOf(run *state.Run, slice *state.Slice) sliceProof {
	proof, gate := sliceProof{Title: slice.Title}, slice.Gate
	if gate == nil {
		proof.Notes = []remark{{Text: "No gate stands for this.", Tone: doubt}}
		for _, text := range slice.Criteria {
			proof.Criteria = append(proof.Criteria, criterionOf(text, nil))
		}
		return proof
	}
	// A later slice may have broken what was green when this one was committed.
	outcome, after := loop.GateStanding(run, slice, run.Tree)
	stale := outcome == "" && treeOf(run, slice) != run.Tree
	if stale {
		outcome, after = loop.GateStanding(run, slice, treeOf(run, slice))
	}
	proof.Command, proof.Notes = gate.Command, gateNotes(gate, outcome, stale)
	whole := caseProof{Before: remark{Text: string(gate.Proof), Tone: plain}, After: outcomeOf(outcome)}
	if red := run.Checked(gateTrial(gate, gate.Tree)); red != nil {
		proof.Red, whole.Before = new(trialOf(red)), outcomeOf(red.Outcome)
	}
	cases := casesOf(gate, after, outcome != "")
	for i, text := range slice.Criteria {
		if len(gate.Red) == 0 {
			cases[i+1] = []caseProof{whole}
		}
		proof.Criteria = append(proof.Criteria, criterionOf(text, cases[i+1]))
	}
	return proof
}

func gateTrial(gate *state.Gate, tree string) state.Trial {
	return state.Trial{Check: state.Check{Run: gate.Command, Dir: gate.Dir}, Tree: tree}
}

func gateNotes(gate *state.Gate, outcome state.Outcome, stale bool) []remark {
	notes := []remark{{Text: loop.DescribeProof(gate), Tone: plain}}
	if gate.Weak != "" {
		notes = append(notes, remark{Label: "Weak gate", Text: gate.Weak, Tone: doubt})
	}
	if toneOf(outcome) == bad {
		notes = append(notes, remark{Text: "The gate is still red.", Tone: bad})
	}
	if stale {
		notes = append(notes, remark{Text: "The results are those of this slice's commit. The gate has not run on the work that followed.", Tone: doubt})
	}
	return notes
}

// casesOf pairs each case's red with its present result, by criterion.
func casesOf(gate *state.Gate, after []state.CaseResult, ran bool) map[int][]caseProof {
	now := map[state.Case]remark{}
	for _, result := range after {
		now[result.Case] = caseOf(result)
	}
	absent := outcomeOf("")
	if ran {
		absent.Text = "retired"
	}
	cases := map[int][]caseProof{}
	for _, red := range gate.Red {
		cases[red.Criterion] = append(cases[red.Criterion], caseProof{Name: red.Name, Before: caseOf(red), After: cmp.Or(now[red.Case], absent)})
	}
	return cases
}

func caseOf(result state.CaseResult) remark {
	return remark{Text: loop.DescribeCase(result), Tone: toneOf(result.Outcome)}
}

func outcomeOf(outcome state.Outcome) remark {
	return remark{Text: cmp.Or(string(outcome), "not run"), Tone: toneOf(outcome)}
}

func criterionOf(text string, cases []caseProof) criterion {
	const casesShown = 20
	slices.SortStableFunc(cases, func(a, b caseProof) int { return gravity(a.After.Tone) - gravity(b.After.Tone) })
	shown := min(len(cases), casesShown)
	c := criterion{Text: text, Cases: cases[:shown], More: len(cases) - shown, Tone: doubt, Standing: "no evidence"}
	switch {
	case len(cases) == 0:
	case cases[0].After.Tone == bad:
		c.Tone, c.Standing = bad, "not met"
	case cases[0].After.Tone == good:
		c.Tone, c.Standing = good, "met"
	}
	return c
}
