package report

import (
	"cmp"

	"loopgate/state"
)

// Stats sums up a repository's runs: all of them, and by the maker's agent and the kind of task.
type Stats struct {
	Group
	ByAgent map[string]*Group          `json:"by_agent"`
	ByTask  map[string]*Group          `json:"by_task"`
	ByRole  map[state.Role]state.Usage `json:"by_role"`
}

// Group is the figures of some runs. A rate is null when there is nothing to divide by.
type Group struct {
	Runs     int                  `json:"runs"`
	ByStatus map[state.Status]int `json:"by_status"`
	// FirstClaimHeld is the share of slices that were committed as their first round left them.
	FirstClaimHeld *float64 `json:"first_claim_held"`
	RoundsPerSlice *float64 `json:"rounds_per_slice"`
	// NeedsReviewShare and FilesToReview, which is a mean, are over the runs that have a verdict.
	NeedsReviewShare  *float64            `json:"needs_review_share"`
	FilesToReview     *float64            `json:"files_to_review"`
	RegressionsCaught int                 `json:"regressions_caught"`
	StuckAt           map[state.Stage]int `json:"stuck_at"`
	StuckOn           map[string]int      `json:"stuck_on"`
	// CostUSD is null when no agent gave a price. UnpricedTokens are those that it does not cover.
	CostUSD        *float64 `json:"cost_usd"`
	UnpricedTokens int      `json:"unpriced_tokens"`

	// These are the sums behind the rates.
	verdicts, slices, firstClaimsHeld, rounds, files int
}

func newGroup() *Group {
	return &Group{ByStatus: map[state.Status]int{}, StuckAt: map[state.Stage]int{}, StuckOn: map[string]int{}}
}

func (g *Group) add(result *state.Result) {
	measures := result.Measures
	g.Runs++
	g.ByStatus[result.Status]++
	g.RegressionsCaught += measures.RegressionsCaught
	g.UnpricedTokens += result.UnpricedTokens
	g.CostUSD = state.Usage{CostUSD: g.CostUSD}.Plus(state.Usage{CostUSD: result.CostUSD}).CostUSD
	for _, stuck := range measures.Stuck {
		g.StuckAt[cmp.Or(stuck.Stage, "baseline")]++
		g.StuckOn[stuck.Cause]++
	}
	if !result.Status.Verdict() {
		return
	}
	g.verdicts++
	g.slices += measures.Slices
	g.firstClaimsHeld += measures.FirstClaimsHeld
	g.rounds += result.Rounds
	g.files += result.ChangedFiles
	g.FirstClaimHeld = ratio(g.firstClaimsHeld, g.slices)
	g.RoundsPerSlice = ratio(g.rounds, g.slices)
	g.NeedsReviewShare = ratio(g.ByStatus[state.StatusNeedsReview], g.verdicts)
	g.FilesToReview = ratio(g.files, g.verdicts)
}

func ratio(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

// Sum returns the statistics of the results.
func Sum(results []state.Result) Stats {
	stats := Stats{Group: *newGroup(), ByAgent: map[string]*Group{}, ByTask: map[string]*Group{}, ByRole: map[state.Role]state.Usage{}}
	addTo := func(groups map[string]*Group, name string, result *state.Result) {
		name = cmp.Or(name, unknown)
		if groups[name] == nil {
			groups[name] = newGroup()
		}
		groups[name].add(result)
	}
	for i := range results {
		result := &results[i]
		stats.add(result)
		addTo(stats.ByAgent, result.Measures.Agent, result)
		addTo(stats.ByTask, result.Measures.Task, result)
		for role, usage := range result.ByRole {
			stats.ByRole[role] = stats.ByRole[role].Plus(usage)
		}
	}
	return stats
}
