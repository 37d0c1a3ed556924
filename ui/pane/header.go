package pane

import (
	"fmt"
	"time"

	"loopgate/themes"
	"loopgate/ui/detail"
	"loopgate/ui/paint"
	"loopgate/ui/text"
)

// minGoalWidth is the room that the goal keeps before the figures are shortened.
const minGoalWidth = 20

func productName() paint.Line { return paint.Accent(" loopgate").Bold() }

// Header is a run's top row: its goal, and how far it has got.
func Header(c Context) paint.Line {
	name := productName()
	if c.Run.Demo {
		name = paint.Cat(name, paint.Space(1), paint.Badge(themes.Back, "scripted agent"))
	}
	goal := paint.Strong(text.Line(text.Head(c.Run.Title(), 4*c.Width)))
	right := figures(c, c.Width-name.Width()-minGoalWidth-4)
	return paint.Spread(paint.Cat(name, paint.Space(2), goal), paint.Cat(paint.Space(1), right, paint.Space(1)), c.Width)
}

// figures gives as much of the run's progress and cost as fits in a width.
func figures(c Context, width int) paint.Line {
	spent := paint.Dotted(paint.Plain(text.SpentInAll(c.Run.Usage.CostUSD, c.Run.Unpriced)), paint.Plain(text.Clock(c.Elapsed())))
	if c.Ended {
		return spent
	}
	var mode, place, placeAmongMany, rounds paint.Line
	if c.Run.Unattended {
		mode = paint.Warn("unattended")
	}
	if c.Lane.Slice != nil {
		place = paint.Muted(fmt.Sprintf("slice %d/%d", c.Lane.Place, len(c.Run.Slices)))
		rounds = roundsUsed(c)
	}
	if len(c.Run.Slices) > 1 {
		placeAmongMany = place
	}
	return paint.Widest(width,
		paint.Dotted(mode, place, rounds, spent),
		paint.Dotted(mode, placeAmongMany, rounds, spent),
		paint.Dotted(mode, placeAmongMany, spent),
		paint.Dotted(mode, spent))
}

// roundsUsed counts the round under way too. Before the first round it is empty.
func roundsUsed(c Context) paint.Line {
	rounds := c.Run.BudgetRounds(c.Lane.Slice)
	if c.makerIsWorking() {
		rounds++
	}
	if rounds == 0 {
		return nil
	}
	return paint.Muted(fmt.Sprintf("round %d/%d", rounds, c.Run.Limits.Rounds))
}

// StatusBadge says whom the run waits for. It starts the footer.
func StatusBadge(c Context, stopping bool) paint.Line {
	run, spinner := c.Run, c.Spinner+" "
	switch {
	case stopping:
		return paint.Badge(themes.Warn, spinner+"STOPPING")
	case c.Ended && run.Error != nil:
		return paint.Badge(themes.Bad, "✗ ERROR")
	case c.Ended && run.Result != nil:
		status, role := detail.Status(run.Result.Status)
		return paint.Badge(role, status)
	case c.Waiting() != nil:
		return paint.Badge(themes.Warn, "● YOU")
	case c.Lane.Sleep != nil:
		return paint.Badge(themes.Warn, "‖ LIMIT, GOES ON IN "+text.Clock(max(time.Until(c.Lane.Sleep.Until), 0)))
	case run.Paused && !c.Busy():
		return paint.Badge(themes.Warn, "‖ PAUSED")
	case run.Paused:
		return paint.Badge(themes.Warn, spinner+"PAUSING")
	case c.Lane.Working() != nil:
		return paint.Badge(themes.Accent, spinner+"AGENT")
	case run.Start == nil:
		return paint.Badge(themes.Muted, spinner+"SETUP")
	default:
		return paint.Badge(themes.Type, spinner+"CHECK")
	}
}

// WindowTitle is the terminal's title while it shows the run.
func WindowTitle(c Context) string {
	name := "loopgate: " + text.Head(c.Run.Title(), 200)
	switch {
	case c.Waiting() != nil:
		return "● " + name
	case c.Ended && c.Run.Result != nil:
		status, _ := detail.Status(c.Run.Result.Status)
		return status + " " + name
	default:
		return name
	}
}
