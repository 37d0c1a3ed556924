package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/loop"
	"loopgate/state"
)

// summary writes acceptance-summary.md.
type summary struct {
	page
	run     *state.Run
	result  *state.Result
	changes []state.FileChange
}

func summarize(run *state.Run, result *state.Result, changes []state.FileChange) string {
	s := &summary{run: run, result: result, changes: changes}
	s.line("# %s: %s", literal(string(result.Status)), state.Brief(result.Goal, 200))
	if len([]rune(result.Goal)) > 200 {
		s.line("\n%s", result.Goal)
	}
	if run.Demo {
		s.line("\nThis is the demo: its agent is scripted.")
	}
	if result.Answer != "" {
		s.line("\n## The planner's answer (a claim)\n\n%s", block(result.Answer))
	}
	s.section("Why it is not a PASS", reasonLines(result.Reasons))
	s.section("Accepted by a person", reasonLines(result.Accepted))
	s.section("Look here first", s.lookFirst())
	s.criteria()
	s.files()
	s.results()
	s.section("Risks, and what was not covered", slices.Concat(result.Risks, s.uncovered()))
	s.section("Unrelated changes", unrelated(result))
	s.section("Decisions and assumptions", s.decisions())
	s.section("Ways back", s.regressions())
	return s.String()
}

func reasonLines(reasons []state.Reason) []string {
	var lines list
	for _, reason := range reasons {
		lines.add("%s (%s)", reason.Text, reason.Code)
	}
	return lines
}

func (s *summary) lookFirst() []string {
	var lines list
	for _, finding := range s.result.Findings {
		lines.add("Audit %s, %s", finding.Severity, finding)
	}
	for _, slice := range s.run.Slices {
		for _, reply := range accounts(s.run, slice) {
			for _, place := range reply.LookAt {
				lines.add("The maker suggests: %s", place)
			}
		}
	}
	return lines
}

func (s *summary) criteria() {
	for i, slice := range reported(s.run) {
		if i == 0 {
			s.line("\n## Criteria and their evidence")
		}
		s.line("\n### %s", slice.Title)
		gate := slice.Gate
		if gate == nil {
			s.line("\nIt has no gate of its own.")
		} else {
			s.line("\nGate: %s. %s", code(gate.Command), loop.DescribeProof(gate))
		}
		s.line("\n| criterion | case | before | after |\n| --- | --- | --- | --- |")
		for n, criterion := range slice.Criteria {
			s.criterion(slice, n+1, criterion)
		}
	}
}

func (s *summary) criterion(slice *state.Slice, n int, criterion string) {
	const casesShown = 20
	outcome, after := loop.GateStanding(s.run, slice, treeOf(s.run, slice))
	if slice.Gate == nil {
		s.line("| %s | none | | |", criterion)
		return
	}
	rows := 0
	for _, red := range slice.Gate.Red {
		if red.Criterion != n {
			continue
		}
		now := "not run"
		if at := slices.IndexFunc(after, func(result state.CaseResult) bool { return result.Case == red.Case }); at >= 0 {
			now = loop.DescribeCase(after[at])
		}
		if rows++; rows <= casesShown {
			s.line("| %s | %s | %s | %s |", criterion, code(red.Name), loop.DescribeCase(red), now)
			criterion = ""
		}
	}
	switch {
	case rows > casesShown:
		s.line("| | and %d more | | |", rows-casesShown)
	case rows == 0 && len(slice.Gate.Red) == 0:
		s.line("| %s | the gate as a whole | %s | %s |", criterion, string(slice.Gate.Proof), cmp.Or(string(outcome), "not run"))
	case rows == 0:
		s.line("| %s | none | | |", criterion)
	}
}

