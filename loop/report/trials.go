package report

import (
	"cmp"
	"maps"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
)

// trial is a check's result.
type trial struct {
	Name, Command string
	Outcome       string
	Tone          tone
	Took          string
	Digest        string
	Notes         []remark
	// Log and Artifacts are files of the package.
	Log       string
	Artifacts []string
	// spared is set for a check that the change did not call for.
	spared bool
	// red is set when the command itself failed, so that its digest tells why.
	red bool
}

func trialOf(checked *state.Checked) trial {
	t := trial{
		Name: checked.Name, Command: checked.Run, Outcome: string(checked.Outcome), Tone: toneOf(checked.Outcome),
		Took: span(checked.Took.Std()), Digest: checked.Text, Log: checked.Log, Artifacts: checked.Artifacts,
	}
	if t.red = t.Tone == bad; checked.Unavailable != "" && !t.red {
		t.Outcome, t.Tone, t.Digest = "could not run", doubt, checked.Unavailable
	}
	return t
}

// trialsOf lists the checks on the final work, the gravest first.
func trialsOf(run *state.Run, result *state.Result) []trial {
	if len(run.Slices) == 0 && result.Status != state.StatusFail {
		return nil
	}
	// One command runs once, whatever it is called, so a name is looked up by its command.
	named := map[string]*state.Checked{}
	for _, checked := range run.Checks {
		if checked.Tree == run.Focus().Tree {
			named[checked.Name] = checked
		}
	}
	if slice := run.Focus().Slice; slice != nil && slice.Gate != nil {
		named["gate"] = cmp.Or(run.Checked(slice.Gate.On(run.Focus().Tree)), named["gate"])
	}
	var trials []trial
	for _, check := range run.Project.Checks {
		if named[check.Name] = cmp.Or(run.Checked(state.CheckRequest{Check: check, Tree: run.Focus().Tree}), named[check.Name]); named[check.Name] == nil {
			trials = append(trials, trial{Name: check.Name, Command: check.Run, Outcome: "not run", Tone: plain, spared: result.Status != state.StatusFail})
		}
	}
	listed := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if checked := named[name]; checked != nil {
			trials, listed[checked.Run] = append(trials, weighed(run, result, name, checked)), true
		}
	}
	for _, checked := range slices.Backward(run.Checks) { // the gates of other slices
		if checked.Tree == run.Focus().Tree && !listed[checked.Run] {
			trials, listed[checked.Run] = append(trials, trialOf(checked)), true
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return gravity(a.Tone) - gravity(b.Tone) })
	return trials
}

// weighed is a check as the method judged it, which its exit status alone does not tell.
func weighed(run *state.Run, result *state.Result, name string, checked *state.Checked) trial {
	t := trialOf(checked)
	t.Name = name
	if t.Tone == good && toneOf(result.Checks[name]) == bad && (name != "gate" || !gatePartFails(run)) {
		t.refuse()
	}
	slice := run.Focus().Slice
	if name == "gate" && t.Tone == bad && result.Checks[name] == state.Passed {
		t.Outcome, t.Tone = "no new failure", doubt
	}
	if slice == nil || slice.Verified == nil || slice.Verified.Tree != run.Focus().Tree {
		return t
	}
	for _, standing := range slice.Verified.Checks {
		if standing.Name != name {
			continue
		}
		if len(standing.Known) > 0 {
			t.Notes = append(t.Notes, remark{Label: "Failed before the change too", Text: words.List(standing.Known), Tone: doubt})
		}
		if len(standing.Flaky) > 0 {
			t.Notes = append(t.Notes, remark{Label: "Flaky", Text: words.List(standing.Flaky), Tone: doubt})
		}
		if standing.Green && t.Tone == bad {
			t.Outcome, t.Tone = "no new failure", doubt
		} else if !standing.Green && t.Tone == good {
			t.refuse()
		}
	}
	return t
}

// refuse marks a command that passed while the method found it wanting.
func (t *trial) refuse() {
	t.Outcome, t.Tone = "not accepted", bad
	t.Notes = append(t.Notes, remark{Text: "The command passed, but not every test that had to run and pass was seen to.", Tone: bad})
}

// gatePartFails reports whether the gate's probes or hidden cases are red. They have rows of their own.
func gatePartFails(run *state.Run) bool {
	return slices.ContainsFunc(run.Checks, func(c *state.Checked) bool {
		return c.Tree == run.Focus().Tree && (c.Name == "gate-probes" || c.Name == "hidden") && toneOf(c.Outcome) == bad
	})
}
