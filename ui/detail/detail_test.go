package detail_test

import (
	"strings"
	"testing"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/ui/detail"
	"loopgate/ui/scroll"
)

func folded(events ...state.Event) *state.Run {
	run := &state.Run{}
	start := []state.Event{
		&state.Started{}, &state.Prepared{Tree: "t0"},
		&state.Planned{Slices: []state.SliceSpec{{ID: 1, SlicePlan: state.SlicePlan{Title: "One", Criteria: state.Lines{"adds", "subtracts"}}}}},
		&state.Entered{Stage: state.StageGate, Slice: 1},
	}
	for _, event := range append(start, events...) {
		run.Apply(state.Entry{Event: event})
	}
	return run
}

func shown(items []scroll.Item) string {
	var lines []string
	for _, item := range items {
		lines = append(lines, strings.TrimSpace(item.String()))
	}
	return strings.Join(lines, "|")
}

func TestACaseShowsItsProofBeforeAndAfter(t *testing.T) {
	named := state.Case{Criterion: 1, Name: "TestAdd"}
	red := []state.CaseResult{{Case: named, Outcome: state.Failed, Failure: &state.Failure{File: "a_test.go", Line: 7, Text: "a_test.go:7: got 1"}}}
	green := []state.CaseResult{{Case: named, Outcome: state.Passed}}
	var events []state.Event
	for _, step := range []struct {
		events      []state.Event
		light, want string
	}{
		{
			[]state.Event{&state.Drafted{Gate: state.Gate{GateReply: state.GateReply{Cases: []state.Case{named}}}}, &state.Proved{Proof: state.ProofRed, Red: red}},
			"✗ RED", "1. adds|✗ TestAdd  got 1  a_test.go:7|2. subtracts|! no case",
		},
		{[]state.Event{&state.Locked{}, &state.Round{Gate: 1, Green: true, Cases: green}}, "✓ GREEN", "✗ → ✓ TestAdd  was: got 1"},
		{[]state.Event{&state.Round{Gate: 1, Cases: red, RolledBack: true}}, "✓ GREEN", "✗ → ✓ TestAdd"},
		{[]state.Event{&state.Round{Gate: 1, Cases: red}}, "✗ RED", "✗ → ✗ TestAdd  got 1"},
	} {
		events = append(events, step.events...)
		run := folded(events...)
		got := shown(detail.Stage(run, run.Focus(), state.StageGate, nil))
		light := detail.Light(view.LatestGateResult(run, run.Focus().Slice).Standing()).String()
		if !strings.Contains(got, step.want) || light != step.light {
			t.Errorf("got %s and %q, want %s and %q", light, got, step.light, step.want)
		}
	}
}

func TestTheProofIsInTheMethodsWords(t *testing.T) {
	skillGate := state.Gate{Check: &state.Check{Kind: state.KindSkill, Agent: "some agent"}}
	for _, c := range []struct {
		gate  state.Gate
		proof state.Proof
		want  string
	}{
		{state.Gate{}, state.ProofRed, "Red before the change, twice alike."},
		{skillGate, state.ProofRed, "Red before the change."}, // an agent runs its cases, and only once
		{state.Gate{}, state.ProofNone, "Never seen red."},
	} {
		run := folded(&state.Drafted{Gate: c.gate}, &state.Proved{Proof: c.proof})
		if got := shown(detail.Stage(run, run.Focus(), state.StageGate, nil)); !strings.HasSuffix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestADecisionShowsItsEvidenceByKind(t *testing.T) {
	objection := state.Objection{Priority: "P1", Text: "two\nlines"}
	asked := &state.Asked{Kind: state.AskRegression, Text: "Go back?"}
	asked.SetEvidence([]state.EvidenceLine{
		{Text: "FAIL is only a word here"},
		{Kind: state.EvidenceCommand, Text: "make"},
		{Kind: state.EvidenceFailure, Text: "TestAdd"},
		{Kind: state.EvidenceMessage, Text: "got 1"},
		{Kind: state.EvidenceFinding, Text: objection.String(), Finding: objection.ID()},
	})
	decide := func(asked *state.Asked) []scroll.Item {
		run := folded(
			&state.TurnStarted{N: 1, Role: state.Checker, From: "t0"},
			&state.TurnEnded{N: 1, Tree: "t0", Reply: state.Reply{Verify: &state.VerifyReply{Findings: []state.Objection{objection}}}}, asked)
		return detail.Decision(run, run.Focus().Waiting, "a")
	}
	items := decide(asked)
	finding, _ := items[len(items)-1].Target.(detail.Finding)
	if got, want := shown(items), "Go back?|FAIL is only a word here|$ make|✗ TestAdd|got 1|◆ checker P1"; !strings.HasPrefix(got, want) || finding.ID != objection.ID() {
		t.Errorf("got %q and the finding %q, want %q", got, finding.ID, want)
	}
	asked.Evidence = nil // as the first release stored it
	if got, want := shown(decide(asked)), "Go back?|FAIL is only a word here|$ make|FAIL TestAdd|got 1|P1 two|lines"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
