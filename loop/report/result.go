// Package report says what a run came to: the result object, the summary and the package.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"loopgate/loop"
	"loopgate/state"
)

// Result describes the run with the given status.
func Result(run *state.Run, status state.Status, reasons []state.Reason) *state.Result {
	result := &state.Result{
		Run: run.ID, Goal: run.Goal(), Status: status, Reasons: append([]state.Reason{}, reasons...), Stage: run.Focus().Stage(),
		Checks: checks(run), Risks: risks(run), Unguarded: []state.Place{}, Turns: len(run.Turns),
		CostUSD: run.Usage.CostUSD, Tokens: run.Usage.Tokens(), Elapsed: state.Duration(run.Elapsed.Round(100 * time.Millisecond)),
	}
	addEffort(result, run)
	for _, settled := range loop.Decisions(run) {
		if settled.Assumed {
			result.Assumptions = append(result.Assumptions, settled.Text)
		}
	}
	addSlices(result, run)
	addRefs(result, run)
	switch {
	case slices.ContainsFunc(reasons, func(reason state.Reason) bool { return reason.Code == state.CodeAnswered }):
		result.Answer = run.Focus().Visit().Proposal().Answer
	case result.Branch == "" || run.Demo:
	case status == state.StatusNeedsReview:
		result.Hint = fmt.Sprintf("`loopgate resume %s --review` lets you accept or reject that; `loopgate apply %[1]s --accept` takes it as it is", run.ID)
	case status == state.StatusPass:
		result.Hint = fmt.Sprintf("`loopgate apply %s` brings it into your checkout; `loopgate pr %[1]s` opens a pull request", run.ID)
	}
	return result
}

func addEffort(result *state.Result, run *state.Run) {
	result.UnpricedTokens, result.ByRole, result.Measures = run.Unpriced, map[state.Role]state.Usage{}, measure(run, result)
	for _, turn := range run.Turns {
		if turn.Role == state.Maker && turn.Counts() {
			result.Rounds++
		}
		if turn.Ended != nil && turn.Ended.Usage != (state.Usage{}) {
			result.ByRole[turn.Role] = result.ByRole[turn.Role].Plus(turn.Ended.Usage)
		}
	}
}

func addSlices(result *state.Result, run *state.Run) {
	for _, slice := range run.Slices {
		if slice.Committed != nil {
			result.Accepted = append(result.Accepted, slice.Committed.Accepted...)
			for _, reason := range slice.Committed.Open {
				if run.Rulings[reason.ID()].Overruled && !slices.Contains(result.Accepted, reason) {
					result.Accepted = append(result.Accepted, reason)
				}
			}
		}
		if strength := slice.Strength; strength != nil && strength.Tree == treeOf(run, slice) {
			for _, unguarded := range strength.Unguarded {
				if !slices.Contains(result.Unguarded, unguarded.Place) {
					result.Unguarded = append(result.Unguarded, unguarded.Place)
				}
			}
		}
		if audit := auditOf(run, slice); audit != nil {
			result.Findings = append(result.Findings, audit.Findings...)
			result.Coverage = addCoverage(result.Coverage, audit.Coverage)
		}
	}
	result.UnrelatedChanges = len(unrelated(result)) > 0
}

// treeOf is the tree that the slice's evidence must belong to.
func treeOf(run *state.Run, slice *state.Slice) string {
	if slice.Committed != nil {
		return slice.Committed.Tree
	}
	return run.Focus().Tree
}

func auditOf(run *state.Run, slice *state.Slice) *state.Audited {
	if slice.Audit != nil && slice.Audit.Tree == treeOf(run, slice) {
		return slice.Audit
	}
	return nil
}

// unrelated lists the files that were changed outside the plan.
func unrelated(result *state.Result) []string {
	var files []string
	for _, finding := range result.Findings {
		if finding.Rule == "out-of-scope" && !slices.Contains(files, finding.File) {
			files = append(files, finding.File)
		}
	}
	return files
}

