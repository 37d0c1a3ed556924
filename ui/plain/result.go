package plain

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"loopgate/loop/report"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/text"
)

func resultLines(result *state.Result) []string {
	lines := line("%s  %s", result.Status, words.Truncate(result.Goal, 200))
	if result.Answer != "" {
		lines = append(append(append(lines, ""), indented("  ", result.Answer)...), "")
	}
	for _, reason := range result.Reasons {
		lines = append(lines, fmt.Sprintf("  - %s (%s)", reason.Text, reason.Code))
	}
	if len(result.Withheld) > 0 {
		lines = append(lines, withheldLine(result.Withheld))
	}
	for _, field := range [][2]string{
		{"run", result.Run + ": " + report.Figures(result)},
		{"branch", result.Branch}, {"frozen", result.Frozen}, {"package", result.Package},
	} {
		if field[1] != "" {
			lines = append(lines, fmt.Sprintf("  %-8s %s", field[0], field[1]))
		}
	}
	if result.Hint != "" && result.Status != state.StatusFail {
		lines = append(lines, fmt.Sprintf("  %-8s %s", "next", result.Hint))
	}
	return lines
}

func withheldLine(files []string) string {
	return "  not carried in, for holding a secret: " + strings.Join(files, ", ")
}

// Result writes where a run stands, with the decision that waits.
func Result(out io.Writer, result *state.Result) {
	lines := resultLines(result)
	if result.Decision != nil {
		lines = append(append(lines, ""), Decision(result.Decision)...)
	}
	for _, line := range lines {
		fmt.Fprintln(out, oneLine(line))
	}
}

// List writes a table of runs.
func List(out io.Writer, results []state.Result) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RUN\tSTATUS\tTURNS\tGOAL")
	for _, result := range results {
		about := result.Goal
		if about == "" && len(result.Reasons) > 0 {
			about = result.Reasons[0].Text
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", result.Run, result.Status, result.Turns, text.Line(words.Truncate(about, 70)))
	}
	return table.Flush()
}

// Problem writes an error as one line, and its hint as another.
func Problem(out io.Writer, problem, hint string) {
	if problem != "" {
		fmt.Fprintln(out, "loopgate:", text.Line(strings.TrimSpace(problem)))
	}
	if hint != "" {
		fmt.Fprintln(out, "hint:", text.Line(hint))
	}
}

// Findings writes the audit's findings, a line each.
func Findings(out io.Writer, findings []state.Finding) {
	for _, finding := range findings {
		fmt.Fprintf(out, "%-6s  %s\n", finding.Severity, text.Line(finding.String()))
	}
	if len(findings) == 0 {
		fmt.Fprintln(out, "no findings")
	}
}

// Check writes one check's result.
func Check(out io.Writer, checked *state.Checked) {
	for _, line := range describeCheck(checked) {
		fmt.Fprintln(out, oneLine(line))
	}
}
