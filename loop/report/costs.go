package report

import (
	"fmt"
	"slices"
	"time"

	"loopgate/loop/view"
	"loopgate/state"
)

const unknown = "unknown"

// costs is what the agents consumed.
type costs struct {
	Rows  []costRow
	Total costRow
}

// costRow sums the turns that one agent took in one role.
type costRow struct {
	Role, Agent string
	Turns       int
	took        time.Duration
	usage       state.Usage
	// withoutPrice and withoutTokens count the turns that did not report those.
	withoutPrice, withoutTokens int
}

func costsOf(run *state.Run) costs {
	c := costs{Total: costRow{Role: "total"}}
	for _, role := range state.AllRoles {
		for _, turn := range run.Turns {
			if turn.Role == role && turn.Ended != nil {
				c.add(string(role), turn.Agent, turn.Ended.Took, turn.Ended.Usage)
			}
		}
	}
	for _, check := range run.Checks {
		if check.Usage != (state.Usage{}) { // an agent ran its cases
			c.add("checks", check.Agent, check.Took, check.Usage)
		}
	}
	return c
}

func (c *costs) add(role, agent string, took state.Duration, usage state.Usage) {
	at := slices.IndexFunc(c.Rows, func(row costRow) bool { return row.Role == role && row.Agent == agent })
	if at < 0 {
		at = len(c.Rows)
		c.Rows = append(c.Rows, costRow{Role: role, Agent: agent})
	}
	c.Rows[at].add(took, usage)
	c.Total.add(took, usage)
}

func (r *costRow) add(took state.Duration, usage state.Usage) {
	r.Turns++
	r.took += took.Std()
	r.usage = r.usage.Plus(usage)
	if usage.CostUSD == nil {
		r.withoutPrice++
	}
	if usage.Tokens() == 0 {
		r.withoutTokens++
	}
}

// Took is the turns' time.
func (r costRow) Took() string { return roundedTime(r.took) }

// Cost is the turns' price.
func (r costRow) Cost() string { return r.qualified(view.Dollars(r.usage.Cost()), r.withoutPrice) }

// Tokens counts every kind together.
func (r costRow) Tokens() string { return r.qualified(withCommas(r.usage.Tokens()), r.withoutTokens) }

// TokensByKind is "" if none were counted.
func (r costRow) TokensByKind() string {
	if r.usage.Tokens() == 0 {
		return ""
	}
	cached := r.usage.CacheRead + r.usage.CacheWrite
	return fmt.Sprintf("%s in, %s cached, %s out", withCommas(r.usage.Input), withCommas(cached), withCommas(r.usage.Output))
}

// qualified allows for the turns that a sum leaves out, so that an unknown never reads as zero, nor a part as the whole.
func (r costRow) qualified(sum string, turnsLeftOut int) string {
	switch turnsLeftOut {
	case r.Turns:
		return unknown
	case 0:
		return sum
	}
	return "at least " + sum
}
