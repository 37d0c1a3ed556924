package view_test

import (
	"testing"

	"loopgate/loop/view"
	"loopgate/state"
)

func TestAnEventIsWordedByItsOwnLane(t *testing.T) {
	j := newJournal()
	for _, step := range []struct {
		event state.Event
		want  string
	}{
		{&state.Entered{Stage: state.StageGate, Slice: 2}, "gate, slice 2 of 2: Two"},
		{&state.Drafted{Gate: state.Gate{Files: []string{"two_test.go"}}}, ""},
		{&state.Proved{Proof: state.ProofAbsent}, "No test could run before the change."},
		{&state.Locked{}, "gate locked: 0 cases, 1 file"},
		{&state.Entered{Stage: state.StageImplement, Slice: 2}, "implement, slice 2 of 2: Two"},
		{&state.Retried{Feedback: &state.Feedback{Text: "not for the tester"}}, ""},
	} {
		j.add(2, step.event)
		if got := j.said(view.Plain); got != step.want || j.run.Focus().ID() != 1 {
			t.Errorf("%s: got %q, want %q, with lane %d in focus", state.TypeOf(step.event), got, step.want, j.run.Focus().ID())
		}
	}
}

func TestEachOutputGetsItsMessages(t *testing.T) {
	failed := func(overlay state.Overlay) *state.Checked {
		request := state.CheckRequest{Check: state.Check{Name: "test", Run: "make"}, Overlay: overlay}
		return &state.Checked{CheckRequest: request, Digest: state.Digest{Outcome: state.Failed, Text: "FAIL a\n  got 1\n"}}
	}
	const switched, check = "the maker is now other", "test: failed (make, 0s)"
	for _, c := range []struct {
		event                 state.Event
		plain, screen, report string
	}{
		{&state.Switched{Role: state.Maker, Agent: "other"}, switched, switched, switched},
		{&state.Limited{}, "", "a limit was raised", ""},
		{&state.Pause{On: true}, "", "", ""},
		{&state.Moved{Why: state.MoveEdit, Files: []string{"a", "b"}}, "edit: a, b", "your edit is in: a, b", ""},
		{failed(state.Overlay{}), check + "|FAIL a|  got 1", check + "|FAIL a|  got 1", ""},
		{failed(state.Overlay{HiddenTurn: 2}), check, check, ""},
	} {
		j := newJournal()
		j.add(1, c.event)
		got := [...]string{j.said(view.Plain), j.said(view.Screen), j.said(view.Report)}
		if want := [...]string{c.plain, c.screen, c.report}; got != want {
			t.Errorf("%s: got %q, want %q", state.TypeOf(c.event), got, want)
		}
	}
}
