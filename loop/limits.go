package loop

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"loopgate/state"
	"loopgate/state/words"
)

// withinLimits asks the person when a turn in the stage would pass a limit.
func (r rules) withinLimits(stage state.Stage) Step {
	var name state.LimitName
	var text string
	switch {
	case r.Usage.Cost() >= r.Limits.CostUSD:
		name, text = state.LimitCost, fmt.Sprintf("The run has cost $%.2f, and its limit is $%.2f.", r.Usage.Cost(), r.Limits.CostUSD)
	case r.Unpriced >= r.Limits.Tokens:
		name, text = state.LimitTokens, fmt.Sprintf("The run has used %d tokens of unknown cost, and its limit is %d.", r.Unpriced, r.Limits.Tokens)
	case r.Elapsed >= r.Limits.Time.Std():
		name, text = state.LimitTime, fmt.Sprintf("The run has reached its time limit of %s.", r.Limits.Time)
	case stage == state.StageImplement && r.BudgetRounds(r.slice) >= r.Limits.Rounds:
		name, text = state.LimitRounds, fmt.Sprintf("The slice has used its limit of %s.", words.Plural(r.Limits.Rounds, "round"))
	default:
		return nil
	}
	raised, _ := r.raise(name, "")
	to := limitText(raised, name)
	_, step := r.decide(question{
		// The value is in the topic, so that a raised limit is asked about afresh.
		kind: state.AskLimit, topic: fmt.Sprintf("%s %s", name, limitText(r.Limits, name)), text: text, recommended: state.Stop,
		choices: []state.Choice{
			{Option: state.Raise, Effect: "raise it to " + to + " and go on", Prompt: "New limit (empty for " + to + ")"},
			stopChoice,
		},
		ifStopped: []state.Reason{{Code: state.CodeLimit, Text: text}},
	})
	return step
}

func limitText(limits state.Limits, name state.LimitName) string {
	switch name {
	case state.LimitCost:
		return "$" + strconv.FormatFloat(limits.CostUSD, 'f', -1, 64)
	case state.LimitTime:
		return limits.Time.String()
	case state.LimitTokens:
		return strconv.Itoa(limits.Tokens)
	}
	return strconv.Itoa(limits.Rounds)
}

// raise returns the limits with one set to value, or with no value granted its configured amount again.
func (r rules) raise(name state.LimitName, value string) (state.Limits, error) {
	limits, grant := r.Limits, r.Config.Limits
	value = strings.TrimPrefix(strings.TrimSpace(value), "$")
	var err error
	var higher bool
	switch name {
	case state.LimitCost:
		used := max(limits.CostUSD, r.Usage.Cost())
		limits.CostUSD = math.Ceil((used+grant.CostUSD)*100-1e-6) / 100
		if value != "" {
			limits.CostUSD, err = strconv.ParseFloat(value, 64)
		}
		higher = limits.CostUSD > used && !math.IsInf(limits.CostUSD, 0)
	case state.LimitTime:
		used := max(limits.Time, state.Duration(r.Elapsed.Truncate(time.Second)+time.Second))
		limits.Time = used + grant.Time
		if value != "" {
			err = limits.Time.UnmarshalText([]byte(value))
		}
		higher = limits.Time > used
	case state.LimitTokens:
		used := max(limits.Tokens, r.Unpriced)
		limits.Tokens = used + grant.Tokens
		if value != "" {
			limits.Tokens, err = strconv.Atoi(value)
		}
		higher = limits.Tokens > used
	case state.LimitRounds:
		limits.Rounds += grant.Rounds
		if value != "" {
			limits.Rounds, err = strconv.Atoi(value)
		}
		higher = limits.Rounds > r.Limits.Rounds
	default:
		return limits, state.Hinted("the limits are rounds, cost_usd, tokens and time", "there is no limit %q", name)
	}
	if err != nil || !higher {
		suggested, _ := r.raise(name, "")
		return limits, state.Hinted("give more than is used and allowed now, such as "+limitText(suggested, name),
			"%q does not raise the limit %s", value, name)
	}
	return limits, nil
}
