// Package report says what a run came to: the result object, the acceptance package with its
// summary and page, and the statistics of many runs. How things stand comes from loop/view.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"loopgate/loop"
	"loopgate/loop/view"
	"loopgate/state"
)

// Result describes the run with the given status.
func Result(run *state.Run, status state.Status, reasons []state.Reason) *state.Result {
	lane := run.Focus()
	// The lists are never nil, so that the JSON always has them.
	result := &state.Result{
		Run: run.ID, Goal: run.Goal(), Status: status, Reasons: append([]state.Reason{}, reasons...), Stage: lane.Stage(),
		Checks: checkOutcomes(run, lane), Risks: risksOf(run).lines(), Unguarded: []state.Place{},
	}
	if title := run.Title(); title != result.Goal {
		result.Title = title
	}
	for _, settled := range loop.Decisions(run) {
		if settled.Assumed {
			result.Assumptions = append(result.Assumptions, settled.Text)
		}
	}
	addEffort(result, run)
	for _, slice := range run.Slices {
		addAccepted(result, run, slice)
		addFindings(result, slice)
	}
	result.UnrelatedChanges = len(filesOutsidePlan(result)) > 0
	addRefs(result, run, lane)
	answered := slices.ContainsFunc(reasons, func(reason state.Reason) bool { return reason.Code == state.CodeAnswered })
	switch {
	case answered:
		result.Answer = lane.Visit().Proposal().Answer
	case result.Branch != "" && !run.Demo:
		result.Hint = deliveryHint(run.ID, status)
	}
	return result
}

func deliveryHint(runID string, status state.Status) string {
	switch status {
	case state.StatusNeedsReview:
		return fmt.Sprintf("`loopgate resume %s --review` lets you accept or reject that; `loopgate apply %[1]s --accept` takes it as it is", runID)
	case state.StatusPass:
		return fmt.Sprintf("`loopgate apply %s` brings it into your checkout; `loopgate pr %[1]s` opens a pull request", runID)
	}
	return ""
}

func addEffort(result *state.Result, run *state.Run) {
	result.Turns = len(run.Turns)
	result.CostUSD = run.Usage.CostUSD
	result.Tokens = run.Usage.Tokens()
	result.UnpricedTokens = run.Unpriced
	result.Elapsed = state.Duration(run.Elapsed.Round(100 * time.Millisecond))
	result.Measures = measure(run, result)
	result.ByRole = map[state.Role]state.Usage{}
	for _, turn := range run.Turns {
		if turn.Role == state.Maker && turn.Counts() {
			result.Rounds++
		}
		if turn.Ended != nil && turn.Ended.Usage != (state.Usage{}) {
			result.ByRole[turn.Role] = result.ByRole[turn.Role].Plus(turn.Ended.Usage)
		}
	}
}

// addAccepted adds the reasons that a person accepted, at the slice's verdict or later.
func addAccepted(result *state.Result, run *state.Run, slice *state.Slice) {
	if slice.Committed == nil {
		return
	}
	result.Accepted = append(result.Accepted, slice.Committed.Accepted...)
	for _, reason := range slice.Committed.Open {
		if run.Rulings[reason.ID()].Overruled {
			result.Accepted = appendNew(result.Accepted, reason)
		}
	}
}

func addFindings(result *state.Result, slice *state.Slice) {
	if strength := view.CurrentStrength(slice); strength != nil {
		for _, line := range strength.Unguarded {
			result.Unguarded = appendNew(result.Unguarded, line.Place)
		}
	}
	if audit := view.CurrentAudit(slice); audit != nil {
		result.Findings = append(result.Findings, audit.Findings...)
		result.Coverage = sumCoverage(result.Coverage, audit.Coverage)
	}
}

func filesOutsidePlan(result *state.Result) []string {
	var files []string
	for _, finding := range result.Findings {
		if finding.Rule == "out-of-scope" {
			files = appendNew(files, finding.File)
		}
	}
	return files
}

func sumCoverage(a, b *state.Coverage) *state.Coverage {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	sum := func(x, y state.Ratio) state.Ratio { return state.Ratio{Hit: x.Hit + y.Hit, Total: x.Total + y.Total} }
	return &state.Coverage{
		Lines: sum(a.Lines, b.Lines), Branches: sum(a.Branches, b.Branches),
		Uncovered: slices.Concat(a.Uncovered, b.Uncovered),
	}
}

func addRefs(result *state.Result, run *state.Run, lane *state.Lane) {
	if run.Start == nil {
		return
	}
	result.Base = run.Start.Commit
	if run.Mode == state.ModeCheck {
		result.Tree = run.Change.Tree
		return
	}
	result.Commit, result.Tree = run.Head, run.HeadTree
	result.Withheld = run.Start.Withheld
	onlyAnswered := len(run.Slices) == 0 && result.Status == state.StatusNeedsReview
	if !onlyAnswered {
		result.Branch = run.Start.Branch
	}
	if result.Status == state.StatusFail && len(run.Frozen) > 0 {
		if last := run.Frozen[len(run.Frozen)-1]; last.Tree == lane.Tree {
			result.Frozen = last.Ref
		}
	}
}

// checkOutcomes gives the outcomes on the lane's work as it is. A check that has not run on it has none.
func checkOutcomes(run *state.Run, lane *state.Lane) map[string]state.Outcome {
	outcomes := map[string]state.Outcome{}
	for _, check := range run.Project.Checks {
		if checked := run.Checked(state.CheckRequest{Check: check, Tree: lane.Tree}); checked != nil {
			outcomes[check.Name] = checked.Outcome
		}
	}
	if lane.Slice == nil {
		return outcomes
	}
	if verified := lane.Slice.Verified; verified != nil && verified.Tree == lane.Tree {
		for _, check := range verified.Checks {
			outcomes[check.Name] = check.Outcome
		}
	}
	if outcome, _ := loop.GateOutcome(run, lane.Slice, lane.Tree); outcome != "" {
		outcomes["gate"] = outcome
	}
	return outcomes
}
