package detail

import (
	"maps"
	"slices"
	"strings"

	"loopgate/loop"
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
)

// Summary is what an ended run came to, and the next step.
func Summary(run *state.Run) []scroll.Item {
	p := &page{run: run}
	if run.Error != nil {
		p.bullet(paint.Badge(themes.Bad, "✗ ERROR"), paint.Strong(run.Error.Text))
		p.blank()
		p.nextStep(run.Error.Hint)
	}
	result := run.Result
	if result == nil {
		return p.items
	}
	p.verdict(result)
	p.nextStep(result.Hint)
	p.resultFields(result, run.Focus()) // the run ended in that lane, so it holds the final work
	for _, slice := range run.Slices {
		gate := view.LatestGateResult(run, slice)
		p.section(sliceTitle(run, slice), Light(gate.Standing()))
		p.criteria(slice, gate, caseByName)
		if reply := view.MakerClaims(run, slice); reply != nil {
			p.heading("What changed, as the maker tells it")
			p.changes(reply)
		}
	}
	p.cautions("Risks", result.Risks)
	p.cautions("Assumed without you", result.Assumptions)
	return p.items
}

func (p *page) verdict(result *state.Result) {
	status, role := Status(result.Status)
	p.bullet(paint.Cat(paint.Badge(role, status), paint.Space(1)), paint.Strong(p.run.Goal()))
	p.blank()
	p.reasons(result.Reasons, result.Accepted)
	p.paragraphs(result.Answer)
	if len(result.Reasons)+len(result.Accepted)+len(result.Answer) > 0 {
		p.blank()
	}
}

// nextStep writes a hint. If that quotes a command, copying it or the summary's first line copies the command.
func (p *page) nextStep(hint string) {
	p.field("Next", paint.Markdown(hint).Bold())
	_, rest, _ := strings.Cut(hint, "`")
	if command, _, quoted := strings.Cut(rest, "`"); quoted {
		p.items[0].Target = Command(command)
		p.items[len(p.items)-1].Target = Command(command)
	}
}

func (p *page) resultFields(result *state.Result, final *state.Lane) {
	if result.ChangedFiles > 0 && p.run.Start != nil {
		p.add(scroll.Item{
			Lead: label("Branch"), Text: paint.Dotted(paint.Plain(result.Branch), paint.Muted(words.Plural(result.ChangedFiles, "file"))),
			Tail: paint.Muted("diff ▸"), Target: Diff{Title: "whole run", From: p.run.Start.Tree, To: final.Tree},
		})
	}
	p.field("Frozen", paint.Plain(result.Frozen))
	p.field("Checks", outcomeMarks(result.Checks, loop.StillFailing(p.run, final.Slice)))
	effort := []string{words.Plural(result.Turns, "turn"), words.Plural(result.Rounds, "round"), text.Clock(result.Elapsed.Std())}
	if n := len(p.run.Regressions); n > 0 {
		effort = append(effort, words.Plural(n, "way")+" back")
	}
	spent := text.SpentInAll(result.CostUSD, result.UnpricedTokens)
	p.field("Took", paint.Dotted(paint.Plain(strings.Join(effort, " · ")), paint.Plain(spent)))
	p.field("Package", paint.Muted(result.Package))
}

// outcomeMarks puts a result's checks on one line. The excused ones fail only as they did before the change.
func outcomeMarks(outcomes map[string]state.Outcome, excused []string) paint.Line {
	var marks []paint.Line
	for _, name := range slices.Sorted(maps.Keys(outcomes)) {
		mark := paint.Cat(Mark(outcomes[name]), paint.Plain(" "+name))
		if slices.Contains(excused, name) {
			mark = paint.Cat(Sign(view.NoNewFailure.Tone), paint.Plain(" "+name), paint.Muted(" ("+view.NoNewFailure.Word+")"))
		}
		marks = append(marks, mark)
	}
	return paint.Join(paint.Space(2), marks...)
}

func (p *page) cautions(title string, lines []string) {
	p.endSection()
	p.heading(title)
	for _, line := range lines {
		p.bullet(paint.Warn("·"), paint.Markdown(line))
	}
}
