package plain

import (
	"fmt"
	"strings"
	"time"

	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
)

func line(format string, args ...any) []string { return []string{fmt.Sprintf(format, args...)} }

func indented(prefix, block string) []string {
	var lines []string
	for line := range strings.Lines(block) {
		lines = append(lines, prefix+strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// describe gives an event's lines. The run has folded it already.
func describe(run *state.Run, event state.Event) []string {
	switch e := event.(type) {
	case *state.Opened:
		lines := line("loopgate run %s: %s", run.ID, words.Truncate(run.Goal(), 200))
		if run.Demo {
			lines = append(lines, "This is the demo. Its agent is scripted; git, the checks and the verdict are real.")
		}
		if e.Unconfined != "" {
			lines = append(lines, state.UnconfinedNotice(e.Unconfined))
		}
		return lines
	case *state.Prepared:
		return describeStart(e)
	case *state.Entered:
		return []string{"", heading(run, e)}
	case *state.Skipped:
		return []string{"", fmt.Sprintf("[%d/5] %s: skipped, %s", e.Stage.Number(), e.Stage, e.Why)}
	case *state.Retried:
		if e.Feedback != nil && run.Focus().Stage() == state.StageGate {
			return line("  back to the tester: %s", e.Feedback.Text)
		}
	case *state.TurnStarted:
		return line("  %s (%s), turn %d", e.Role, e.Agent, e.N)
	case *state.TurnEnded:
		return describeTurn(run, e)
	case *state.Asked:
		return Decision(e)
	case *state.Answer:
		if e.Assumed {
			return line("  -> %s (unattended)", e.Option)
		}
		return line("  -> %s", strings.TrimSpace(e.Option+" "+e.Text))
	case *state.Result:
		return append([]string{""}, resultLines(e)...)
	}
	return describeEvidence(run, event)
}

func describeEvidence(run *state.Run, event state.Event) []string {
	switch e := event.(type) {
	case *state.Checked:
		return describeCheck(e)
	case *state.Proved:
		return line("  %s", loop.DescribeProof(run.Focus().Visit().Draft))
	case *state.Locked:
		return line("  gate locked: %s, %s", words.Plural(len(run.Focus().Slice.Gate.Red), "case"), words.Plural(len(run.Focus().Slice.Gate.Files), "file"))
	case *state.Round:
		if loop.RoundExcused(run, e) {
			return line("  round %d: no new failure", e.N)
		}
		if e.Green {
			return line("  round %d: GREEN", e.N)
		}
		return line("  round %d: RED, %d failing. %s", e.N, e.Failing, e.Problem.Text)
	case *state.Moved:
		return describeMove(e)
	case *state.Frozen:
		if len(e.Edited) > 0 {
			return line("  %s", loop.DescribeSetAside(e))
		}
	case *state.Regressed:
		return line("  back from %s to %s; the work is frozen as %s", e.From, e.To, e.Frozen)
	case *state.Audited:
		var lines []string
		for _, finding := range e.Findings {
			lines = append(lines, fmt.Sprintf("  audit %s, %s", finding.Severity, finding))
		}
		return lines
	case *state.Strength:
		return line("  gate strength: %d of %s caught, %s", e.Caught, words.Plural(e.Tried, "mutant"), words.Plural(len(e.Unguarded), "unguarded line"))
	case *state.Committed:
		if run.Mode != state.ModeCheck {
			return line("  committed %.12s", e.Commit)
		}
	case *state.Tampered:
		return line("  %s", e.Reason().Text)
	case *state.Sleeping:
		return line("  waiting until %s", e.Until.Local().Format(time.DateTime))
	case *state.Switched:
		return line("  the %s is now %s", e.Role, e.Agent)
	}
	return nil
}

func describeStart(start *state.Prepared) []string {
	var lines []string
	if len(start.Carried) > 0 {
		lines = line("  carried in as a commit of their own: %s", words.List(start.Carried))
	}
	if len(start.Withheld) > 0 {
		lines = append(lines, withheldLine(start.Withheld))
	}
	if len(start.Project.Checks) == 0 {
		lines = append(lines, "  this project has no checks yet")
	}
	return lines
}

func heading(run *state.Run, entered *state.Entered) string {
	text := fmt.Sprintf("[%d/5] %s", entered.Stage.Number(), entered.Stage)
	if len(run.Slices) > 1 && entered.Stage.Number() >= state.StageGate.Number() {
		text += fmt.Sprintf(", slice %d of %d: %s", run.Focus().Place, len(run.Slices), run.Focus().Slice.Title)
	}
	return text
}

func describeTurn(run *state.Run, ended *state.TurnEnded) []string {
	var lines []string
	if len(ended.Changed) > 0 {
		lines = line("  changed %s", words.List(ended.Changed))
	}
	if len(ended.PutBack) > 0 {
		lines = append(lines, "  locked, so put back: "+words.List(ended.PutBack))
	}
	if ended.Lost {
		lines = append(lines, "  the turn was cut short and its workspace is gone, so its edits are lost")
	}
	if ended.Wiped {
		lines = append(lines, "  the agent wiped its workspace, which is rebuilt from the last snapshot")
	}
	for _, phrase := range state.DescribeLeftOut(ended.Omitted()) {
		lines = append(lines, "  left out, "+phrase)
	}
	if ended.Refused != nil {
		lines = append(lines, "  "+ended.Refused.Text)
	}
	if ended.Unreadable != "" && !ended.Void {
		lines = append(lines, fmt.Sprintf("  no reply from the %s: %s", run.Turns[ended.N-1].Role, ended.Unreadable))
	}
	if verdict := ended.Reply.Verify; verdict != nil {
		for _, objection := range verdict.Findings {
			lines = append(lines, "  checker: "+objection.String())
		}
	}
	return lines
}

func describeCheck(checked *state.Checked) []string {
	name := checked.Name
	if checked.Repeat > 0 {
		name += ", again"
	}
	lines := line("  %s: %s (%s, %s)", name, checked.Outcome, words.Truncate(checked.Run, 80), checked.Took)
	if checked.Outcome == state.Passed || checked.Outcome == state.Empty || checked.Repeat > 0 || checked.Overlay.HiddenTurn != 0 {
		return lines
	}
	return append(lines, indented("      ", checked.Text)...)
}

func describeMove(moved *state.Moved) []string {
	switch {
	case moved.Problem != nil:
		return line("  %s", moved.Problem.Text)
	case moved.Why == state.MoveRollback:
		return line("  that round is frozen and rolled back")
	case moved.Why == state.MoveJoin:
		return line("  the hidden cases join the work: %s", words.List(moved.Files))
	case len(moved.Files) > 0 && moved.Why != state.MoveCheckedChange:
		return line("  %s: %s", moved.Why, words.List(moved.Files))
	}
	return nil
}

// Decision lays out a decision with its evidence and options.
func Decision(asked *state.Asked) []string {
	lines := line("  ? %s: %s", asked.Kind, asked.Text)
	for _, detail := range asked.Detail {
		lines = append(lines, indented("      ", detail)...)
	}
	for _, reason := range asked.Review {
		lines = append(lines, "      - "+reason.Text)
	}
	for _, choice := range asked.Choices {
		option, mark := choice.Option, ""
		if choice.NeedsText {
			option += " --text"
		}
		if choice.Option == asked.Recommended {
			mark = " (recommended)"
		}
		lines = append(lines, fmt.Sprintf("    %-17s %s%s", option, choice.Effect, mark))
	}
	return lines
}
