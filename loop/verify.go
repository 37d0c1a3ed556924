package loop

import (
	"fmt"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
)

func (m rules) verify() Step {
	if m.slice.Committed != nil {
		return m.afterCommit()
	}
	if gate := m.slice.Gate; gate != nil && gate.Hidden.HiddenTurn != 0 && !gate.Joined {
		return ApplyOverlay{Why: state.MoveJoin, Overlay: gate.Hidden}
	}
	gates, step := m.judgeGates(m.slice, m.Tree)
	if step != nil {
		return step
	}
	if gates.problem != nil && m.Change == nil {
		return m.sendBack(regression{trigger: "the gate is not green", to: state.StageImplement, feedback: gates.problem, code: state.CodeGateRed})
	}
	checks, step := m.runChecks(gates)
	if step != nil {
		return step
	}
	if step := m.revertTests(); step != nil {
		return step
	}
	if m.slice.Audit == nil || m.slice.Audit.Tree != m.Tree {
		return m.audit(gates, checks)
	}
	if step := m.coverageFloors(); step != nil {
		return step
	}
	if trial, due := m.gateAsLocked(); due {
		if _, step := m.needGate(trial, m.slice.Gate.Probes); step != nil {
			return step
		}
	}
	message, step := m.hookedMessage()
	if step != nil {
		return step
	}
	if step := m.review(m.mutate(gates)); step != nil {
		return step
	}
	return m.verdict(m.reasons(gates, checks), message)
}

// HasTests reports whether any of the checks runs tests.
func HasTests(checks []state.Check) bool {
	return slices.ContainsFunc(checks, func(check state.Check) bool { return check.Kind == state.KindTest })
}

// runChecks runs the project's checks, cheapest first, as far as the first that is not green.
func (m rules) runChecks(gates gateResult) ([]comparedCheck, Step) {
	mayHaveChecks := len(m.Config.Checks) == 0 && (m.slice.Kind == state.SliceSetup || !HasTests(m.Project.Checks))
	mayHaveApp := m.slice.Runtime && m.Project.App.Start == ""
	if (mayHaveChecks || mayHaveApp || m.mayHaveSkills()) && m.Change == nil && m.visit.Detected != m.Tree {
		return nil, Detect{}
	}
	verified := &state.Verified{Tree: m.Tree, Cases: gates.cases}
	var checks []comparedCheck
	var back *regression
	for _, check := range m.dueChecks() {
		w, step := m.compareCheck(check)
		if step != nil {
			return nil, step
		}
		// With no tester to declare it, a removed test is for a person to judge.
		w.Green = w.Green || m.Change != nil && len(w.fresh) == 0 && w.result.Outcome != state.Empty
		checks, verified.Checks = append(checks, w), append(verified.Checks, w.CheckResult)
		if !w.Green {
			blamed, step := m.blame(check, w)
			if step != nil {
				return nil, step
			}
			back = &blamed
			break
		}
	}
	if last := m.slice.Verified; last == nil || last.Tree != m.Tree || !slices.EqualFunc(last.Checks, verified.Checks, sameStanding) {
		return nil, record(verified)
	}
	if back != nil {
		return nil, m.sendBack(*back)
	}
	return checks, nil
}

func sameStanding(a, b state.CheckResult) bool { return a.Name == b.Name && a.Green == b.Green }

// sendBack regresses, unless the maker has been sent this very failure before.
func (m rules) sendBack(back regression) Step {
	repeated := back.to == state.StageImplement && slices.ContainsFunc(m.Visits, func(visit *state.Visit) bool {
		return visit.SliceID == m.slice.ID && visit.Stage == state.StageImplement && visit.Cause == state.CauseRegression &&
			visit.Feedback != nil && visit.Feedback.Fingerprint == back.feedback.Fingerprint
	})
	if !repeated {
		return m.regress(back)
	}
	return m.hatch(stuck{
		text: "The maker was sent this failure before, and it is back unchanged.", feedback: back.feedback,
		code: back.code, splittable: true, again: m.goBack(back.to, back),
	})
}

