package detail

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
)

// sealed reports whether a trial ran hidden cases that had not joined the work.
func sealed(checked *state.Checked) bool { return checked.Overlay.HiddenTurn > 0 }

// Check is a line for a command that loopgate ran. It opens the command's output.
func Check(checked *state.Checked) scroll.Item {
	name := checked.Name
	if checked.Repeat > 0 {
		name += " again"
	}
	item := scroll.Item{
		Lead: paint.Cat(Mark(checked.Outcome), paint.Space(1)), Text: paint.Strong(name), Clip: true,
		Tail: paint.Muted(text.Took(checked.Took)),
	}
	if checked.Outcome != state.Passed {
		item.Tail = paint.Dotted(paint.Bad(string(checked.Outcome)), item.Tail)
	}
	if sealed(checked) {
		item.Text = paint.Cat(item.Text, paint.Muted("  cases that the maker does not see"))
		return item
	}
	item.Text = paint.Cat(item.Text, paint.Muted("  "+checked.Run))
	if checked.Log != "" {
		item.Target = Log{Title: checked.Name + " · " + checked.Run, Path: checked.Log}
	}
	return item
}

func checkMarks(verified *state.Verified) paint.Line {
	var marks []paint.Line
	for _, check := range verified.Checks {
		marks = append(marks, paint.Cat(standingMark(check), paint.Plain(" "+check.Name)))
	}
	return paint.Join(paint.Space(2), marks...)
}

func standingMark(check state.CheckResult) paint.Line {
	switch {
	case !check.Green:
		return Mark(state.Failed)
	case check.Excused() || len(check.Known)+len(check.Flaky) > 0:
		return paint.Warn("!")
	default:
		return Mark(state.Passed)
	}
}

func (p *page) verify(slice *state.Slice) {
	if committed := slice.Committed; committed != nil {
		p.add(scroll.Item{
			Lead: paint.Good("✓ "), Text: paint.Plain("committed as " + short(committed.Commit)),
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
		for _, standing := range slice.Verified.Checks {
			p.standing(standing, slice.Verified.Tree)
		}
	}
	p.probes(slice)
	p.heading("Review")
	p.judgements(slice)
	p.claims(slice)
	p.decided("Decided", slice.ID, state.AskVerdict, state.AskRegression)
	p.turns(state.StageVerify, slice.ID)
}

func (p *page) standing(standing state.CheckResult, tree string) {
	item := scroll.Item{Text: paint.Strong(standing.Name)}
	var digest string
	for _, checked := range p.run.Checks {
		if checked.Name == standing.Name && checked.Tree == tree && checked.Repeat == 0 {
			if item = Check(checked); !standing.Green && !sealed(checked) {
				digest = checked.Text
			}
		}
	}
	if standing.Excused() {
		item.Tail = paint.Warn("no new failure")
	}
	item.Lead = paint.Cat(standingMark(standing), paint.Space(1))
	p.add(item)
	p.items = append(p.items, Quoted(digest, 2)...)
	p.field("  known", paint.Warn(strings.Join(standing.Known, ", ")))
	p.field("  flaky", paint.Warn(strings.Join(standing.Flaky, ", ")))
}

// CheckerWord says what the checker made of a slice, or nothing before it has spoken.
func CheckerWord(run *state.Run, slice *state.Slice) paint.Line {
	switch verdict, _ := Review(run, slice); {
	case verdict == nil:
		return nil
	case !verdict.Approved:
		return paint.Bad("✗ rejected")
	case slices.ContainsFunc(verdict.Findings, func(o state.Objection) bool { return o.Priority != "P2" }):
		return paint.Warn("! objected")
	default:
		return paint.Good("✓ approved")
	}
}

func (p *page) judgements(slice *state.Slice) {
	p.field("Checker", CheckerWord(p.run, slice))
	if strength := slice.Strength; strength != nil && strength.Tried > 0 {
		caught := paint.Plain(fmt.Sprintf("%d of %d caught", strength.Caught, strength.Tried))
		if left := strength.Planned - strength.Tried; left > 0 {
			caught = paint.Cat(caught, paint.Muted(fmt.Sprintf("\n%d not tried", left)))
		}
		if n := len(unguarded(strength)); n > 0 {
			caught = paint.Cat(caught, paint.Warn("\n"+words.Plural(n, "unguarded line")))
		}
		p.field("Mutants", caught)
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

// lastClaims returns the maker's latest account, with its latest word on each file that any round changed.
func lastClaims(run *state.Run, slice *state.Slice) (claims *state.ImplementReply) {
	var changes []state.FileNote
	for _, turn := range run.TurnsOf(state.Maker, slice.ID) {
		if reply := turn.Ended.Reply.Implement; reply != nil {
			for _, note := range reply.Changes {
				changes = append(slices.DeleteFunc(changes, func(earlier state.FileNote) bool { return earlier.File == note.File }), note)
			}
			claims = new(*reply)
			claims.Changes = slices.DeleteFunc(slices.Clone(changes), func(note state.FileNote) bool {
				return slice.Audit != nil && !slices.Contains(slice.Audit.Files, note.File)
			})
		}
	}
	return claims
}

func (p *page) claims(slice *state.Slice) {
	if reply := lastClaims(p.run, slice); reply != nil && slice.Verified != nil {
		p.heading("The maker claims")
		p.field("Cause", paint.Plain(reply.RootCause))
		p.changes(reply)
		p.fields("Risks", reply.Risks)
		p.fields("Look at", reply.LookAt)
	}
}

func (p *page) changes(reply *state.ImplementReply) {
	for _, change := range reply.Changes {
		p.bullet(paint.Muted("·"), paint.Cat(paint.Accent(change.File), paint.Plain("  "+change.Why)))
	}
}

func (p *page) reasons(open, accepted []state.Reason) {
	for _, reason := range open {
		p.bullet(paint.Warn("!"), paint.Plain(reason.Text))
	}
	for _, reason := range accepted {
		p.bullet(paint.Good("✓"), paint.Muted("you accepted: "+reason.Text))
	}
}

// SliceDiff is a slice's change so far.
func SliceDiff(run *state.Run, slice *state.Slice) Diff {
	diff := Diff{Title: "slice", From: slice.Lane.Base, To: run.Focus().Tree}
	if place := slices.Index(run.Slices, slice); place >= 0 {
		diff.Title = fmt.Sprintf("slice %d", place+1)
	}
	if slice.Committed != nil {
		diff.To = slice.Committed.Tree
	}
	return diff
}
