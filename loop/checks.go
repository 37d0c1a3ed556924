package loop

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/gate/census"
	"loopgate/gate/source"
	"loopgate/state"
	"loopgate/state/words"
)

// comparedCheck is a project check's result, set against the code before the slice.
type comparedCheck struct {
	state.CheckResult
	result *state.Checked
	// fresh names the failures that the change caused; vanished, the tests that no longer run.
	fresh, vanished []string
}

// applies reports whether the run has touched any of the check's paths.
func (r rules) applies(check state.Check) bool {
	return len(check.Paths) == 0 || r.touched(func(file string) bool { return source.Matches(check.Paths, file) })
}

// touched reports whether the run has at any time changed a file that matches.
func (r rules) touched(matches func(file string) bool) bool {
	for _, turn := range r.Turns {
		if turn.Ended != nil && slices.ContainsFunc(turn.Ended.Changed, matches) {
			return true
		}
	}
	for _, visit := range r.Visits {
		for _, move := range visit.Moves {
			if slices.ContainsFunc(move.Files, matches) {
				return true
			}
		}
	}
	return false
}

// before returns the check's last result on committed code, or nil for a check that is new.
func (r rules) before(check state.Check) *state.Checked {
	for _, slice := range slices.Backward(r.Slices) {
		if slice.Committed == nil || r.rebased() {
			continue
		}
		if result := r.Checked(state.CheckRequest{Check: check, Tree: slice.Committed.Tree}); result != nil {
			return result
		}
	}
	return r.Checked(state.CheckRequest{Check: check, Tree: r.Start.Tree})
}

func digestOf(result *state.Checked) state.Digest {
	if result == nil {
		return state.Digest{Outcome: state.Empty}
	}
	return result.Digest
}

// compareCheck runs a check on the work. A test that passed before is run again,
// and on the code before, until the blame is certain.
func (r rules) compareCheck(check state.Check) (comparedCheck, Step) {
	if check.Kind == state.KindRuntime {
		return r.compareProbes(check)
	}
	now, step := r.need(state.CheckRequest{Check: check, Tree: r.lane.Tree})
	if step != nil {
		return comparedCheck{}, step
	}
	before := r.before(check)
	if before == nil && check.Kind == state.KindSkill {
		return comparedCheck{}, RunCheck{state.CheckRequest{Check: check, Tree: r.Start.Tree}} // it has no baseline, being due only now
	}
	compared := r.compare(check, now, digestOf(before))
	mayBeFlaky := check.Kind == state.KindTest && now.Outcome != state.Broken && before != nil
	if !compared.Green && mayBeFlaky {
		return r.ruleOutFlakes(check, compared, before)
	}
	return compared, nil
}

func (r rules) compare(check state.Check, now *state.Checked, before state.Digest) comparedCheck {
	compared := comparedCheck{CheckResult: state.CheckResult{Name: check.Name, Outcome: now.Outcome}, result: now}
	compared.fresh = census.Fresh(now.Digest, before)
	compared.vanished = census.Unretired(census.Vanished(before, now.Digest), r.retiredSince(nil))
	if now.Outcome == state.Empty && before.Outcome == state.Passed && len(before.Passed) == 0 {
		compared.fresh = []string{census.Unnamed}
	}
	if census.Red(now.Digest) && len(now.Failures) == 0 && len(compared.fresh) == 0 {
		compared.Known = []string{census.Unnamed}
	} else if census.Red(now.Digest) {
		compared.Known = census.Without(census.Failures(now.Digest), compared.fresh)
	}
	compared.Green = len(compared.fresh)+len(compared.vanished) == 0
	return compared
}

