package detail

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// Standing is how a slice's gate fared when it last ran.
type Standing struct {
	// Gate is the one being drafted, or else the locked one, or nil.
	Gate *state.Gate
	// Tried is set once the maker's work has been run against the gate.
	Tried, Green bool
	// Excused is set when its cases pass, and its command still fails as it did before the change.
	Excused bool
	Cases   []state.CaseResult
	Problem *state.Feedback
}

// StandingOf gathers the slice's latest results.
func StandingOf(run *state.Run, slice *state.Slice) (s Standing) {
	if slice == nil {
		return s
	}
	if s.Gate = slice.Gate; slice == run.Focus().Slice && run.Focus().Visit().Draft != nil {
		s.Gate = run.Focus().Visit().Draft
	}
	if s.Gate != nil {
		s.Cases = s.Gate.Red
	}
	if s.Gate != slice.Gate {
		return s
	}
	for _, round := range slice.Rounds {
		if round.Gate == len(slice.Gates) && !round.RolledBack {
			s.Tried, s.Green, s.Cases, s.Problem = true, round.Green, round.Cases, round.Problem
			s.Excused = loop.RoundExcused(run, round)
		}
	}
	if v := slice.Verified; v != nil && (v.Tree == run.Focus().Tree || slice.Committed != nil) {
		s.Tried, s.Problem, s.Excused = true, nil, loop.GateFails(run, s.Gate, v.Tree)
		s.Green = !slices.ContainsFunc(v.Checks, func(c state.CheckResult) bool { return !c.Green && isGate(c.Name) })
		if len(v.Cases) > 0 {
			s.Cases = v.Cases
		}
	}
	return s
}

func isGate(check string) bool { return check == "gate" || check == "hidden" }

// Light says red or green in words, or nothing before the proof.
func (s Standing) Light() paint.Line {
	switch {
	case s.Gate == nil || s.Gate.Proof == "":
		return nil
	case s.Green && s.Excused:
		return noNewFailure()
	case s.Green || !s.Tried && s.Gate.Proof == state.ProofGreen:
		return paint.Good("✓ GREEN").Bold()
	default:
		return paint.Bad("✗ RED").Bold()
	}
}

func noNewFailure() paint.Line { return paint.Warn("! no new failure").Bold() }

func outcomeOf(results []state.CaseResult, name string) state.CaseResult {
	if i := slices.IndexFunc(results, func(r state.CaseResult) bool { return r.Name == name }); i >= 0 {
		return results[i]
	}
	return state.CaseResult{}
}

var proofWords = map[state.Proof]string{
	state.ProofRed:     "seen red, twice alike",
	state.ProofMissing: "red because the code does not exist yet; a mutant completes the proof",
	state.ProofGreen:   "green before a refactoring; a mutant completes the proof",
	state.ProofAbsent:  "no test could run before this slice",
}

func (p *page) gate(slice *state.Slice) {
	standing := StandingOf(p.run, slice)
	if gate := standing.Gate; gate != nil {
		p.criteria(slice, standing, true)
		p.heading("The gate")
		p.field("Command", paint.Plain(gate.Command))
		p.field("Proof", paint.Plain(proofWords[gate.Proof]))
		p.field("Weak", paint.Warn(gate.Weak))
		p.field("Reason", paint.Warn(slice.Downgraded))
		if gate.Tree != slice.Lane.Base && len(gate.Files) > 0 {
			p.add(scroll.Item{
				Lead: label("Files"), Text: paint.Plain(strings.Join(gate.Files, ", ")), Tail: paint.Muted("diff ▸"),
				Target: Diff{Title: "the gate", From: slice.Lane.Base, To: gate.Tree},
			})
		}
		if n := len(gate.Hidden.Paths); n > 0 && gate.Joined {
			p.field("Hidden", paint.Plain(words.Plural(n, "file")+" of further cases, which joined the work"))
		} else if n > 0 {
			p.field("Hidden", paint.Plain(words.Plural(n, "file")+" of further cases, out of the maker's reach until verify"))
		}
		p.field("Rewrites", paint.Warn(gate.Regenerate))
		for _, retired := range gate.Retires {
			p.field("Retires", paint.Cat(paint.Warn(retired.Name), paint.Plain(": "+retired.Why)))
		}
		for _, probe := range gate.Probes {
			p.field("Probe", paint.Dotted(paint.Plain(probe.Name), paint.Muted(probe.Path+probe.Request)))
		}
	} else if why := p.run.Skips[state.StageGate]; why != "" {
		p.field("Skipped", paint.Plain(why))
	}
	p.turns(state.StageGate, slice.ID)
}

