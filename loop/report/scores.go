package report

import (
	"fmt"
	"slices"

	"loopgate/loop/view"
	"loopgate/state"
)

// score counts how many of some things are good.
type score struct {
	good, all int
	anyBad    bool
}

func (s *score) add(tone view.Tone) {
	s.all++
	switch tone {
	case view.Good:
		s.good++
	case view.Bad:
		s.anyBad = true
	}
}

// item links the score to a part of the page. It has no text if nothing was counted.
func (s score) item(label, anchor string) item {
	it := item{Label: label, Anchor: anchor, Text: fmt.Sprintf("%d of %d", s.good, s.all), Tone: view.Doubt}
	switch {
	case s.all == 0:
		return item{}
	case s.anyBad:
		it.Tone = view.Bad
	case s.good == s.all:
		it.Tone = view.Good
	}
	return it
}

// scores gives the evidence at a glance. What was not measured has no score.
func (c *content) scores(run *state.Run) []item {
	if len(run.Slices) == 0 {
		return nil
	}
	var criteria, checks, probes, lines, branches score
	for _, criterion := range c.Criteria() {
		criteria.add(criterion.Standing.Tone)
	}
	for _, row := range c.CheckRows {
		if !row.notDue {
			checks.add(row.Standing.Tone)
		}
	}
	for _, probe := range c.Probes {
		probes.add(probe.After.Standing.Tone)
	}
	if c.Coverage != nil {
		lines = score{good: c.Coverage.Lines.Hit, all: c.Coverage.Lines.Total}
		branches = score{good: c.Coverage.Branches.Hit, all: c.Coverage.Branches.Total}
	}
	items := []item{
		criteria.item("Criteria met", "criteria"),
		checks.item("Checks green", "checks"),
		probes.item("Probes green", "probes"),
		countMutants(run).item(),
		lines.item("Lines covered", "changes"),
		branches.item("Branches covered", "changes"),
		checkerItem(run),
	}
	return slices.DeleteFunc(items, func(it item) bool { return it.Text == "" })
}

// mutantCount sums the slices' mutants.
type mutantCount struct{ planned, tried, caught, survived int }

func countMutants(run *state.Run) mutantCount {
	var count mutantCount
	for _, slice := range run.Slices {
		if strength := view.CurrentStrength(slice); strength != nil {
			count.planned += strength.Planned
			count.tried += strength.Tried
			count.caught += strength.Caught
			count.survived += len(strength.Unguarded)
		}
	}
	return count
}

// idle counts those that were tried and say nothing either way, such as one that only broke the build.
func (m mutantCount) idle() int { return m.tried - m.caught - m.survived }

// item has no text if none was tried.
func (m mutantCount) item() item {
	if m.tried == 0 {
		return item{}
	}
	text := fmt.Sprintf("%d of %d tried, of %d planned", m.caught, m.tried, m.planned)
	it := item{Label: "Mutants caught", Anchor: "changes", Text: text, Tone: view.Doubt}
	if m.caught > 0 && m.survived == 0 {
		it.Tone = view.Good
	}
	return it
}

// checkerItem gives the gravest of the slices' reviews, or says that the checker did not see them all.
func checkerItem(run *state.Run) item {
	var reviews []view.Standing
	for _, slice := range run.Slices {
		if review, _ := view.LatestReview(run, slice); review != nil {
			reviews = append(reviews, view.ReviewStanding(run, review))
		}
	}
	if len(reviews) == 0 {
		return item{}
	}
	gravest := slices.MinFunc(reviews, func(a, b view.Standing) int { return view.CompareTones(a.Tone, b.Tone) })
	it := item{Label: "Checker", Anchor: "timeline", Text: gravest.Word, Tone: gravest.Tone}
	if gravest.Tone == view.Good && len(reviews) < len(run.Slices) {
		it.Text, it.Tone = fmt.Sprintf("saw %d of %d", len(reviews), len(run.Slices)), view.Doubt
	}
	return it
}
