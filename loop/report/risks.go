package report

import (
	"fmt"
	"slices"

	"loopgate/gate/census"
	"loopgate/loop"
	"loopgate/state"
)

// list collects lines, each once.
type list []string

func (l *list) add(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(*l, line) {
		*l = append(*l, line)
	}
}

// risks lists what does not stand in the way of PASS, but should be known.
func risks(run *state.Run) []string {
	found := list{}
	if run.Unconfined != "" {
		found.add("%s", state.UnconfinedNotice(run.Unconfined))
	}
	for _, reason := range loop.UnjudgedTampering(run) {
		found.add("Tampering: %s", reason.Text)
	}
	for _, decision := range run.Decisions {
		if decision.Kind == state.AskContradiction && decision.Answer != nil && decision.Answer.Option == state.Pending {
			found.add("Left open: %s", decision.Text)
		}
	}
	if run.Frame != nil {
		for _, item := range loop.Unplanned(run.Card, loop.Plan(run)) {
			found.add("The request lists “%s”, which no slice repeats word for word.", item)
		}
	}
	found.addLeftOut(run)
	for _, slice := range run.Slices {
		found.addGate(run, slice)
		found.addChecks(slice)
		if reply := lastReview(run, slice); reply != nil && slice.Committed != nil {
			for _, objection := range reply.Findings {
				found.add("The checker notes: %s", objection)
			}
		}
		for _, reply := range accounts(run, slice) {
			for _, risk := range reply.Risks {
				found.add("The maker claims: %s", risk)
			}
		}
	}
	return found
}

// addLeftOut names all that somebody wrote, and that the result does not have.
func (l *list) addLeftOut(run *state.Run) {
	if run.Start != nil && len(run.Start.DirtySubmodules) > 0 && run.Judge == nil {
		l.add("Your uncommitted changes in the submodule %s are not part of this run.", state.Some(run.Start.DirtySubmodules))
	}
	var left []state.LeftOut
	for _, turn := range run.Turns {
		if turn.Ended == nil {
			continue
		}
		if turn.Ended.Lost {
			l.add("The edits of turn %d were lost with its workspace, and the %s began that turn again.", turn.N, turn.Role)
		}
		broughtBack := func(earlier state.LeftOut) bool { return slices.Contains(turn.Ended.Changed, earlier.File) }
		left = append(slices.DeleteFunc(left, broughtBack), turn.Ended.Omitted()...)
	}
	for _, phrase := range state.DescribeLeftOut(left) {
		l.add("Left out, %s", phrase)
	}
	for _, frozen := range run.Frozen {
		if len(frozen.Edited) > 0 {
			l.add("%s", loop.DescribeSetAside(frozen))
		}
	}
}

func (l *list) addGate(run *state.Run, slice *state.Slice) {
	for _, retired := range loop.RetiredTests(slice) {
		l.add("%s", retired)
	}
	for _, visit := range run.Visits {
		if moved := visit.Moved(state.MoveRegenerate); visit.SliceID == slice.ID && moved != nil && len(moved.Files) > 0 {
			l.add("Golden files were regenerated from the new code: %s", state.Some(moved.Files))
		}
	}
	strength := slice.Strength
	if strength == nil || strength.Tree != treeOf(run, slice) {
		return
	}
	for _, unguarded := range strength.Unguarded {
		l.add("Unguarded: %s (%s, and the gate stayed green)", state.At(unguarded.File, unguarded.Line), unguarded.Change)
	}
	if strength.Tried < strength.Planned {
		l.add("The time box let %d of %d mutants run.", strength.Tried, strength.Planned)
	}
}

func (l *list) addChecks(slice *state.Slice) {
	if slice.Verified == nil {
		return
	}
	for _, check := range slice.Verified.Checks {
		if len(check.Known) > 0 {
			l.add("The check %q had these failures before the change, and still has: %s", check.Name, state.Some(census.Leaves(check.Known)))
		}
		if len(check.Flaky) > 0 {
			l.add("Flaky in the check %q: %s", check.Name, state.Some(check.Flaky))
		}
	}
}

// reported lists the plan's slices, each split parent after the child that its gate returned with.
func reported(run *state.Run) []*state.Slice {
	var all []*state.Slice
	for _, slice := range run.Slices {
		all = append(all, slice)
		for _, id := range slice.Returns {
			if parent := run.SlicesByID[id]; !slices.Contains(all, parent) {
				all = append(all, parent)
			}
		}
	}
	return all
}

func lastReview(run *state.Run, slice *state.Slice) *state.VerifyReply {
	if turns := run.TurnsOf(state.Checker, slice.ID); len(turns) > 0 {
		return turns[len(turns)-1].Ended.Reply.Verify
	}
	return nil
}

// accounts returns what makers said of the rounds whose work is still there.
func accounts(run *state.Run, slice *state.Slice) []*state.ImplementReply {
	var replies []*state.ImplementReply
	for _, round := range slice.Rounds {
		reply := run.Turns[round.Turn-1].Ended.Reply.Implement
		if reply != nil && !round.RolledBack && (round.Gate > slice.Voided || slice.Voided == 0) {
			replies = append(replies, reply)
		}
	}
	return replies
}

// Lessons lists what the repository's memory should keep of the run.
func Lessons(run *state.Run) []string {
	const lineLength = 300
	var lessons list
	for _, settled := range loop.Decisions(run) {
		if settled.Lasting && settled.Assumed {
			lessons.add("Assumed: %s", state.Brief(settled.Text, lineLength))
		} else if settled.Lasting {
			lessons.add("Decided: %s", state.Brief(settled.Text, lineLength))
		}
	}
	for _, regression := range run.Regressions {
		lessons.add("“%s” went back to %s, as %s: %s", state.Brief(run.SlicesByID[regression.SliceID].Title, 60),
			regression.To, regression.Trigger, state.Brief(regression.Fact, lineLength))
	}
	return lessons
}
