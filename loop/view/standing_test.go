package view_test

import (
	"fmt"
	"strings"
	"testing"

	"loopgate/loop/view"
	"loopgate/state"
)

func TestAGateIsRedOnceItsHiddenCasesFail(t *testing.T) {
	j := newJournal()
	slice := j.run.Slices[0]
	gate := state.Gate{GateReply: state.GateReply{Command: "visible", HiddenCommand: "hidden"}, Tree: "gate"}
	ran := func(command, tree string, outcome state.Outcome) *state.Checked {
		request := state.CheckRequest{Check: state.Check{Run: command}, Tree: tree}
		return &state.Checked{CheckRequest: request, Digest: state.Digest{Outcome: outcome}}
	}
	for _, step := range []struct {
		events        []state.Event
		want, problem string
	}{
		{[]state.Event{&state.Drafted{Gate: gate}}, "", ""},
		{[]state.Event{&state.Proved{Proof: state.ProofRed}, &state.Locked{}}, "RED", ""},
		{[]state.Event{&state.Moved{Tree: "work"}, &state.Round{Gate: 1, Tree: "work", Green: true}}, "GREEN", ""},
		{[]state.Event{&state.Moved{Why: state.MoveJoin, Tree: "joined"}, ran("visible", "joined", state.Passed)}, "GREEN", ""},
		{[]state.Event{ran("hidden", "joined", state.Failed)}, "RED", "hidden cases"},
	} {
		j.add(1, step.events...)
		result := view.LatestGateResult(j.run, slice)
		if got := result.Standing().Word; got != step.want || !strings.Contains(fmt.Sprint(result.Problem), step.problem) {
			t.Errorf("after %s: got %q and %v, want %q and %q", state.TypeOf(j.last.Event), got, result.Problem, step.want, step.problem)
		}
	}
}

func TestAReviewStandsAsTheMethodReadsIt(t *testing.T) {
	minor, grave := state.Objection{Priority: "P2", Text: "minor"}, state.Objection{Priority: "P1", Text: "grave"}
	for _, c := range []struct {
		approved bool
		finding  state.Objection
		ruling   state.Ruling
		want     string
	}{
		{true, minor, state.Ruling{}, "approved"},
		{false, minor, state.Ruling{}, "rejected"},
		{true, grave, state.Ruling{}, "rejected"},
		{true, minor, state.Ruling{ID: minor.ID()}, "rejected"},
		{false, grave, state.Ruling{ID: grave.ID(), Overruled: true}, "overruled"},
	} {
		j := newJournal()
		j.add(1, &c.ruling)
		review := &state.VerifyReply{Approved: c.approved, Findings: []state.Objection{c.finding}}
		if got := view.ReviewStanding(j.run, review).Word; got != c.want {
			t.Errorf("%+v stands %s", c, got)
		}
	}
}

func TestACriterionStandsAsItsWorstCase(t *testing.T) {
	for _, c := range []struct {
		cases    []view.Tone
		unproved bool
		want     string
	}{
		{nil, false, "no evidence"},
		{[]view.Tone{view.Doubt}, false, "no evidence"},
		{[]view.Tone{view.Good, view.Doubt}, false, "partly checked"},
		{[]view.Tone{view.Good, view.Doubt, view.Bad}, true, "not met"},
		{[]view.Tone{view.Good}, true, "no evidence: never seen to fail"},
		{[]view.Tone{view.Good, view.Neutral}, false, "met"},
	} {
		var cases []view.Standing
		for _, tone := range c.cases {
			cases = append(cases, view.Standing{Tone: tone})
		}
		if got := view.CriterionStanding(cases, c.unproved).String(); got != c.want {
			t.Errorf("%+v stands %q", c, got)
		}
	}
}

func TestGapsInTheTestsAreGatheredByLine(t *testing.T) {
	at := func(line int) state.Place { return state.Place{File: "a.go", Line: line} }
	j := newJournal()
	j.add(1,
		&state.Audited{Coverage: &state.Coverage{Uncovered: []state.Place{at(4), at(5), at(6), at(9)}}},
		&state.Strength{Unguarded: []state.Unguarded{{Place: at(2), Change: "negated"}, {Place: at(2), Change: "undone"}}},
	)
	var got []string
	for _, finding := range view.Findings(j.run, j.run.Slices[0]) {
		got = append(got, fmt.Sprint(finding.Line, " ", finding.Text))
	}
	if want := "2 negated; undone, and the gate stayed green|4 no test runs lines 4-6|9 no test runs this line"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
