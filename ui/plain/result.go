package plain

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/text"
)

func resultLines(result *state.Result) []string {
	lines := []string{view.Headline(result)}
	if result.Answer != "" {
		lines = slices.Concat(lines, []string{""}, indented(stageIndent, words.Lines(result.Answer)), []string{""})
	}
	for _, reason := range result.Reasons {
		lines = append(lines, fmt.Sprintf("  - %s (%s)", reason.Text, reason.Code))
	}
	if len(result.Withheld) > 0 {
		lines = append(lines, stageIndent+view.DescribeWithheld(result.Withheld))
	}
	field := func(name, value string) {
		if value != "" {
			lines = append(lines, fmt.Sprintf("  %-8s %s", name, value))
		}
	}
	field("run", result.Run+": "+strings.Join(view.Figures(result, view.Cost(result)), ", "))
	field("branch", result.Branch)
	field("frozen", result.Frozen)
	field("package", result.Package)
	if result.Status != state.StatusFail { // a failure's hint goes to standard error
		field("next", result.Hint)
	}
	return lines
}

// Result writes where a run stands, with the decision that waits.
func Result(out io.Writer, result *state.Result) {
	writeLines(out, resultLines(result))
	if result.Decision != nil {
		fmt.Fprintln(out)
		writeLines(out, linesOf(view.DescribeDecision(result.Decision)))
	}
}

// List writes a table of runs.
func List(out io.Writer, results []state.Result) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RUN\tSTATUS\tTURNS\tGOAL")
	for _, result := range results {
		about := result.Heading()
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
	writeLines(out, linesOf(view.DescribeCheck(checked)))
}
