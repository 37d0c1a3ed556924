package report

import (
	"fmt"

	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
)

// Lessons lists what the repository's memory should keep of the run.
func Lessons(run *state.Run) []string {
	const titleLength, textLength = 60, 300
	var lessons []string
	for _, settled := range loop.Decisions(run) {
		if settled.Lasting {
			lessons = appendNew(lessons, settledLabel(settled)+": "+words.Truncate(settled.Text, textLength))
		}
	}
	for _, back := range run.Regressions {
		title := words.Truncate(run.SlicesByID[back.SliceID].Title, titleLength)
		lesson := fmt.Sprintf("“%s” went back to %s, as %s: %s", title, back.To, back.Trigger, words.Truncate(back.Fact, textLength))
		lessons = appendNew(lessons, lesson)
	}
	return lessons
}
