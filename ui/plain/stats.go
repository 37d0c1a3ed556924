package plain

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"loopgate/loop/report"
	"loopgate/state"
	"loopgate/ui/text"
)

// Stats writes a repository's history.
func Stats(out io.Writer, stats report.Stats) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "runs\t%d\n", stats.Runs)
	if stats.Runs > 0 {
		fmt.Fprintf(table, "status\t%s\nreasons\t%s\nwent back to\t%s\n", tally(stats.ByStatus), tally(stats.Reasons), tally(stats.Regressions))
		fmt.Fprintf(table, "median run\t%s, %s, %s\n", state.Count(stats.MedianTurns, "turn"), state.Count(stats.MedianRounds, "round"), stats.MedianElapsed)
		fmt.Fprintf(table, "cost\t%s\n", cmp.Or(text.SpentInAll(stats.CostUSD, stats.UnpricedTokens), "unknown"))
	}
	for _, role := range state.AllRoles {
		if usage, spent := stats.ByRole[role]; spent {
			fmt.Fprintf(table, "  %s\t%s; tokens: %d in, %d cache read, %d cache write, %d out\n", role,
				cmp.Or(text.Spent(usage.CostUSD, 0), "no price"), usage.Input, usage.CacheRead, usage.CacheWrite, usage.Output)
		}
	}
	return table.Flush()
}

// tally lists counts, the highest first.
func tally[Name ~string](counts map[Name]int) string {
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b Name) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}
