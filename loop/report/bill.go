package report

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
)

const unknown = "unknown"

// bill is what the agents consumed.
type bill struct {
	Lines []charge
	Total charge
}

// charge is the turns that one agent took in one role.
type charge struct {
	Role, Agent string
	Turns       int
	took        time.Duration
	usage       state.Usage
	// unpriced and uncounted are the turns that reported no price, and no tokens.
	unpriced, uncounted int
}

func billOf(run *state.Run) bill {
	b := bill{Total: charge{Role: "total"}}
	for _, role := range state.AllRoles {
		for _, turn := range run.Turns {
			if turn.Role != role || turn.Ended == nil {
				continue
			}
			b.add(string(role), turn.Agent, turn.Ended.Took, turn.Ended.Usage)
		}
	}
	for _, check := range run.Checks {
		if check.Usage != (state.Usage{}) { // an agent ran its cases
			b.add("checks", check.Agent, check.Took, check.Usage)
		}
	}
	return b
}

func (b *bill) add(role, agent string, took state.Duration, usage state.Usage) {
	at := slices.IndexFunc(b.Lines, func(c charge) bool { return c.Role == role && c.Agent == agent })
	if at < 0 {
		at, b.Lines = len(b.Lines), append(b.Lines, charge{Role: role, Agent: agent})
	}
	b.Lines[at].add(took, usage)
	b.Total.add(took, usage)
}

func (c *charge) add(took state.Duration, usage state.Usage) {
	c.Turns, c.took, c.usage = c.Turns+1, c.took+took.Std(), c.usage.Plus(usage)
	if usage.CostUSD == nil {
		c.unpriced++
	}
	if usage.Tokens() == 0 {
		c.uncounted++
	}
}

// Took is the turns' time.
func (c charge) Took() string { return span(c.took) }

// Cost never passes an unknown price off as zero, nor a part as the whole.
func (c charge) Cost() string { return c.qualified(view.Dollars(c.usage.Cost()), c.unpriced) }

// Tokens counts every kind together.
func (c charge) Tokens() string { return c.qualified(grouped(c.usage.Tokens()), c.uncounted) }

// Split gives the tokens by kind, where any were counted.
func (c charge) Split() string {
	if c.usage.Tokens() == 0 {
		return ""
	}
	return fmt.Sprintf("%s in, %s cached, %s out", grouped(c.usage.Input), grouped(c.usage.CacheRead+c.usage.CacheWrite), grouped(c.usage.Output))
}

func (c charge) qualified(sum string, silent int) string {
	switch silent {
	case c.Turns:
		return unknown
	case 0:
		return sum
	}
	return "at least " + sum
}

func grouped(n int) string {
	text := strconv.Itoa(n)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// span rounds a time to what a reader cares for.
func span(d time.Duration) string {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < time.Minute:
		return d.Round(100 * time.Millisecond).String()
	}
	return state.Duration(d.Round(time.Second)).String()
}

// Figures gives the run's size and cost.
func (d *dossier) Figures() []string {
	cost := d.Bill.Total.Cost()
	if d.Bill.Total.Turns == 0 {
		cost = ""
	} else if cost == unknown {
		cost = "cost unknown"
	}
	if d.Answer != "" {
		return []string{words.Plural(d.Turns, "turn"), cost, d.Elapsed.String()}
	}
	return view.Figures(d.Result, cost)
}
