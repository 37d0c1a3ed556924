package report

import (
	"cmp"
	"slices"
	"strings"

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
	// Others holds the cases that are tied to no criterion, if there are any.
	Others []criterion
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
	Before, After fate
}

// fate is how a case fared, in a word, and what it said.
type fate struct {
	Word, Detail string
	Tone         tone
}

func (f fate) String() string { return strings.TrimSuffix(f.Word+": "+f.Detail, ": ") }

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
	outcome, after := loop.GateOutcome(run, slice, run.Focus().Tree)
	stale := outcome == "" && treeOf(run, slice) != run.Focus().Tree
	if stale {
		outcome, after = loop.GateOutcome(run, slice, treeOf(run, slice))
	}
	proof.Command, proof.Notes = gate.Command, gateNotes(gate, outcome, stale)
	if !slices.Contains(run.Slices, slice) {
		proof.Notes = append(proof.Notes, remark{Text: "This slice was split, and its gate must pass on the sum of its parts.", Tone: plain})
	}
	whole := caseProof{Before: fateOf(""), After: fateOf(outcome)}
	if red := run.Checked(gate.On(gate.Tree)); red != nil {
		proof.Red, whole.Before = new(trialOf(red)), fateOf(red.Outcome)
	}
	cases := casesOf(gate, after, absentFate(run, outcome))
	for i, text := range slice.Criteria {
		if len(gate.Red) == 0 {
			cases[i+1] = []caseProof{whole}
		}
		c := criterionOf(text, cases[i+1])
		if c.Tone == good && len(gate.Red) > 0 && !loop.HasProof(run, text) {
			c.Tone, c.Standing = doubt, "no evidence: never seen to fail"
		}
		proof.Criteria = append(proof.Criteria, c)
	}
	for _, kept := range slice.Keeps {
		proof.Notes = append(proof.Notes, remark{Label: "Meant to stay as it is", Text: kept, Tone: plain})
	}
	if len(cases[0]) > 0 {
		proof.Others = []criterion{criterionOf("The gate's other cases", cases[0])}
	}
	return proof
}

// Rows lists the criteria, and then the other cases.
func (p sliceProof) Rows() []criterion { return slices.Concat(p.Criteria, p.Others) }

// absentFate explains a case that the gate's outcome leaves out.
func absentFate(run *state.Run, outcome state.Outcome) fate {
	switch {
	case outcome == "":
		return fateOf(outcome)
	case slices.ContainsFunc(run.Checks, func(c *state.Checked) bool { return c.Tree == run.Focus().Tree && c.Unavailable != "" }):
		return fate{Word: "could not run", Tone: doubt}
	}
	return fate{Word: "retired", Tone: plain}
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
func casesOf(gate *state.Gate, after []state.CaseResult, absent fate) map[int][]caseProof {
	now := map[state.Case]fate{}
	for _, result := range after {
		now[result.Case] = caseOf(result)
	}
	cases := map[int][]caseProof{}
	for _, red := range gate.Red {
		cases[red.Criterion] = append(cases[red.Criterion], caseProof{Name: red.Name, Before: caseOf(red), After: cmp.Or(now[red.Case], absent)})
	}
	return cases
}

func caseOf(result state.CaseResult) fate {
	word, detail, _ := strings.Cut(loop.DescribeCase(result), ": ")
	return fate{Word: word, Detail: detail, Tone: toneOf(result.Outcome)}
}

func fateOf(outcome state.Outcome) fate {
	return fate{Word: cmp.Or(string(outcome), "not run"), Tone: toneOf(outcome)}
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
	case slices.ContainsFunc(cases, func(proof caseProof) bool { return proof.After.Tone == good }):
		c.Standing = "partly checked"
	}
	return c
}
