package detail

import (
	"fmt"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

func (p *page) verify(slice *state.Slice) {
	if committed := slice.Committed; committed != nil {
		p.add(scroll.Item{
			Lead: paint.Good("✓ "), Text: paint.Plain(fmt.Sprintf("committed as %.7s", committed.Commit)),
			Tail: paint.Muted("diff ▸"), Target: SliceDiff(p.run, slice),
		})
		p.reasons(committed.Open, committed.Accepted)
	}
	p.heading("Findings")
	for _, finding := range Findings(p.run, slice) {
		p.add(finding.Item(p.run))
	}
	if slice.Verified != nil {
		p.heading("Checks")
		for _, check := range slice.Verified.Checks {
			p.verifiedCheck(check, slice.Verified.Tree)
		}
	}
	p.probes(slice)
	p.heading("Review")
	p.reviewFields(slice)
	p.claims(slice)
	p.decided("Decided", slice.ID, state.AskVerdict, state.AskRegression)
	p.turns(state.StageVerify, slice.ID)
}

// CheckerWord says what the checker made of a slice, or nothing before it has spoken.
func CheckerWord(run *state.Run, slice *state.Slice) paint.Line {
	review, _ := view.LatestReview(run, slice)
	if review == nil {
		return nil
	}
	return signed(view.ReviewStanding(run, review))
}

// reviewFields sums up what the checker, the mutants and the audit found.
func (p *page) reviewFields(slice *state.Slice) {
	p.field("Checker", CheckerWord(p.run, slice))
	if strength := slice.Strength; strength != nil && strength.Tried > 0 {
		p.field("Mutants", mutantsCaught(strength))
	}
	audit := slice.Audit
	if audit == nil {
		return
	}
	if n := len(audit.Findings); n > 0 {
		p.field("Audit", paint.Plain(words.Plural(n, "finding")))
	} else {
		p.field("Audit", paint.Good("✓ clean"))
	}
	if coverage := audit.Coverage; coverage != nil && coverage.Lines.Total > 0 {
		p.field("Coverage", paint.Plain(fmt.Sprintf("%.0f%% of the change", coverage.Lines.Percent())))
	}
	p.field("High risk", paint.Warn(audit.HighRisk))
}

func mutantsCaught(strength *state.Strength) paint.Line {
	caught := paint.Plain(fmt.Sprintf("%d of %d caught", strength.Caught, strength.Tried))
	if left := strength.Planned - strength.Tried; left > 0 {
		caught = paint.Cat(caught, paint.Muted(fmt.Sprintf("\n%d not tried", left)))
	}
	if n := len(view.UnguardedLines(strength)); n > 0 {
		caught = paint.Cat(caught, paint.Warn("\n"+words.Plural(n, "unguarded line")))
	}
	return caught
}

func (p *page) claims(slice *state.Slice) {
	reply := view.MakerClaims(p.run, slice)
	if reply == nil || slice.Verified == nil {
		return
	}
	p.heading(view.MakerClaimsLabel)
	p.field("Cause", paint.Plain(reply.RootCause))
	p.changes(reply)
	p.fields("Risks", reply.Risks)
	p.fields("Look at", reply.LookAt)
}

func (p *page) changes(reply *state.ImplementReply) {
	for _, change := range reply.Changes {
		p.bullet(Sign(view.Claim), paint.Cat(paint.Accent(change.File), paint.Plain("  "+change.Why)))
	}
}

func (p *page) reasons(open, accepted []state.Reason) {
	for _, reason := range open {
		p.bullet(Sign(view.Doubt), paint.Plain(reason.Text))
	}
	for _, reason := range accepted {
		p.bullet(Sign(view.Good), paint.Muted("you accepted: "+reason.Text))
	}
}
