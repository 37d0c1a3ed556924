package plain

import (
	"fmt"
	"io"
	"strings"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/ui/text"
)

// The indents of a log's outline.
const (
	stageIndent  = "  "
	optionIndent = "    "
	detailIndent = "      "
)

// linesOf lays messages out as lines.
func linesOf(messages []view.Message) []string {
	var lines []string
	for _, message := range messages {
		switch subject := message.Subject.(type) {
		case *state.Entered:
			lines = append(lines, "", stageHeading(subject.Stage, message))
		case *state.Skipped:
			lines = append(lines, "", stageHeading(subject.Stage, message))
		case *state.Result:
			lines = append(lines, "")
			lines = append(lines, resultLines(subject)...)
		case *state.Asked:
			lines = append(lines, messageLines(message)...)
			lines = append(lines, optionLines(subject)...)
		default:
			lines = append(lines, messageLines(message)...)
		}
	}
	return lines
}

func stageHeading(stage state.Stage, message view.Message) string {
	return fmt.Sprintf("[%d/%d] %s", stage.Number(), len(state.Stages), message)
}

func messageLines(message view.Message) []string {
	first := message.String()
	if !message.AboutRun {
		first = stageIndent + first
	}
	return append([]string{first}, indented(detailIndent, message.Details)...)
}

func indented(indent string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = indent + line
	}
	return out
}

func optionLines(asked *state.Asked) []string {
	var lines []string
	for _, choice := range asked.Choices {
		option, effect := choice.Option, choice.Effect
		if choice.NeedsText {
			option += " --text"
		}
		if choice.Option == asked.Recommended {
			effect += " (recommended)"
		}
		lines = append(lines, fmt.Sprintf("%s%-17s %s", optionIndent, option, effect))
	}
	return lines
}

// writeLines keeps each line's indentation, and lets no outside text start a line of its own.
func writeLines(out io.Writer, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(out, strings.ReplaceAll(text.Clean(line), "\n", " "))
	}
}