// audit returns the audit, or first the steps whose results it needs.
func (m rules) audit(gates gateResult, checks []comparedCheck) Step {
	old, step := m.runOldTests(checks)
	if step != nil {
		return step
	}
	// In a run, a tester must declare what it rewrites, whether or not the old test still passes.
	audit := Audit{Scope: m.slice.Files, Regenerated: m.regenerated(), OldTests: old.results, OldTestsRan: old.whole && m.Change != nil}
	if gate := m.slice.Gate; gate != nil {
		audit.Retired, audit.Cases = gate.Retires, m.casesNeverRed()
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
	for _, visit := range m.Visits {
		if visit.SliceID != m.slice.ID {
			continue
		}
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

func (m rules) coverageFloors() Step {
	covered, floors := m.slice.Audit.Coverage, m.Config.Coverage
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
	return m.regress(regression{trigger: "coverage is under its floor", to: state.StageGate, feedback: feedback, code: state.CodeCoverage})
}

// needsMutant reports whether the gate's proof is complete only once it has caught a mutant.
func needsMutant(gate *state.Gate) bool {
	return gate.Proof == state.ProofMissing || gate.Proof == state.ProofGreen
}

// mutate returns the measuring of the gate's strength while that is due.
func (m rules) mutate(gates gateResult) *Mutate {
	gate, measured := m.slice.Gate, m.slice.Strength
	if len(gates.results) == 0 || measured != nil && measured.Tree == m.Tree {
		return nil
	}
	inDoubt := m.casesAwaitingMutant()
	needed := needsMutant(gate) || len(inDoubt) > 0
	if !needed && (m.Limits.Strength == 0 || m.GateCheck != nil || gate.Proof == state.ProofAbsent) {
		return nil
	}
	return &Mutate{Green: gates.results, UntilCaught: needsMutant(gate), InDoubt: inDoubt, Refactor: gate.Proof == state.ProofGreen}
}

func (m rules) verdict(reasons []state.Reason, message string) Step {
	if m.Change != nil {
		return record(&state.Committed{Slice: m.Place, Commit: m.Head, Tree: m.Tree, Open: reasons})
	}
	answer, step := m.approval(m.verdictQuestion(reasons))
	switch {
	case step != nil:
		return step
	case answer.Option == state.Reject:
		return m.regress(regression{
			trigger: "the person rejected the change", to: state.StageImplement,
			feedback: &state.Feedback{Text: answer.Text}, code: state.CodeRejected,
		})
	}
	commit := Commit{Message: message}
	for _, reason := range reasons {
		ruling, ruled := m.Rulings[reason.ID()]
		if ruling.Overruled || !ruled && !answer.Assumed && m.wasShown(reason) {
			commit.Accepted = append(commit.Accepted, reason)
		} else {
			commit.Open = append(commit.Open, reason)
		}
	}
	return commit
}

// wasShown reports whether the verdict listed the reason. One that came up after the question has nobody's key.
func (m rules) wasShown(reason state.Reason) bool {
	return slices.ContainsFunc(m.visit.Decided(string(state.AskVerdict)).Review, func(shown state.Reason) bool { return shown.ID() == reason.ID() })
}

func (m rules) verdictQuestion(reasons []state.Reason) question {
	q := question{
		kind: state.AskVerdict, text: m.soFar() + " and the checker approves. Commit this slice?", review: reasons,
		detail: RetiredTests(m.slice),
		choices: []state.Choice{
			choice(state.Approve, "commit it to the run's branch"),
			choiceWithText(state.Reject, "send it back with your reason", "What is wrong"),
			stopChoice,
		},
	}
	if len(reasons) > 0 {
		q.text = fmt.Sprintf("%s, with %s for you to judge. Commit this slice?", m.soFar(), words.Plural(len(reasons), "point"))
		q.choices[0].Effect = "accept what is listed, and commit"
	}
	return q
}
