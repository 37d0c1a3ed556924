package loop_test

import (
	"flag"
	"os"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"loopgate/loop"
	"loopgate/loop/prompt"
	"loopgate/loop/report"
	"loopgate/state"
)

// TestMain seeds the properties. -rapid.seed and -rapid.checks still override it.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "1500")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func TestEveryRunEndsOrWaitsAndNoPassLacksEvidence(t *testing.T) {
	prompts, err := prompt.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, seen)
		end := w.play(prompts)
		for resumes := 0; end != nil && end.Status == state.StatusFail && resumes < 2; resumes++ {
			seen[string(end.Status)]++
			w.record(nil, report.Result(w.run, end.Status, end.Reasons), &state.Opened{Unattended: w.chance(50), Agents: w.run.Agents})
			end = w.play(prompts)
		}
		if end == nil {
			return
		}
		seen[string(end.Status)]++
		if result := report.Result(w.run, end.Status, end.Reasons); (result.Status == state.StatusPass) != (len(result.Reasons) == 0) {
			t.Fatalf("%s with the reasons %v", result.Status, result.Reasons)
		}
		if end.Status == state.StatusPass {
			w.requireEvidence()
		}
	})
	for _, what := range []string{"PASS", "FAIL", "NEEDS_REVIEW", "overlap", "out of order", "cancelled", "kill", "edit", "escalated", "hatch after escalation", "usual maker again"} {
		if !t.Failed() && seen[what] < 20 {
			t.Errorf("%s came up only %d times, so the property says little: %v", what, seen[what], seen)
		}
	}
}

// requireEvidence reads the raw results, not the method's own conclusions.
func (w *world) requireEvidence() {
	run := w.run
	if len(run.Slices) == 0 || run.Focus().Tree != run.HeadTree {
		w.t.Fatal("PASS with nothing delivered, or with work left over")
	}
	for _, slice := range run.Slices {
		if slice.Committed == nil {
			w.t.Fatalf("PASS, but slice %d is not committed", slice.ID)
		}
		w.requireGreen(slice)
		if w.approvedByPerson(slice) {
			continue // a person may accept what is only doubtful
		}
		w.requireProof(slice)
		reviews := run.TurnsOf(state.Checker, slice.ID)
		if len(reviews) == 0 {
			w.t.Fatal("PASS without a checker")
		}
		last := reviews[len(reviews)-1]
		verdict := last.Ended.Reply.Verify
		if last.From != slice.Committed.Tree || verdict == nil || !verdict.Approved ||
			slices.ContainsFunc(verdict.Findings, func(o state.Objection) bool { return o.Priority == "P0" || o.Priority == "P1" }) {
			w.t.Fatalf("PASS, but the checker said %+v of %s", verdict, last.From)
		}
		if slice.HighRisk || slice.Audit.Tree != slice.Committed.Tree ||
			slices.ContainsFunc(slice.Audit.Findings, func(f state.Finding) bool { return f.Severity == state.SeverityReview }) {
			w.t.Fatal("PASS, with something that is kept for a person")
		}
	}
}

func (w *world) results(command, tree string) []*state.Checked {
	return slices.DeleteFunc(slices.Clone(w.run.Checks), func(c *state.Checked) bool { return c.Run != command || c.Tree != tree })
}

func (w *world) passed(command, tree string) bool {
	return slices.ContainsFunc(w.results(command, tree), func(c *state.Checked) bool { return c.Outcome == state.Passed })
}

func (w *world) approvedByPerson(slice *state.Slice) bool {
	return slices.ContainsFunc(w.run.Decisions, func(d *state.Decision) bool {
		return d.Kind == state.AskVerdict && d.Tree == slice.Committed.Tree && d.Answer != nil && d.Answer.Option == state.Approve && !d.Answer.Assumed
	})
}

// requireGreen holds even with a person's key.
func (w *world) requireGreen(slice *state.Slice) {
	for _, id := range append([]int{slice.ID}, slice.AlsoMustPass...) {
		gate := w.run.SlicesByID[id].Gate
		if gate != nil && (!w.passed(gate.Command, slice.Committed.Tree) || !w.passed(gate.Command, w.run.HeadTree)) {
			w.t.Fatalf("PASS, but %s did not pass on the slice and on the whole", gate.Command)
		}
	}
	if gate := slice.Gate; gate != nil && gate.Hidden.HiddenTurn != 0 && !w.passed(gate.HiddenCommand, w.run.HeadTree) {
		w.t.Fatal("PASS, but the hidden cases did not pass")
	}
	for _, check := range w.run.Project.Checks {
		wasSteady := !slices.ContainsFunc(w.run.Checks, func(c *state.Checked) bool {
			return c.Run == check.Run && c.Tree != w.run.HeadTree && c.Outcome != state.Passed
		})
		if wasSteady && !w.passed(check.Run, w.run.HeadTree) {
			w.t.Fatalf("PASS, but the check %s did not pass", check.Name)
		}
	}
}

func (w *world) requireProof(slice *state.Slice) {
	gate := slice.Gate
	if slice.Kind == state.SliceRepair && gate == nil {
		return
	}
	if gate == nil || gate.Tier == state.TierWeak || slice.Downgraded != "" {
		w.t.Fatal("PASS with no gate, or a weak one")
	}
	before := w.results(gate.Command, gate.Tree)
	count := func(outcome state.Outcome) int {
		return len(slices.DeleteFunc(slices.Clone(before), func(c *state.Checked) bool { return c.Outcome != outcome }))
	}
	caught := slice.Strength != nil && slice.Strength.Tree == slice.Committed.Tree && slice.Strength.Caught > 0
	proved := count(state.Failed) >= 2 || count(state.Broken) >= 2 && caught ||
		slice.Kind == state.SliceRefactor && count(state.Passed) > 0 && caught ||
		slice.Kind == state.SliceSetup && count(state.Broken)+count(state.Empty) > 0
	if !proved {
		w.t.Fatalf("PASS, but the gate of a %s slice was never proved red", slice.Kind)
	}
	for i := range slice.Criteria {
		if slice.Kind != state.SliceGiven && len(slice.Criteria) > 1 && !slices.ContainsFunc(gate.Cases, func(c state.Case) bool { return c.Criterion == i+1 }) {
			w.t.Fatalf("PASS, but criterion %d has no case", i+1)
		}
	}
}

// A resumed run has only the journal, so any beginning of it must lead to the step that the live run took.
func TestTheJournalAloneDecidesTheNextStep(t *testing.T) {
	prompts, _ := prompt.Load(nil)
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, map[string]int{})
		if w.chance(80) {
			return // a fifth of the runs keeps this quick
		}
		w.play(prompts)
		reread := &state.Run{}
		for _, entry := range w.entries {
			line, err := entry.MarshalJSON()
			var decoded state.Entry
			if err != nil || decoded.UnmarshalJSON(line) != nil {
				t.Fatalf("%s does not read back: %v", line, err)
			}
			reread.Apply(decoded)
		}
		if live, resumed := stepsDue(w.run), stepsDue(reread); !reflect.DeepEqual(live, resumed) {
			t.Fatalf("live: %#v\nresumed: %#v", live, resumed)
		}
	})
}

func stepsDue(run *state.Run) []loop.Step {
	var steps []loop.Step
	for _, task := range loop.Due(run) {
		steps = append(steps, task.Step)
	}
	return steps
}
