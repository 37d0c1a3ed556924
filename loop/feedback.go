package loop

import (
	"fmt"
	"strings"

	"loopgate/state"
)

// feedbackOf describes what a check showed.
func feedbackOf(result *state.Checked, format string, args ...any) *state.Feedback {
	feedback := &state.Feedback{
		Text: fmt.Sprintf(format, args...), Command: result.Run, Exit: result.Exit,
		Digest: result.Text, Fingerprint: result.Fingerprint,
	}
	const shown = 4
	for _, probe := range result.ProbeResults {
		showsFault := len(probe.Problems) > 0 && probe.Screenshot != ""
		if showsFault && len(feedback.Screenshots) < shown {
			feedback.Screenshots = append(feedback.Screenshots, probe.Screenshot)
		}
	}
	return feedback
}

// evidence lays feedback out as a decision's detail.
func evidence(feedback *state.Feedback) []string {
	var lines []string
	if feedback.Text != "" && feedback.Text != gateIsRed { // the decision has said so
		lines = append(lines, feedback.Text)
	}
	if feedback.Command != "" {
		lines = append(lines, fmt.Sprintf("$ %s  (exit %d)", feedback.Command, feedback.Exit))
	}
	for line := range strings.Lines(feedback.Digest) {
		lines = append(lines, strings.TrimRight(line, "\n"))
	}
	for _, objection := range feedback.Objections {
		lines = append(lines, objection.String())
	}
	for _, comment := range feedback.Comments {
		lines = append(lines, comment.String())
	}
	return lines
}
