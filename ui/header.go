package ui

import (
	"fmt"
	"slices"
	"time"

	"loopgate/themes"
	"loopgate/ui/detail"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/text"
)

// minGoal is the room that the goal keeps before the figures are shortened.
const minGoal = 20

func (a *app) header() paint.Line {
	run := a.run
	name := paint.Accent(" loopgate").Bold()
	if run.Demo {
		name = paint.Cat(name, paint.Space(1), paint.Badge(themes.Back, "scripted agent"))
	}
	var mode, place, rounds, brief paint.Line
	if run.Unattended && !a.ended {
		mode = paint.Warn("unattended")
	}
	if slice := run.Focus().Slice; slice != nil && !a.ended {
		place = paint.Muted(fmt.Sprintf("slice %d/%d", run.Focus().Place, len(run.Slices)))
		if len(run.Slices) > 1 {
			brief = place
		}
		if n := a.roundsUsed(); n > 0 {
			rounds = paint.Muted(fmt.Sprintf("round %d/%d", n, run.Limits.Rounds))
		}
	}
	spent := paint.Dotted(paint.Plain(text.SpentInAll(run.Usage.CostUSD, run.Unpriced)), paint.Plain(text.Clock(a.elapsed())))
	figures := paint.Widest(a.width-name.Width()-minGoal-4,
		paint.Dotted(mode, place, rounds, spent), paint.Dotted(mode, brief, rounds, spent), paint.Dotted(mode, brief, spent), paint.Dotted(mode, spent))
	goal := paint.Strong(text.Line(text.Head(run.Goal(), 4*a.width)))
	return paint.Spread(paint.Cat(name, paint.Space(2), goal), paint.Cat(paint.Space(1), figures, paint.Space(1)), a.width)
}

// roundsUsed counts the round under way too.
func (a *app) roundsUsed() int {
	rounds := a.run.BudgetRounds(a.run.Focus().Slice)
	if a.making() {
		rounds++
	}
	return rounds
}

// chip says whom the run waits for.
func (a *app) chip() paint.Line {
	run, spinner := a.run, paint.Spinner(a.spin)+" "
	switch {
	case a.quitting:
		return paint.Badge(themes.Warn, spinner+"STOPPING")
	case a.ended && run.Error != nil:
		return paint.Badge(themes.Bad, "✗ ERROR")
	case a.ended && run.Result != nil:
		words, role := detail.Status(run.Result.Status)
		return paint.Badge(role, words)
	case a.dock != nil:
		return paint.Badge(themes.Warn, "● YOU")
	case run.Focus().Sleep != nil:
		return paint.Badge(themes.Warn, "‖ LIMIT, GOES ON IN "+text.Clock(max(time.Until(run.Focus().Sleep.Until), 0)))
	case run.Paused && !a.busy():
		return paint.Badge(themes.Warn, "‖ PAUSED")
	case run.Paused:
		return paint.Badge(themes.Warn, spinner+"PAUSING")
	case run.Focus().Working() != nil:
		return paint.Badge(themes.Accent, spinner+"AGENT")
	case run.Start == nil:
		return paint.Badge(themes.Muted, spinner+"SETUP")
	default:
		return paint.Badge(themes.Type, spinner+"CHECK")
	}
}

func (a *app) footerRows() []paint.Line {
	if n := len(a.dialogs); n > 0 {
		return a.footer(a.chip(), a.dialogs[n-1].hints())
	}
	var hints []keys.Hint
	if a.run.Paused && !a.ended {
		hints = append(hints, hint(keys.Pause, "go on"))
	}
	if a.focused().Searching() {
		hints = append(hints, hint(keys.Note, "next"), hint(keys.PrevMatch, "previous"), hint(keys.Leave, "clear"))
	}
	hints = append(hints, a.targetHints()...)
	if a.dockFocused() {
		hints = append(hints, hint(keys.Down, "choose"), hint(keys.NextPane, "evidence"), hint(keys.Stages[0], "stage"), hint(keys.Diff, "diff"))
	} else {
		hints = append(hints, a.current().hints()...)
	}
	if len(a.opened) > 0 && !a.focused().Searching() {
		hints = slices.Insert(hints, min(len(hints), 2), hint(keys.Leave, "back"))
	}
	return a.footer(a.chip(), hints, hint(keys.Help, "help"), hint(keys.Quit, "quit"))
}