func (s *summary) files() {
	const filesShown = 200
	whys := map[string]string{}
	for _, slice := range s.run.Slices {
		for _, reply := range accounts(s.run, slice) {
			for _, change := range reply.Changes {
				whys[strings.TrimPrefix(change.File, "./")] = "The maker claims: " + change.Why
			}
		}
	}
	for _, file := range loop.GateFiles(s.run) {
		whys[file] = "part of the gate"
	}
	for i, change := range s.changes[:min(len(s.changes), filesShown)] {
		if i == 0 {
			s.line("\n## Files\n\n| file | lines | why |\n| --- | --- | --- |")
		}
		why := whys[change.Path]
		if why == "" && source.IsTest(change.Path) {
			why = "a test"
		}
		added, removed := change.Counts()
		s.line("| %s | +%d −%d | %s |", code(change.Path), added, removed, cmp.Or(why, "no reason was given"))
	}
	if more := len(s.changes) - filesShown; more > 0 {
		s.line("| and %d more | | |", more)
	}
	if s.run.Start != nil && len(s.run.Start.Carried) > 0 {
		s.line("\nYour uncommitted changes are the branch's first commit, and not part of this diff: %s.", state.Some(s.run.Start.Carried))
	}
}

func (s *summary) results() {
	var lines list
	for _, name := range slices.Sorted(maps.Keys(s.result.Checks)) {
		lines.add("%s: %s", name, s.result.Checks[name])
	}
	for _, slice := range s.run.Slices {
		if strength := slice.Strength; strength != nil && strength.Tree == treeOf(s.run, slice) {
			lines.add("Gate strength of “%s”: %d of %s caught, %d unnoticed", slice.Title, strength.Caught, state.Count(strength.Tried, "mutant"), len(strength.Unguarded))
		}
		if review := lastReview(s.run, slice); review != nil {
			verdict := "approved"
			if !review.Approved {
				verdict = "rejected"
			}
			lines.add("The checker %s “%s”, with %s", verdict, slice.Title, state.Count(len(review.Findings), "finding"))
		}
	}
	if covered := s.result.Coverage; covered != nil {
		lines.add("Coverage: %d of %d changed lines", covered.Lines.Hit, covered.Lines.Total)
		if covered.Branches.Total > 0 {
			lines.add("Coverage: %d of %d changed branches", covered.Branches.Hit, covered.Branches.Total)
		}
	}
	lines.add("%s", Figures(s.result))
	if s.result.Branch != "" {
		lines.add("Branch %s, at %.12s", s.result.Branch, s.result.Commit)
	}
	if s.result.Frozen != "" {
		lines.add("The uncommitted work is frozen as %s", s.result.Frozen)
	}
	s.section("Results", lines)
}

// Figures gives a run's size and cost in one line. An unknown cost is never shown as zero.
func Figures(result *state.Result) string {
	parts := []string{state.Count(result.ChangedFiles, "file") + " changed"}
	if result.Turns > 0 {
		parts = append(parts, state.Count(result.Rounds, "round"), state.Count(result.Turns, "turn"))
	}
	if result.CostUSD != nil {
		parts = append(parts, fmt.Sprintf("$%.2f", *result.CostUSD))
	} else if result.Tokens > 0 {
		parts = append(parts, state.Count(result.Tokens, "token"))
	}
	return strings.Join(append(parts, result.Elapsed.String()), ", ")
}

func (s *summary) uncovered() []string {
	if s.result.Coverage == nil || len(s.result.Coverage.Uncovered) == 0 {
		return nil
	}
	var places []string
	for _, place := range s.result.Coverage.Uncovered {
		places = append(places, state.At(place.File, place.Line))
	}
	return []string{"No test runs " + state.Some(places)}
}

func (s *summary) decisions() []string {
	var lines list
	for _, settled := range loop.Decisions(s.run) {
		if settled.Assumed {
			settled.Text = "Assumed: " + settled.Text
		}
		lines.add("%s", settled.Text)
	}
	return lines
}

func (s *summary) regressions() []string {
	var lines list
	for _, back := range s.run.Regressions {
		lines.add("From %s to %s, as %s: %s", back.From, back.To, back.Trigger, back.Fact)
	}
	return lines
}
