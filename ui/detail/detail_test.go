package detail_test

import (
	"fmt"
	"strings"
	"testing"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/ui/detail"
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
		var lines []string
		for _, item := range detail.Stage(run, run.Focus(), state.StageGate, nil) {
			lines = append(lines, strings.TrimSpace(item.String()))
		}
		got, light := strings.Join(lines, "|"), detail.Light(view.LatestGateResult(run, run.Focus().Slice).Standing()).String()
		if !strings.Contains(got, step.want) || light != step.light {
			t.Errorf("got %s and %q, want %s and %q", light, got, step.light, step.want)
		}
	}
}

func TestGapsInTheTestsAreGatheredByLine(t *testing.T) {
	at := func(line int) state.Place { return state.Place{File: "a.go", Line: line} }
	run := folded(
		&state.Audited{Coverage: &state.Coverage{Uncovered: []state.Place{at(4), at(5), at(6), at(9)}}},
		&state.Strength{Unguarded: []state.Unguarded{{Place: at(2), Change: "negated"}, {Place: at(2), Change: "undone"}}},
	)
	var got []string
	for _, finding := range detail.Findings(run, run.Focus().Slice) {
		got = append(got, fmt.Sprint(finding.Line, " ", finding.Text))
	}
	if want := "2 negated; undone, and the gate stayed green|4 no test runs lines 4-6|9 no test runs this line"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
