package detail

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

func (p *page) implement(slice *state.Slice) {
	for _, round := range slices.Backward(slice.Rounds) {
		p.round(round)
	}
	p.heading("Ways back")
	for _, regression := range p.run.Regressions {
		if regression.SliceID == slice.ID {
			p.add(WayBack(regression))
		}
	}
	p.heading("Frozen work")
	for _, frozen := range p.run.Frozen {
		if frozen.SliceID == slice.ID {
			p.add(FrozenWork(frozen))
		}
	}
	p.decided("Decided", slice.ID, state.AskEscape, state.AskDependency, state.AskLimit)
	p.turns(state.StageImplement, slice.ID)
}

func (p *page) round(round *state.Round) {
	item := scroll.Item{Lead: paint.Strong(fmt.Sprintf("Round %d", round.N)).Fit(labelWidth), Text: RoundLight(p.run, round)}
	turn := view.TurnOf(p.run, round)
	if turn == nil || turn.Ended == nil {
		p.add(item)
		return
	}
	item.Text = paint.Dotted(item.Text, turnCost(turn))
	item.Tail, item.Target = paint.Muted("diff ▸"), RoundDiff(p.run, round)
	if len(p.items) > 0 && len(p.pending) == 0 { // a heading brings its own blank line
		p.blank()
	}
	p.add(item)
	p.roundEdits(turn.Ended)
	p.roundFailures(round)
}

func (p *page) roundEdits(ended *state.TurnEnded) {
	if reply := ended.Reply.Implement; reply != nil {
		p.field("  claims", paint.Plain(reply.RootCause))
		if reply.Blocked != nil {
			p.field("  blocked", paint.Warn(reply.Blocked.Fact))
		}
	}
	p.field("  changed", paint.Plain(strings.Join(ended.Changed, ", ")))
	if len(ended.PutBack) > 0 {
		p.field("  locked", paint.Warn(view.DescribePutBack(ended)))
	}
	for _, phrase := range state.DescribeLeftOut(ended.Omitted()) {
		p.field("  left out", paint.Warn(phrase))
	}
}

// roundFailures lists the cases that failed. If none did, it quotes the round's problem.
func (p *page) roundFailures(round *state.Round) {
	someFailed := false
	for _, result := range round.Cases {
		if result.Outcome == state.Failed {
			item := failedCase(result)
			p.add(scroll.Item{Lead: paint.Cat(label(""), item.Lead), Text: item.Text})
			someFailed = true
		}
	}
	if round.Problem != nil && !someFailed {
		p.field("  problem", paint.Plain(round.Problem.Text))
		p.quote(round.Problem.Digest, labelWidth)
	}
}

// RoundLight says how a round ended.
func RoundLight(run *state.Run, round *state.Round) paint.Line {
	line := Light(view.RoundStanding(run, round))
	if round.Green {
		return line
	}
	if round.Failing > 0 {
		line = paint.Cat(line, paint.Bad(fmt.Sprintf(" %d failing", round.Failing)))
	}
	if round.RolledBack {
		line = paint.Dotted(line, paint.In(themes.Back, "worse, so rolled back"))
	}
	return line
}

// WayBack is a line for a regression.
func WayBack(regression *state.Regressed) scroll.Item {
	route := paint.In(themes.Back, "back "+view.Route(regression)).Bold()
	line := paint.Dotted(route, paint.Muted(regression.Trigger), paint.Plain(regression.Fact))
	return scroll.Item{Lead: paint.Cat(Sign(view.Back), paint.Space(1)), Text: line}
}

// FrozenWork is a line that opens frozen work, or restores it.
func FrozenWork(frozen *state.Frozen) scroll.Item {
	item := scroll.Item{Tail: paint.Muted("diff ▸"), Target: frozen}
	why := view.DescribeFrozen(frozen)
	if len(frozen.Edited) > 0 {
		item.Lead, item.Text = paint.Warn("! "), paint.Warn(why)
		return item
	}
	item.Lead, item.Text = paint.Accent("■ "), paint.Dotted(paint.Plain(why), paint.Muted(frozen.Ref))
	item.Clip = true
	return item
}
