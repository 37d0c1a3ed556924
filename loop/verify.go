package loop

import (
	"fmt"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
)

func (r rules) verify() Step {
	if r.slice.Committed != nil {
		return r.afterCommit()
	}
	if gate := r.slice.Gate; gate != nil && gate.Hidden.HiddenTurn != 0 && !gate.Joined {
		return ApplyOverlay{Why: state.MoveJoin, Overlay: gate.Hidden}
	}
	gates, step := r.judgeGates(r.slice, r.lane.Tree)
	if step != nil {
		return step
	}
	if gates.problem != nil && r.Mode != state.ModeCheck {
		return r.sendBack(regression{trigger: "the gate is not green", to: state.StageImplement, feedback: gates.problem, code: state.CodeGateRed})
	}
	checks, step := r.runChecks(gates)
	if step != nil {
		return step
	}
	if step := r.revertTests(); step != nil {
		return step
	}
	if r.slice.Audit == nil || r.slice.Audit.Tree != r.lane.Tree {
		return r.audit(gates, checks)
	}
	if step := r.coverageFloors(); step != nil {
		return step
	}
	if request, due := r.gateAsLocked(); due {
		if _, step := r.needGate(request, r.slice.Gate.Probes); step != nil {
			return step
		}
	}
	message, step := r.hookedMessage()
	if step != nil {
		return step
	}
	if step := r.review(r.mutate(gates)); step != nil {
		return step
	}
	return r.verdict(r.reasonsForReview(gates, checks), message)
}

// HasTests reports whether any of the checks runs tests.
func HasTests(checks []state.Check) bool {
	return slices.ContainsFunc(checks, func(check state.Check) bool { return check.Kind == state.KindTest })
}

// runChecks runs the project's checks, cheapest first, as far as the first that is not green.
func (r rules) runChecks(gates gateResult) ([]comparedCheck, Step) {
	mayHaveChecks := len(r.Config.Checks) == 0 && (r.slice.Kind == state.SliceSetup || !HasTests(r.Project.Checks))
	mayHaveApp := r.slice.Runtime && r.Project.App.Start == ""
	mayHaveMore := mayHaveChecks || mayHaveApp || r.mayHaveSkills()
	if mayHaveMore && r.Mode != state.ModeCheck && r.visit.Detected != r.lane.Tree {
		return nil, Detect{}
	}
	verified := &state.Verified{Tree: r.lane.Tree, Cases: gates.cases}
	var checks []comparedCheck
	var back *regression
	for _, check := range r.dueChecks() {
		compared, step := r.compareCheck(check)
		if step != nil {
			return nil, step
		}
		// With no tester to declare it, a removed test is for a person to judge.
		onlyRemoved := len(compared.fresh) == 0 && compared.result.Outcome != state.Empty
		if r.Mode == state.ModeCheck && onlyRemoved {
			compared.Green = true
		}
		checks, verified.Checks = append(checks, compared), append(verified.Checks, compared.CheckResult)
		if !compared.Green {
			blamed, step := r.blame(check, compared)
			if step != nil {
				return nil, step
			}
			back = &blamed
			break
		}
	}
	if last := r.slice.Verified; last == nil || last.Tree != r.lane.Tree || !slices.EqualFunc(last.Checks, verified.Checks, sameResult) {
		return nil, record(verified)
	}
	if back != nil {
		return nil, r.sendBack(*back)
	}
	return checks, nil
}

func sameResult(a, b state.CheckResult) bool { return a.Name == b.Name && a.Green == b.Green }

// sendBack regresses, unless the maker has been sent this very failure before.
func (r rules) sendBack(back regression) Step {
	repeated := back.to == state.StageImplement && slices.ContainsFunc(r.lane.Visits, func(visit *state.Visit) bool {
		sentBack := visit.Stage == state.StageImplement && visit.Cause == state.CauseRegression
		return sentBack && visit.Feedback != nil && visit.Feedback.Fingerprint == back.feedback.Fingerprint
	})
	if !repeated {
		return r.regress(back)
	}
	return r.stuckMaker(stuck{
		text: "The maker was sent this failure before, and it is back unchanged.", feedback: back.feedback,
		code: back.code, splittable: true, again: r.goBack(back.to, back),
	})
}

// audit returns the audit, or first the steps whose results it needs.
func (r rules) audit(gates gateResult, checks []comparedCheck) Step {
	old, step := r.runOldTests(checks)
	if step != nil {
		return step
	}
	// In a run, a tester must declare what it rewrites, whether or not the old test still passes.
	audit := Audit{Scope: r.slice.Files, Regenerated: r.regenerated(), OldTests: old.results, OldTestsRan: old.whole && r.Mode == state.ModeCheck}
	if gate := r.slice.Gate; gate != nil {
		audit.Retired, audit.Cases = gate.Retires, r.casesNeverRed()
		audit.NewCode = gate.Proof == state.ProofMissing || gate.Proof == state.ProofRed
	}
	results := slices.Clone(gates.results)
	for _, check := range checks {
		results = append(results, check.result)
	}
	for _, result := range results {
		if result.Profile != "" && !slices.Contains(audit.Profiles, result.Profile) {
			audit.Profiles = append(audit.Profiles, result.Profile)
		}
	}
	for _, visit := range r.lane.Visits {
		if visit.Moved(state.MoveInstall) != nil {
			audit.Allowed = append(audit.Allowed, visit.Reply().Implement.Dependencies...)
		}
		audit.Notes = append(audit.Notes, putBackNotes(visit)...)
	}
	return audit
}

