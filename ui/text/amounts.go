package text

import (
	"fmt"
	"time"

	"loopgate/state"
	"loopgate/state/words"
)

// Clock gives a time to the second: "42s", "4m02s", "1h05m".
func Clock(d time.Duration) string {
	seconds := int(d.Seconds())
	switch {
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds/60%60)
	}
}

// Took is Clock with tenths for a short time.
func Took(d state.Duration) string {
	if d.Std() < 100*time.Millisecond {
		return fmt.Sprintf("%dms", d.Std().Milliseconds())
	}
	if d.Std() < 10*time.Second {
		return fmt.Sprintf("%.1fs", d.Std().Seconds())
	}
	return Clock(d.Std())
}

// Spent gives the cost, or the tokens when no agent gave a price, or "" when neither is known.
func Spent(costUSD *float64, tokens int) string {
	switch {
	case costUSD != nil:
		return fmt.Sprintf("$%.2f", *costUSD)
	case tokens >= 1_000_000:
		return fmt.Sprintf("%.1fM tokens", float64(tokens)/1e6)
	case tokens >= 1000:
		return fmt.Sprintf("%dk tokens", tokens/1000)
	case tokens > 0:
		return words.Plural(tokens, "token")
	}
	return ""
}

// SpentInAll gives a run's cost, and beside it the tokens that had no price.
func SpentInAll(costUSD *float64, unpriced int) string {
	if costUSD == nil || unpriced == 0 {
		return Spent(costUSD, unpriced)
	}
	return Spent(costUSD, 0) + " + " + Spent(nil, unpriced)
}
