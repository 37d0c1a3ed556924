package ui

import (
	"slices"

	"loopgate/themes"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
)

// option is one way out of a decision or a menu.
type option struct {
	action       keys.Action
	name, effect string
	recommended  bool
	// guarded is set in a menu for an option that a paste must not take.
	guarded bool
	take    func()
}

// choices is a list of options, of which one is marked for enter.
type choices struct {
	options []option
	marked  int
	// drawn holds the option on each row.
	drawn []int
}

func (c *choices) move(by int) { c.marked = min(max(c.marked+by, 0), len(c.options)-1) }

// byKey returns the option that has an action's key, or -1.
func (c *choices) byKey(action keys.Action) int {
	if action == keys.Confirm {
		return c.marked
	}
	return slices.IndexFunc(c.options, func(o option) bool { return o.action == action && action != "" })
}

// rows draws the options in at most limit rows. When they cannot all wrap, only the marked one does.
func (c *choices) rows(s *shell, width, limit int, armed bool) []paint.Line {
	var rows []paint.Line
	for _, unmarked := range []int{limit, 1} {
		rows, c.drawn = nil, nil
		for i := range c.options {
			most := unmarked
			if i == c.marked {
				most = limit - len(c.options) + 1
			}
			for _, row := range c.optionRows(s, i, width, max(most, 1)) {
				if row = row.Fit(width); !armed {
					row = row.Tinted(themes.Muted)
				} else if i == c.marked {
					row = row.On(themes.Selection)
				}
				rows, c.drawn = append(rows, row), append(c.drawn, i)
			}
		}
		if len(rows) <= limit {
			return rows
		}
	}
	from := min(c.marked, len(rows)-limit)
	c.drawn = c.drawn[from : from+limit]
	return rows[from : from+limit]
}

func (c *choices) optionRows(s *shell, i, width, most int) []paint.Line {
	o, keyWidth, nameWidth := c.options[i], 1, 0
	for _, other := range c.options {
		keyWidth, nameWidth = max(keyWidth, len(s.keys.Key(other.action))), max(nameWidth, len(other.name))
	}
	pointer, effect, advice := paint.Space(2), paint.Muted(o.effect), paint.Line(nil)
	if o.name == "" || i == c.marked {
		effect = paint.Plain(o.effect)
	}
	if o.recommended {
		advice = paint.Good("recommended")
	}
	if i == c.marked {
		pointer = paint.Warn("▸ ").Bold()
	}
	lead := paint.Cat(pointer, paint.Accent(s.keys.Key(o.action)).Bold().Fit(keyWidth+2))
	if nameWidth > 0 {
		lead = paint.Cat(lead, paint.Strong(o.name).Fit(nameWidth+2))
	}
	rows := paint.Hang(lead, paint.Join(paint.Space(2), effect, advice), width)
	if len(rows) > most {
		rows = paint.Hang(lead, effect, width)
		last := min(most, len(rows)) - 1
		if last < len(rows)-1 {
			rows[last] = paint.Cat(rows[last], paint.Muted("…"))
		}
		rows = append(rows[:last], paint.Spread(rows[last], advice, width))
	}
	return rows
}
