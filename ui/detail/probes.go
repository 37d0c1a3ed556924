package detail

import (
	"slices"

	"loopgate/state"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// Picture is the target of a line that opens a screenshot. Its path is from the run's folder.
type Picture string

// probes lists what was last seen of the running application in the slice, each page with how it looked before.
func (p *page) probes(slice *state.Slice) {
	p.heading("Probes")
	var tree string
	for _, checked := range p.run.Checks {
		ownRound := slices.ContainsFunc(slice.Rounds, func(round *state.Round) bool { return round.Tree == checked.Tree })
		if checked.Kind == state.KindRuntime && (ownRound || slice.Verified != nil && slice.Verified.Tree == checked.Tree) {
			tree = checked.Tree
		}
	}
	for _, checked := range p.run.Checks {
		if checked.Tree != tree || p.run.Checked(checked.Again()) != nil {
			continue
		}
		for _, sighting := range checked.ProbeResults {
			p.sighting(sighting, p.before(slice, sighting))
		}
		if checked.Unavailable != "" {
			p.bullet(paint.Warn("!"), paint.Plain(checked.Unavailable))
		}
	}
}

func (p *page) sighting(seen state.ProbeResult, before Picture) {
	item := scroll.Item{Text: paint.Dotted(paint.Strong(seen.Probe), paint.Muted(seen.Viewport), paint.Muted(seen.URL)), Clip: true}
	if item.Lead = paint.Good("✓ "); len(seen.Problems) > 0 {
		item.Lead = paint.Bad("✗ ")
	}
	if seen.Screenshot != "" {
		item.Tail, item.Target = paint.Muted("screenshot ▸"), Picture(seen.Screenshot)
	}
	p.add(item)
	for _, problem := range seen.Problems {
		p.add(scroll.Item{Lead: paint.Space(2), Text: paint.Bad(problem), Target: item.Target})
	}
	if before != "" && before != Picture(seen.Screenshot) {
		p.add(scroll.Item{Lead: paint.Space(2), Text: paint.Muted("before the change"), Tail: paint.Muted("screenshot ▸"), Target: before})
	}
}

// before finds the same page on the code that the slice began with.
func (p *page) before(slice *state.Slice, after state.ProbeResult) Picture {
	for _, checked := range p.run.Checks {
		if checked.Tree != slice.Lane.Base && (slice.Gate == nil || checked.Tree != slice.Gate.Tree) {
			continue
		}
		for _, seen := range checked.ProbeResults {
			if seen.Probe == after.Probe && seen.Viewport == after.Viewport {
				return Picture(seen.Screenshot)
			}
		}
	}
	return ""
}
