package report

import (
	"fmt"
	"slices"

	"loopgate/gate/census"
	"loopgate/loop"
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
)

// risk is something that does not stand in the way of PASS, but should be known.
type risk struct {
	kind riskKind
	text string
}

type riskKind int

const (
	riskSeen    riskKind = iota // loopgate saw it
	riskScored                  // loopgate saw it, and a score shows it
	riskClaimed                 // the maker says so
	riskFinding                 // a finding on a line
)

func (r risk) String() string {
	if r.kind == riskClaimed {
		return view.MakerClaimsLabel + ": " + r.text
	}
	return r.text
}

// risks holds each risk once.
type risks []risk

func (rs *risks) add(kind riskKind, format string, args ...any) {
	*rs = appendNew(*rs, risk{kind, fmt.Sprintf(format, args...)})
}

// lines is never nil, so that a result's JSON always has a list.
func (rs risks) lines() []string {
	lines := []string{}
	for _, risk := range rs {
		lines = append(lines, risk.String())
	}
	return lines
}

func risksOf(run *state.Run) risks {
	var found risks
	found.addConfinement(run)
	found.addPlan(run)
	found.addLeftOut(run)
	for _, slice := range run.Slices {
		found.addGate(slice)
		found.addChecks(slice)
		found.addReplies(run, slice)
	}
	return found
}

func (rs *risks) addConfinement(run *state.Run) {
	if run.Unconfined != "" {
		rs.add(riskSeen, "%s", state.UnconfinedNotice(run.Unconfined))
	}
	for _, reason := range loop.UnjudgedTampering(run) {
		rs.add(riskSeen, "Tampering: %s", reason.Text)
	}
}

func (rs *risks) addPlan(run *state.Run) {
	for _, decision := range run.Decisions {
		leftOpen := decision.Answer != nil && decision.Answer.Option == state.Pending
		if decision.Kind == state.AskContradiction && leftOpen {
			rs.add(riskSeen, "Left open: %s", decision.Text)
		}
	}
	if run.Frame != nil {
		for _, wish := range loop.Unplanned(run.Card, loop.Plan(run)) {
			rs.add(riskSeen, "The request lists “%s”, which no slice repeats word for word.", wish)
		}
	}
}

// addLeftOut names all that somebody wrote, and that the result does not have.
func (rs *risks) addLeftOut(run *state.Run) {
	dirtySubmodules := run.Start != nil && len(run.Start.DirtySubmodules) > 0
	if dirtySubmodules && run.Mode != state.ModeCheck {
		rs.add(riskSeen, "Your uncommitted changes in the submodule %s are not part of this run.", words.List(run.Start.DirtySubmodules))
	}
	var left []state.LeftOut
	for _, turn := range run.Turns {
		if turn.Ended == nil {
			continue
		}
		if turn.Ended.Lost {
			rs.add(riskSeen, "The edits of turn %d were lost with its workspace, and the %s began that turn again.", turn.N, turn.Role)
		}
		broughtBack := func(earlier state.LeftOut) bool { return slices.Contains(turn.Ended.Changed, earlier.File) }
		left = append(slices.DeleteFunc(left, broughtBack), turn.Ended.Omitted()...)
	}
	for _, phrase := range state.DescribeLeftOut(left) {
		rs.add(riskSeen, "Left out, %s", phrase)
	}
	for _, frozen := range run.Frozen {
		if len(frozen.Edited) > 0 {
			rs.add(riskSeen, "%s", view.DescribeFrozen(frozen))
		}
	}
}

func (rs *risks) addGate(slice *state.Slice) {
	for _, retired := range loop.RetiredTests(slice) {
		rs.add(riskSeen, "%s", retired)
	}
	for _, visit := range slice.Lane.Visits {
		if moved := visit.Moved(state.MoveRegenerate); moved != nil && len(moved.Files) > 0 {
			rs.add(riskSeen, "Golden files were regenerated from the new code: %s", words.List(moved.Files))
		}
	}
	strength := view.CurrentStrength(slice)
	if strength == nil {
		return
	}
	for _, line := range strength.Unguarded {
		rs.add(riskFinding, "Unguarded: %s (%s, and %s stayed green)", words.At(line.File, line.Line), line.Change, view.TestsTried(strength))
	}
	if strength.Tried < strength.Planned {
		rs.add(riskScored, "The time box let %d of %d mutants run.", strength.Tried, strength.Planned)
	}
}

func (rs *risks) addChecks(slice *state.Slice) {
	if slice.Verified == nil {
		return
	}
	for _, check := range slice.Verified.Checks {
		if len(check.Known) > 0 {
			rs.add(riskSeen, "The check %q had these failures before the change, and still has: %s", check.Name, words.List(census.Leaves(check.Known)))
		}
		if len(check.Flaky) > 0 {
			rs.add(riskSeen, "Flaky in the check %q: %s", check.Name, words.List(check.Flaky))
		}
	}
}

// addReplies adds what the checker let pass, and what makers warned of.
func (rs *risks) addReplies(run *state.Run, slice *state.Slice) {
	if review, _ := view.LatestReview(run, slice); review != nil && slice.Committed != nil {
		for _, objection := range review.Findings {
			rs.add(riskFinding, "The checker notes: %s", objection)
		}
	}
	for _, reply := range view.MakerReplies(run, slice) {
		for _, warning := range reply.Risks {
			rs.add(riskClaimed, "%s", warning)
		}
	}
}