// criteria sets each case under its criterion, with its proof before and after the work.
func (p *page) criteria(slice *state.Slice, standing Standing, failures bool) {
	var cases []state.Case
	if standing.Gate != nil {
		cases = standing.Gate.Cases
	}
	write := func(wanted func(criterion int) bool) (written bool) {
		for _, c := range cases {
			if wanted(c.Criterion) {
				p.gateCase(c, standing, failures)
				written = true
			}
		}
		return written
	}
	for i, criterion := range slice.Criteria {
		p.bullet(paint.Muted(fmt.Sprintf("%d.", i+1)), paint.Markdown(criterion))
		if !write(func(n int) bool { return n == i+1 }) && len(cases) > 0 {
			p.bullet(paint.Warn("   !"), paint.Warn("no case"))
		} else if lacksProof(p.run, slice, standing.Gate, i+1) {
			p.bullet(paint.Warn("   !"), paint.Warn("never seen to fail, so not proved"))
		}
	}
	for _, kept := range slice.Keeps {
		p.bullet(paint.Muted("= "), paint.Cat(paint.Muted("keeps: "), paint.Markdown(kept)))
	}
	write(func(n int) bool { return n < 1 || n > len(slice.Criteria) })
}

// lacksProof reports whether a criterion has cases, and none of them can show that it is met. The gate may still be a draft.
func lacksProof(run *state.Run, slice *state.Slice, gate *state.Gate, criterion int) bool {
	if gate == nil || !slices.ContainsFunc(gate.Red, func(c state.CaseResult) bool { return c.Criterion == criterion }) {
		return false
	}
	if gate != slice.Gate {
		return loop.PassesAlready(gate, criterion)
	}
	return !loop.HasProof(run, slice.Criteria[criterion-1])
}

func (p *page) gateCase(c state.Case, standing Standing, failures bool) {
	red := outcomeOf(standing.Gate.Red, c.Name)
	now := red
	proof := Mark(red.Outcome)
	if proof.String() == "○" && (standing.Gate.Proof == state.ProofMissing || standing.Gate.Proof == state.ProofAbsent) {
		proof = Mark(state.Broken)
	}
	if standing.Tried {
		now = outcomeOf(standing.Cases, c.Name)
		proof = paint.Cat(proof, paint.Muted(" → "), Mark(now.Outcome))
	}
	lead := paint.Cat(paint.Space(3), proof, paint.Space(1))
	if !failures {
		p.add(scroll.Item{Lead: lead, Text: paint.Muted(c.Name), Clip: true})
		return
	}
	line := paint.Strong(c.Name)
	if now.Failure != nil {
		line = paint.Join(paint.Space(2), line, describeFailure(now.Failure))
	} else if red.Failure != nil && red.Failure.Text != "" {
		line = paint.Join(paint.Space(2), line, paint.Cat(paint.Muted("was: "), describeFailure(red.Failure)))
	}
	p.add(scroll.Item{Lead: lead, Text: line})
}

// Lights returns the live pane for the gate: its title, and what fails. The title is nil before there is a gate.
func Lights(run *state.Run) (title paint.Line, items []scroll.Item) {
	standing := StandingOf(run, run.Focus().Slice)
	if standing.Light() == nil {
		return nil, nil
	}
	p, failing := &page{run: run}, 0
	for _, result := range standing.Cases {
		if result.Outcome != state.Passed {
			failing++
			p.add(failedCase(result))
		}
	}
	count := words.Plural(len(standing.Cases), "case")
	switch {
	case failing > 0:
		count = fmt.Sprintf("%d of %d failing", failing, len(standing.Cases))
	case len(standing.Cases) == 0:
		count = ""
	}
	switch verified := run.Focus().Slice.Verified; {
	case failing > 0:
	case standing.Problem != nil && !standing.Green:
		p.items = append([]scroll.Item{{Text: paint.Plain(standing.Problem.Text), Clip: true}}, Quoted(standing.Problem.Digest, 0)...)
	case verified != nil && verified.Tree == run.Focus().Tree:
		p.say(checkMarks(verified))
	default:
		p.add(scroll.Item{Text: paint.Muted(standing.Gate.Command), Clip: true})
	}
	return paint.Join(paint.Space(2), paint.Strong("Gate"), standing.Light(), paint.Muted(count)), p.items
}

func failedCase(result state.CaseResult) scroll.Item {
	item := scroll.Item{Lead: paint.Cat(Mark(result.Outcome), paint.Space(1)), Text: paint.Plain(result.Name), Clip: true}
	if failure := result.Failure; failure != nil {
		item.Text = paint.Join(paint.Space(2), item.Text, describeFailure(failure))
	} else if result.Outcome != state.Passed {
		item.Text = paint.Cat(item.Text, paint.Muted("  did not run"))
	}
	return item
}

// describeFailure puts what went wrong before where, so that a narrow pane cuts the lesser part.
func describeFailure(failure *state.Failure) paint.Line {
	place := words.At(failure.File, failure.Line)
	return paint.Join(paint.Space(2), paint.Muted(strings.TrimPrefix(failure.Text, place+": ")), paint.Accent(place))
}