func addCoverage(sum, part *state.Coverage) *state.Coverage {
	if sum == nil || part == nil {
		return cmp.Or(sum, part)
	}
	add := func(a, b state.Ratio) state.Ratio { return state.Ratio{Hit: a.Hit + b.Hit, Total: a.Total + b.Total} }
	return &state.Coverage{
		Lines: add(sum.Lines, part.Lines), Branches: add(sum.Branches, part.Branches),
		Uncovered: slices.Concat(sum.Uncovered, part.Uncovered),
	}
}

func addRefs(result *state.Result, run *state.Run) {
	switch {
	case run.Start == nil:
		return
	case run.Mode == state.ModeCheck:
		result.Base, result.Tree = run.Start.Commit, run.Change.Tree
		return
	case len(run.Slices) > 0 || result.Status != state.StatusNeedsReview:
		result.Branch = run.Start.Branch
	}
	result.Base, result.Commit, result.Tree = run.Start.Commit, run.Head, run.HeadTree
	result.Withheld = run.Start.Withheld
	if n := len(run.Frozen); n > 0 && result.Status == state.StatusFail && run.Frozen[n-1].Tree == run.Focus().Tree {
		result.Frozen = run.Frozen[n-1].Ref
	}
}

// checks gives the outcomes on the work as it is. A check that has not run on it has none.
func checks(run *state.Run) map[string]state.Outcome {
	outcomes := map[string]state.Outcome{}
	for _, check := range run.Project.Checks {
		if result := run.Checked(state.CheckRequest{Check: check, Tree: run.Focus().Tree}); result != nil {
			outcomes[check.Name] = result.Outcome
		}
	}
	slice := run.Focus().Slice
	if slice == nil {
		return outcomes
	}
	if verified := slice.Verified; verified != nil && verified.Tree == run.Focus().Tree {
		for _, check := range verified.Checks {
			outcomes[check.Name] = check.Outcome
		}
	}
	if outcome, _ := loop.GateOutcome(run, slice, run.Focus().Tree); outcome != "" {
		outcomes["gate"] = outcome
	}
	return outcomes
}

// Unfinished describes a run that has no verdict.
func Unfinished(run *state.Run, running bool) *state.Result {
	status := state.StatusInterrupted
	if running {
		status = state.StatusRunning
	} else if run.Focus().Waiting != nil || run.Result != nil && run.Result.Status == state.StatusParked {
		status = state.StatusParked
	}
	result := Result(run, status, nil)
	if run.Result != nil {
		result.ChangedFiles = run.Result.ChangedFiles
	}
	resume := fmt.Sprintf("`loopgate resume %s`", run.ID)
	switch {
	case run.Focus().Waiting != nil:
		result.Decision = &run.Focus().Waiting.Asked
		result.Reasons = append(result.Reasons, state.Reason{Code: state.CodeWaiting, Text: run.Focus().Waiting.Text})
		if result.Hint = fmt.Sprintf("`loopgate answer %s %s`", run.ID, run.Focus().Waiting.Recommended); !running {
			result.Hint += " (or another option), then " + resume
		}
	case run.Error != nil:
		result.Reasons = append(result.Reasons, state.Reason{Code: state.CodeError, Text: run.Error.Text})
		result.Hint = run.Error.Hint
	case run.Focus().Sleep != nil && running:
		result.Reasons = append(result.Reasons, state.Reason{Code: state.CodeWaiting, Text: run.Focus().Sleep.Why})
		result.Hint = "it goes on by itself at " + run.Focus().Sleep.Until.Local().Format(time.DateTime)
	case !running:
		result.Hint = "go on with " + resume
	}
	return result
}

// Unreadable stands in a list for a run whose journal cannot be read.
func Unreadable(id string, err error) *state.Result {
	return &state.Result{
		Run: id, Status: state.StatusInterrupted, Hint: state.HintOf(err),
		Reasons: []state.Reason{{Code: state.CodeError, Text: err.Error()}},
		Checks:  map[string]state.Outcome{}, Risks: []string{}, Unguarded: []state.Place{},
	}
}
