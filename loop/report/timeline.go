package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
)

// timelineStage is one stay in a stage. The first, with no stage, is the baseline.
type timelineStage struct {
	Stage state.Stage
	// Slice is named when the run has several.
	Slice string
	// Back is set when the run came back to this stage.
	Back bool
	// At and Took are working time.
	At, Took string
	Events   []item

	began     time.Duration
	committed bool
}

// Name is the stage's.
func (s timelineStage) Name() string { return cmp.Or(string(s.Stage), "baseline") }

// Track says of each of the five stages whether it is this one.
func (s timelineStage) Track() []bool {
	track := make([]bool, len(state.Stages))
	for i, stage := range state.Stages {
		track[i] = stage == s.Stage
	}
	return track
}

// timelineOf replays the journal, since an event is worded by the run as it stood then.
func timelineOf(entries []state.Entry) []timelineStage {
	run := &state.Run{}
	stages := []timelineStage{{}}
	for _, entry := range entries {
		entry = run.WithOrigin(entry)
		run.Apply(entry)
		last := &stages[len(stages)-1]
		if _, enters := entry.Event.(*state.Entered); enters {
			stages = append(stages, last.next(run, run.Lane(entry.Lane)))
		} else {
			last.add(run, entry)
		}
	}
	end := run.Elapsed
	for i, stage := range slices.Backward(stages) {
		stages[i].At = minutesAndSeconds(stage.began)
		stages[i].Took = roundedTime(end - stage.began)
		end = stage.began
	}
	return stages
}

// next returns the stage that the lane has just entered, after this one.
func (s *timelineStage) next(run *state.Run, lane *state.Lane) timelineStage {
	next := timelineStage{Stage: lane.Stage(), began: run.Elapsed}
	next.Back = next.Stage.Number() < s.Stage.Number() && !s.committed // after a commit, an earlier stage is the next slice's
	if view.NamesItsSlice(run, lane) {
		next.Slice = lane.Slice.Title
	}
	return next
}

func (s *timelineStage) add(run *state.Run, entry state.Entry) {
	if _, commits := entry.Event.(*state.Committed); commits {
		s.committed = true
	}
	for _, message := range view.Describe(run, entry, view.Report) {
		s.Events = append(s.Events, timelineItem(message))
	}
}

// timelineItem makes a sentence of a message, unless that follows a label or starts with a check's name.
func timelineItem(message view.Message) item {
	const length = 400
	text := message.String()
	_, namesCheck := message.Subject.(*state.Checked)
	if message.Label == "" && !namesCheck {
		text = words.Capitalize(text)
		if !strings.HasSuffix(text, ".") {
			text += "."
		}
	}
	return item{Label: message.Label, Text: words.Truncate(text, length), Tone: message.Tone}
}
