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
	fmt.Fprintln(table, "\tRUNS\tFIRST CLAIM HELD\tROUNDS/SLICE\tNEEDS REVIEW\tFILES\tREGRESSIONS\tSTUCK\tCOST")
	statsRow(table, "all", &stats.Group)
	for _, agent := range slices.Sorted(maps.Keys(stats.ByAgent)) {
		statsRow(table, "agent "+agent, stats.ByAgent[agent])
	}
	for _, task := range slices.Sorted(maps.Keys(stats.ByTask)) {
		statsRow(table, "task "+task, stats.ByTask[task])
	}
	fmt.Fprintf(table, "\nstatus\t%s\nstuck at\t%s\nstuck on\t%s\n", countList(stats.ByStatus), countList(stats.StuckAt), countList(stats.StuckOn))
	for _, role := range state.AllRoles {
		if usage, spent := stats.ByRole[role]; spent {
			fmt.Fprintf(table, "%s\t%s; tokens: %d in, %d cache read, %d cache write, %d out\n", role,
				cmp.Or(text.Spent(usage.CostUSD, 0), "no price"), usage.Input, usage.CacheRead, usage.CacheWrite, usage.Output)
		}
	}
	return table.Flush()
}

func statsRow(table io.Writer, name string, group *report.Group) {
	stuck := 0
	for _, count := range group.StuckOn {
		stuck += count
	}
	cost := cmp.Or(text.SpentInAll(group.CostUSD, group.UnpricedTokens), "unknown")
	fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\t%s\t%d\t%d\t%s\n", text.Line(name), group.Runs,
		percent(group.FirstClaimHeld), mean(group.RoundsPerSlice), percent(group.NeedsReviewShare), mean(group.FilesToReview),
		group.RegressionsCaught, stuck, cost)
}

func percent(share *float64) string {
	if share == nil {
		return "-"
	}
	return fmt.Sprintf("%.0f%%", *share*100)
}

func mean(value *float64) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprintf("%.1f", *value)
}

// countList lists counts, the highest first.
func countList[Name ~string](counts map[Name]int) string {
	highestFirst := func(a, b Name) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(counts), highestFirst) {
		parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}
