package detail

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/loop"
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
	if round.Turn < 1 || round.Turn > len(p.run.Turns) || p.run.Turns[round.Turn-1].Ended == nil {
		p.add(item)
		return
	}
	turn := p.run.Turns[round.Turn-1]
	item.Text = paint.Dotted(item.Text, TurnCost(turn))
	item.Tail, item.Target = paint.Muted("diff ▸"), RoundDiff(p.run, round)
	if n := len(p.items); n > 0 && len(p.pending) == 0 {
		p.items = append(p.items, scroll.Item{})
	}
	p.add(item)
	if reply := turn.Ended.Reply.Implement; reply != nil {
		p.field("  claims", paint.Plain(reply.RootCause))
		if reply.Blocked != nil {
			p.field("  blocked", paint.Warn(reply.Blocked.Fact))
		}
	}
	p.field("  changed", paint.Plain(strings.Join(turn.Ended.Changed, ", ")))
	if len(turn.Ended.PutBack) > 0 {
		p.field("  locked", PutBack(turn.Ended))
	}
	for _, phrase := range state.DescribeLeftOut(turn.Ended.Omitted()) {
		p.field("  left out", paint.Warn(phrase))
	}
	named := false
	for _, result := range round.Cases {
		if result.Outcome == state.Failed {
			failed := failedCase(result)
			failed.Lead, failed.Clip, named = paint.Cat(label(""), failed.Lead), false, true
			p.add(failed)
		}
	}
	if problem := round.Problem; problem != nil && !named {
		p.field("  problem", paint.Plain(problem.Text))
		p.items = append(p.items, Quoted(problem.Digest, labelWidth)...)
	}
}

// RoundDiff is what a round changed.
func RoundDiff(run *state.Run, round *state.Round) Diff {
	diff := Diff{Title: fmt.Sprintf("round %d", round.N), From: round.Tree, To: round.Tree}
	if round.Turn >= 1 && round.Turn <= len(run.Turns) {
		diff.From = run.Turns[round.Turn-1].From
	}
	return diff
}

// RoundLight says how a round ended.
func RoundLight(run *state.Run, round *state.Round) paint.Line {
	if loop.RoundExcused(run, round) {
		return noNewFailure()
	}
	if round.Green {
		return paint.Good("✓ GREEN").Bold()
	}
	line := paint.Bad("✗ RED").Bold()
	if round.Failing > 0 {
		line = paint.Cat(line, paint.Bad(fmt.Sprintf(" %d failing", round.Failing)))
	}
	if round.RolledBack {
		line = paint.Dotted(line, paint.In(themes.Back, "worse, so rolled back"))
	}
	return line
}

// PutBack tells of edits to locked files.
func PutBack(ended *state.TurnEnded) paint.Line {
	return paint.Warn("edits to locked files were put back: " + strings.Join(ended.PutBack, ", "))
}

// WayBack tells of a regression.
func WayBack(regression *state.Regressed) scroll.Item {
	route := paint.In(themes.Back, fmt.Sprintf("back from %s to %s", regression.From, regression.To)).Bold()
	return scroll.Item{Lead: paint.In(themes.Back, "↩ "), Text: paint.Dotted(route, paint.Muted(regression.Trigger), paint.Plain(regression.Fact))}
}

// FrozenWork is a line that opens frozen work, or restores it.
func FrozenWork(frozen *state.Frozen) scroll.Item {
	if len(frozen.Edited) > 0 {
		return scroll.Item{Lead: paint.Warn("! "), Text: paint.Warn(loop.DescribeSetAside(frozen)), Tail: paint.Muted("diff ▸"), Target: frozen}
	}
	return scroll.Item{
		Lead: paint.Accent("■ "), Text: paint.Dotted(paint.Plain("frozen: "+frozen.Why), paint.Muted(frozen.Ref)),
		Tail: paint.Muted("diff ▸"), Clip: true, Target: frozen,
	}
}