func (r rules) ruleOutFlakes(check state.Check, first comparedCheck, before *state.Checked) (comparedCheck, Step) {
	again, step := r.need(first.result.Again())
	if step != nil {
		return first, step
	}
	compared := r.compare(check, again, before.Digest)
	if compared.Green {
		compared.Flaky = census.Leaves(slices.Concat(first.fresh, first.vanished))
		return compared, nil
	}
	baseAgain, step := r.need(state.CheckRequest{Check: check, Tree: before.Tree, Repeat: before.Repeat + 1})
	if step != nil {
		return first, step
	}
	// What fails on the old code as well is not the change's doing, and nor is a name that differs on every run.
	unsteady := census.Fresh(baseAgain.Digest, before.Digest)
	compared.Known = append(compared.Known, census.Common(compared.fresh, unsteady)...)
	compared.Flaky = census.Leaves(census.Common(compared.fresh, unsteady))
	compared.fresh = census.Without(compared.fresh, unsteady)
	compared.vanished = census.Common(compared.vanished, baseAgain.Passed)
	compared.Green = len(compared.fresh)+len(compared.vanished) == 0
	return compared, nil
}

// placeFailures counts a check's new failures inside the files and outside them.
func (r rules) placeFailures(check state.Check, result *state.Checked, files []string) (inside, outside int) {
	fresh := census.Fresh(result.Digest, digestOf(r.before(check)))
	for _, failure := range result.Failures {
		switch {
		case !slices.Contains(fresh, failure.Name) || failure.File == "":
		case census.InFiles(failure, files):
			inside++
		default:
			outside++
		}
	}
	// Some linters only list the files that they dislike.
	unplaced := len(fresh) > 0 && inside+outside == 0
	if unplaced && slices.ContainsFunc(files, func(file string) bool { return strings.Contains(result.Text, file) }) {
		inside++
	}
	return inside, outside
}

// blame finds the stage to go back to for a check that is not green.
func (r rules) blame(check state.Check, compared comparedCheck) (regression, Step) {
	back := regression{trigger: "another check broke", to: state.StageImplement, code: state.CodeCheckFailed}
	if len(compared.fresh) == 0 {
		return r.blameVanished(check, compared, back)
	}
	back.feedback = feedbackOf(compared.result, "The check %q fails.", check.Name)
	if compared.result.Outcome == state.Empty {
		back.feedback.Text = fmt.Sprintf("The check %q no longer runs any test.", check.Name)
	} else if compared.fresh[0] != census.Unnamed {
		back.feedback.Text = fmt.Sprintf("The check %q fails: %s.", check.Name, words.Truncate(words.List(census.Leaves(compared.fresh)), 300))
	}
	readsCode := !slices.Contains([]state.CheckKind{state.KindTest, state.KindRuntime, state.KindSkill}, check.Kind)
	if !readsCode || compared.result.Outcome != state.Failed || r.Mode == state.ModeCheck {
		return back, nil
	}
	if inside, outside := r.placeFailures(check, compared.result, r.lockedAmong(compared.result.Failures)); inside > 0 && outside == 0 {
		back.trigger, back.to = "a check fails inside a locked file", state.StageGate
	}
	return back, nil
}

// lockedAmong lists the gates' files, and the tests among the failures' files that no maker wrote.
func (r rules) lockedAmong(failures []state.Failure) []string {
	var made []string
	for _, turn := range r.TurnsOf(state.Maker, r.slice.ID) {
		made = append(made, turn.Ended.Changed...)
	}
	locked := GateFiles(r.Run)
	for _, failure := range failures {
		if source.IsTest(failure.File) && !census.InFiles(failure, made) {
			locked = append(locked, failure.File)
		}
	}
	return locked
}

// blameVanished sends lost tests to the tester when they were gone before the maker began.
func (r rules) blameVanished(check state.Check, compared comparedCheck, back regression) (regression, Step) {
	names := words.List(census.Leaves(compared.vanished))
	back.feedback = feedbackOf(compared.result, "These tests passed before and no longer run in the check %q: %s.", check.Name, names)
	back.feedback.Fingerprint = names
	if r.slice.Gate == nil || r.usersGate() || r.Mode == state.ModeCheck {
		return back, nil
	}
	bare, step := r.need(state.CheckRequest{Check: check, Tree: r.slice.Gate.Tree})
	if step != nil {
		return back, step
	}
	ranToEnd := bare.Outcome != state.Broken && !bare.CutShort
	goneBeforeMaker := census.Common(compared.vanished, census.Vanished(r.before(check).Digest, bare.Digest))
	if ranToEnd && len(goneBeforeMaker) > 0 {
		back.trigger, back.to = "the gate removed tests without retiring them", state.StageGate
	}
	return back, nil
}
