package view_test

import (
	"strings"

	"loopgate/loop/view"
	"loopgate/state"
)

// journal folds events one at a time.
type journal struct {
	run  *state.Run
	last state.Entry
}

// newJournal starts a run of two slices, whose first has entered the gate stage.
func newJournal() *journal {
	j := &journal{run: &state.Run{}}
	plan := []state.SliceSpec{
		{ID: 1, SlicePlan: state.SlicePlan{Title: "One", Criteria: state.Lines{"adds"}}},
		{ID: 2, SlicePlan: state.SlicePlan{Title: "Two"}},
	}
	j.add(0, &state.Started{}, &state.Prepared{Tree: "start"}, &state.Planned{Slices: plan})
	j.add(1, &state.Entered{Stage: state.StageGate, Slice: 1})
	return j
}

func (j *journal) add(lane int, events ...state.Event) {
	for _, event := range events {
		j.last = state.Entry{Origin: state.Origin{Lane: lane, Step: j.run.LastStep + 1}, Event: event}
		j.run.Apply(j.last)
	}
}

// said is what an output says of the last event.
func (j *journal) said(output view.Outputs) string {
	var lines []string
	for _, message := range view.Describe(j.run, j.last, output) {
		lines = append(append(lines, message.String()), message.Details...)
	}
	return strings.Join(lines, "|")
}
