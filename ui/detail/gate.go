package detail

import (
	"strings"

	"loopgate/loop"
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

func (p *page) gate(slice *state.Slice) {
	result := view.LatestGateResult(p.run, slice)
	if result.Gate == nil {
		p.skipped(state.StageGate)
	} else {
		p.criteria(slice, result, caseWithFailure)
		p.heading("The gate")
		p.gateFields(slice, result.Gate)
	}
	p.turns(state.StageGate, slice.ID)
}

func (p *page) gateFields(slice *state.Slice, gate *state.Gate) {
	p.field("Command", paint.Plain(gate.Command))
	if gate.Proof != "" {
		p.field("Proof", paint.Plain(loop.DescribeProof(gate)))
	}
	p.field("Weak", paint.Warn(gate.Weak))
	p.field("Reason", paint.Warn(slice.Downgraded))
	if gate.Tree != slice.Lane.Base && len(gate.Files) > 0 {
		p.add(scroll.Item{
			Lead: label("Files"), Text: paint.Plain(strings.Join(gate.Files, ", ")), Tail: paint.Muted("diff ▸"),
			Target: Diff{Title: "the gate", From: slice.Lane.Base, To: gate.Tree},
		})
	}
	if n := len(gate.Hidden.Paths); n > 0 {
		where := "out of the maker's reach until verify"
		if gate.Joined {
			where = "which joined the work"
		}
		p.field("Hidden", paint.Plain(words.Plural(n, "file")+" of further cases, "+where))
	}
	p.field("Rewrites", paint.Warn(gate.Regenerate))
	for _, retired := range gate.Retires {
		p.field("Retires", paint.Cat(paint.Warn(retired.Name), paint.Plain(": "+retired.Why)))
	}
	for _, probe := range gate.Probes {
		p.field("Probe", paint.Dotted(paint.Plain(probe.Name), paint.Muted(probe.Path+probe.Request)))
	}
}
