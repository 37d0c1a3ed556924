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
func evidence(feedback *state.Feedback) []state.EvidenceLine {
	var lines []state.EvidenceLine
	if feedback.Text != "" && feedback.Text != gateIsRed { // the decision has said so
		lines = state.Prose(feedback.Text)
	}
	if feedback.Command != "" {
		lines = append(lines, state.EvidenceLine{Kind: state.EvidenceCommand, Text: fmt.Sprintf("%s  (exit %d)", feedback.Command, feedback.Exit)})
	}
	for line := range strings.Lines(feedback.Digest) {
		lines = append(lines, digestLine(strings.TrimRight(line, "\n")))
	}
	for _, objection := range feedback.Objections {
		lines = append(lines, state.EvidenceLine{Kind: state.EvidenceFinding, Text: objection.String(), Finding: objection.ID()})
	}
	for _, comment := range feedback.Comments {
		lines = append(lines, state.EvidenceLine{Text: comment.String()})
	}
	return lines
}

// digestLine gives a line of a digest its kind. A digest names each failed test on a line, and indents its message below.
func digestLine(line string) state.EvidenceLine {
	for _, kind := range []state.EvidenceKind{state.EvidenceFailure, state.EvidenceMessage} {
		if text, found := strings.CutPrefix(line, state.EvidencePrefixes[kind]); found {
			return state.EvidenceLine{Kind: kind, Text: text}
		}
	}
	return state.EvidenceLine{Text: line}
}
