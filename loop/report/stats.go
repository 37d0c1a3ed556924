package report

import (
	"slices"

	"loopgate/state"
)

// Stats sums up a repository's runs.
type Stats struct {
	Runs     int                  `json:"runs"`
	ByStatus map[state.Status]int `json:"by_status"`
	// Reasons counts the runs that each code kept from PASS.
	Reasons     map[state.Code]int         `json:"reasons"`
	Regressions map[state.Stage]int        `json:"regressions"`
	ByRole      map[state.Role]state.Usage `json:"by_role"`
	// CostUSD is null when no agent gave a price. UnpricedTokens are those that it does not cover.
	CostUSD        *float64 `json:"cost_usd"`
	UnpricedTokens int      `json:"unpriced_tokens"`
	// The medians are over the runs that have a verdict.
	MedianTurns   int            `json:"median_turns"`
	MedianRounds  int            `json:"median_rounds"`
	MedianElapsed state.Duration `json:"median_elapsed"`
}

// Sum returns the statistics of the results.
func Sum(results []state.Result) Stats {
	stats := Stats{
		Runs: len(results), ByStatus: map[state.Status]int{}, Reasons: map[state.Code]int{},
		Regressions: map[state.Stage]int{}, ByRole: map[state.Role]state.Usage{},
	}
	var spent state.Usage
	var turns, rounds []int
	var elapsed []state.Duration
	for _, result := range results {
		stats.ByStatus[result.Status]++
		stats.UnpricedTokens += result.UnpricedTokens
		spent = spent.Plus(state.Usage{CostUSD: result.CostUSD})
		for role, usage := range result.ByRole {
			stats.ByRole[role] = stats.ByRole[role].Plus(usage)
		}
		for stage, count := range result.Regressions {
			stats.Regressions[stage] += count
		}
		if !result.Status.Verdict() {
			continue
		}
		turns, rounds, elapsed = append(turns, result.Turns), append(rounds, result.Rounds), append(elapsed, result.Elapsed)
		for i, reason := range result.Reasons {
			if !slices.ContainsFunc(result.Reasons[:i], func(earlier state.Reason) bool { return earlier.Code == reason.Code }) {
				stats.Reasons[reason.Code]++
			}
		}
	}
	stats.CostUSD, stats.MedianTurns, stats.MedianRounds, stats.MedianElapsed = spent.CostUSD, median(turns), median(rounds), median(elapsed)
	return stats
}

func median[N ~int | ~int64](values []N) N {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}