func putBackNotes(visit *state.Visit) []state.Finding {
	var notes []state.Finding
	for _, turn := range visit.Turns {
		for _, file := range turn.Ended.PutBack {
			notes = append(notes, state.Finding{
				Rule: "put-back", Severity: state.SeverityNote, File: file,
				Text: fmt.Sprintf("the %s edited this locked file in turn %d, and the edit was put back", turn.Role, turn.N),
			})
		}
	}
	return notes
}

func (r rules) coverageFloors() Step {
	covered, floors := r.slice.Audit.Coverage, r.Config.Coverage
	if covered == nil {
		return nil
	}
	what, have, want := "lines", covered.Lines.Percent(), floors.Lines
	if have >= want {
		what, have, want = "branches", covered.Branches.Percent(), floors.Branches
	}
	if have >= want {
		return nil
	}
	feedback := &state.Feedback{Text: fmt.Sprintf("The tests run %.0f%% of the changed %s, and the floor is %g%%.", have, what, want)}
	const shown = 40
	for _, place := range covered.Uncovered[:min(shown, len(covered.Uncovered))] {
		feedback.Comments = append(feedback.Comments, state.Comment{File: place.File, Line: place.Line, Text: "not covered"})
	}
	return r.regress(regression{trigger: "coverage is under its floor", to: state.StageGate, feedback: feedback, code: state.CodeCoverage})
}

// needsMutant reports whether the gate's proof is complete only once it has caught a mutant.
func needsMutant(gate *state.Gate) bool {
	return gate.Proof == state.ProofMissing || gate.Proof == state.ProofGreen
}

// mutate returns the measuring of the gate's strength while that is due.
func (r rules) mutate(gates gateResult) *Mutate {
	gate, measured := r.slice.Gate, r.slice.Strength
	upToDate := measured != nil && measured.Tree == r.lane.Tree
	if len(gates.results) == 0 {
		return nil
	}
	if upToDate {
		return r.mutateWithAllTests()
	}
	inDoubt := r.casesAwaitingMutant()
	needed := needsMutant(gate) || len(inDoubt) > 0
	worthMeasuring := r.Limits.Strength > 0 && r.GateCheck == nil && gate.Proof != state.ProofAbsent
	if !needed && !worthMeasuring {
		return nil
	}
	return &Mutate{Green: gates.results, UntilCaught: needsMutant(gate), InDoubt: inDoubt, Refactor: gate.Proof == state.ProofGreen}
}

// mutateWithAllTests gives the whole check its turn when the proof needs a catch, and the changed tests alone made none.
func (r rules) mutateWithAllTests() *Mutate {
	measured, whole := r.slice.Strength, r.wholeOfGate()
	lacksCatch := needsMutant(r.slice.Gate) && measured.Planned > 0 && measured.Caught == 0
	if !lacksCatch || len(measured.Only) == 0 || whole == nil {
		return nil
	}
	return &Mutate{Green: []*state.Checked{whole}, UntilCaught: true}
}

func (r rules) verdict(reasons []state.Reason, message string) Step {
	if r.Mode == state.ModeCheck {
		return record(&state.Committed{Slice: r.lane.Place, Commit: r.Head, Tree: r.lane.Tree, Open: reasons})
	}
	answer, step := r.approval(r.verdictQuestion(reasons))
	switch {
	case step != nil:
		return step
	case answer.Option == state.Reject:
		return r.regress(regression{
			trigger: "the person rejected the change", to: state.StageImplement,
			feedback: &state.Feedback{Text: answer.Text}, code: state.CodeRejected,
		})
	}
	commit := Commit{Message: message}
	for _, reason := range reasons {
		ruling, ruled := r.Rulings[reason.ID()]
		approvedWithVerdict := !ruled && !answer.Assumed && r.wasShown(reason)
		if ruling.Overruled || approvedWithVerdict {
			commit.Accepted = append(commit.Accepted, reason)
		} else {
			commit.Open = append(commit.Open, reason)
		}
	}
	return commit
}

// wasShown reports whether the verdict listed the reason. Nobody has accepted one that came up after the question.
func (r rules) wasShown(reason state.Reason) bool {
	return slices.ContainsFunc(r.visit.Decided(string(state.AskVerdict)).Review, func(shown state.Reason) bool { return shown.ID() == reason.ID() })
}

func (r rules) verdictQuestion(reasons []state.Reason) question {
	q := question{
		kind: state.AskVerdict, text: r.soFar() + " and the checker approves. Commit this slice?", review: reasons,
		detail: state.Prose(RetiredTests(r.slice)...),
		choices: []state.Choice{
			choice(state.Approve, "commit it to the run's branch"),
			choiceWithText(state.Reject, "send it back with your reason", "What is wrong"),
			stopChoice,
		},
	}
	if len(reasons) > 0 {
		q.text = fmt.Sprintf("%s, with %s for you to judge. Commit this slice?", r.soFar(), words.Plural(len(reasons), "point"))
		q.choices[0].Effect = "accept what is listed, and commit"
	}
	return q
}
