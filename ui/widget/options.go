package widget

import (
	"slices"

	"loopgate/themes"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
)

// Option is one way out of a decision or a menu.
type Option struct {
	Key          keys.Action
	Name, Effect string
	Recommended  bool
}

// Options is a list of options, of which one is marked for enter.
type Options struct {
	All    []Option
	Marked int
	// optionOnRow holds, for each row that was last drawn, the index of its option.
	optionOnRow []int
}

// Move moves the mark, and stops at either end.
func (o *Options) Move(by int) { o.Marked = min(max(o.Marked+by, 0), len(o.All)-1) }

// MarkRow marks the option on a drawn row, and reports whether there is such a row.
func (o *Options) MarkRow(row int) bool {
	if row < 0 || row >= len(o.optionOnRow) {
		return false
	}
	o.Marked = o.optionOnRow[row]
	return true
}

// Index returns the option that a key takes, or -1.
func (o *Options) Index(pressed keys.Action) int {
	switch pressed {
	case "":
		return -1
	case keys.Confirm:
		return o.Marked
	}
	return slices.IndexFunc(o.All, func(option Option) bool { return option.Key == pressed })
}

// Rows draws the options in at most limit rows. They are dimmed unless they are enabled.
func (o *Options) Rows(keyMap keys.Map, width, limit int, enabled bool) []paint.Line {
	markedRows := max(limit-len(o.All)+1, 1)
	rows := o.layOut(keyMap, width, markedRows, max(limit, 1))
	if len(rows) > limit { // they cannot all wrap, so only the marked one does
		rows = o.layOut(keyMap, width, markedRows, 1)
	}
	if len(rows) > limit {
		from := min(o.Marked, len(rows)-limit)
		rows = rows[from : from+limit]
		o.optionOnRow = o.optionOnRow[from : from+limit]
	}
	for i := range rows {
		rows[i] = rows[i].Fit(width)
		switch {
		case !enabled:
			rows[i] = rows[i].Tinted(themes.Muted)
		case o.optionOnRow[i] == o.Marked:
			rows[i] = rows[i].On(themes.Selection)
		}
	}
	return rows
}

// layOut gives the marked option at most markedRows, and each other at most otherRows.
func (o *Options) layOut(keyMap keys.Map, width, markedRows, otherRows int) []paint.Line {
	var rows []paint.Line
	o.optionOnRow = nil
	for i, option := range o.All {
		limit := otherRows
		if i == o.Marked {
			limit = markedRows
		}
		for _, row := range option.rows(o.lead(keyMap, i), i == o.Marked, width, limit) {
			rows = append(rows, row)
			o.optionOnRow = append(o.optionOnRow, i)
		}
	}
	return rows
}

// lead is an option's pointer, key and name, in columns that all the options share.
func (o *Options) lead(keyMap keys.Map, i int) paint.Line {
	keyWidth, nameWidth := 1, 0
	for _, option := range o.All {
		keyWidth = max(keyWidth, len(keyMap.Key(option.Key)))
		nameWidth = max(nameWidth, len(option.Name))
	}
	pointer := paint.Space(2)
	if i == o.Marked {
		pointer = paint.Warn("▸ ").Bold()
	}
	lead := paint.Cat(pointer, paint.Accent(keyMap.Key(o.All[i].Key)).Bold().Fit(keyWidth+2))
	if nameWidth == 0 {
		return lead
	}
	return paint.Cat(lead, paint.Strong(o.All[i].Name).Fit(nameWidth+2))
}

// rows wraps the option's effect beside its lead. When the effect is cut short, "recommended" still shows.
func (option Option) rows(lead paint.Line, marked bool, width, limit int) []paint.Line {
	effect := paint.Muted(option.Effect)
	if marked || option.Name == "" {
		effect = paint.Plain(option.Effect)
	}
	var advice paint.Line
	if option.Recommended {
		advice = paint.Good("recommended")
	}
	rows := paint.Hang(lead, paint.Join(paint.Space(2), effect, advice), width)
	if len(rows) <= limit {
		return rows
	}
	rows = paint.Hang(lead, effect, width)
	if len(rows) > limit {
		rows = rows[:limit]
		rows[limit-1] = paint.Cat(rows[limit-1], paint.Muted("…"))
	}
	last := len(rows) - 1
	rows[last] = paint.Spread(rows[last], advice, width)
	return rows
}
