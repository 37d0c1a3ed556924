package view

import (
	"fmt"

	"loopgate/state"
	"loopgate/state/words"
)

// Dollars gives a price. One below a cent is not rounded to nothing.
func Dollars(cost float64) string {
	if cost > 0 && cost < 0.01 {
		return fmt.Sprintf("$%.4f", cost)
	}
	return fmt.Sprintf("$%.2f", cost)
}

// Cost gives a run's price, or its tokens when no agent gave a price, or "". An unknown cost is never shown as zero.
func Cost(result *state.Result) string {
	switch {
	case result.CostUSD != nil:
		return Dollars(*result.CostUSD)
	case result.Tokens > 0:
		return words.Plural(result.Tokens, "token")
	}
	return ""
}

// Figures lists a run's size, the given cost unless it is "", and its time.
func Figures(result *state.Result, cost string) []string {
	parts := []string{words.Plural(result.ChangedFiles, "file") + " changed"}
	if result.Turns > 0 {
		parts = append(parts, words.Plural(result.Rounds, "round"), words.Plural(result.Turns, "turn"))
	}
	if cost != "" {
		parts = append(parts, cost)
	}
	return append(parts, result.Elapsed.String())
}
