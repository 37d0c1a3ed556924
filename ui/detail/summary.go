package detail

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
)

// Status returns a status in words with its sign, and its colour.
func Status(status state.Status) (string, themes.Role) {
	switch status {
	case state.StatusPass:
		return "✓ PASS", themes.Good
	case state.StatusFail:
		return "✗ FAIL", themes.Bad
	case state.StatusNeedsReview:
		return "! NEEDS_REVIEW", themes.Warn
	case state.StatusParked:
		return "● PARKED", themes.Warn
	case state.StatusRunning:
		return "▸ RUNNING", themes.Accent
	default:
		return "‖ " + string(status), themes.Muted
	}
}

// Summary is what an ended run came to, and the next step.
func Summary(run *state.Run) []scroll.Item {
	p, result := &page{run: run}, run.Result
	if run.Error != nil {
		p.bullet(paint.Badge(themes.Bad, "✗ ERROR"), paint.Strong(run.Error.Text))
		p.items = append(p.items, scroll.Item{})
		p.next(run.Error.Hint)
	}
	if result == nil {
		return p.items
	}
	words, role := Status(result.Status)
	p.bullet(paint.Cat(paint.Badge(role, words), paint.Space(1)), paint.Strong(run.Goal()))
	p.items = append(p.items, scroll.Item{})
	p.reasons(result.Reasons, result.Accepted)
	p.paragraphs(result.Answer)
	if len(result.Reasons)+len(result.Accepted)+len(result.Answer) > 0 {
		p.items = append(p.items, scroll.Item{})
	}
	p.next(result.Hint)
	p.delivery(result)
	for _, slice := range run.Slices {
		p.rule(sliceTitle(run, slice), StandingOf(run, slice).Light())
		p.criteria(slice, StandingOf(run, slice), false)
		if reply := lastClaims(run, slice); reply != nil {
			p.heading("What changed, as the maker tells it")
			p.changes(reply)
		}
	}
	for _, list := range []struct {
		title string
		lines []string
	}{{"Risks", result.Risks}, {"Assumed without you", result.Assumptions}} {
		p.pending = nil
		p.heading(list.title)
		for _, line := range list.lines {
			p.bullet(paint.Warn("·"), paint.Markdown(line))
		}
	}
	return p.items
}

func (p *page) delivery(result *state.Result) {
	if result.ChangedFiles > 0 && p.run.Start != nil {
		p.add(scroll.Item{
			Lead: label("Branch"), Text: paint.Dotted(paint.Plain(result.Branch), paint.Muted(words.Plural(result.ChangedFiles, "file"))),
			Tail: paint.Muted("diff ▸"), Target: Diff{Title: "whole run", From: p.run.Start.Tree, To: p.run.Focus().Tree},
		})
	}
	p.field("Frozen", paint.Plain(result.Frozen))
	var checks []paint.Line
	excused := loop.StillFailing(p.run, p.run.Focus().Slice)
	for _, name := range slices.Sorted(maps.Keys(result.Checks)) {
		check := paint.Cat(Mark(result.Checks[name]), paint.Plain(" "+name))
		if slices.Contains(excused, name) {
			check = paint.Cat(paint.Warn("!"), paint.Plain(" "+name), paint.Muted(" (no new failure)"))
		}
		checks = append(checks, check)
	}
	p.field("Checks", paint.Join(paint.Space(2), checks...))
	effort := []string{words.Plural(result.Turns, "turn"), words.Plural(result.Rounds, "round"), text.Clock(result.Elapsed.Std())}
	if n := len(p.run.Regressions); n > 0 {
		effort = append(effort, fmt.Sprintf("%s back", words.Plural(n, "way")))
	}
	p.field("Took", paint.Dotted(paint.Plain(strings.Join(effort, " · ")), paint.Plain(text.SpentInAll(result.CostUSD, result.UnpricedTokens))))
	p.field("Package", paint.Muted(result.Package))
}

// Command is the target of a line that names a shell command, which is what a copy takes.
type Command string

// next writes the next step. The summary's first line stands for its command too.
func (p *page) next(hint string) {
	p.field("Next", paint.Markdown(hint).Bold())
	if parts := strings.Split(hint, "`"); len(parts) >= 3 {
		p.items[0].Target, p.items[len(p.items)-1].Target = Command(parts[1]), Command(parts[1])
	}
}
