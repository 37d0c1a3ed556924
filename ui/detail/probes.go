package detail

import (
	"slices"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// probes lists what was last seen of the running application in the slice, each page with how it looked before.
func (p *page) probes(slice *state.Slice) {
	p.heading("Probes")
	tree := lastProbedTree(p.run, slice)
	for _, checked := range p.run.Checks {
		repeatedLater := p.run.Checked(checked.Again()) != nil
		if checked.Tree != tree || repeatedLater {
			continue
		}
		for _, probe := range checked.ProbeResults {
			p.probe(probe, screenshotBefore(p.run, slice, probe))
		}
		if checked.Unavailable != "" {
			p.bullet(Sign(view.Doubt), paint.Plain(checked.Unavailable))
		}
	}
}

// lastProbedTree returns the latest of the slice's work that a runtime check ran on, or "".
func lastProbedTree(run *state.Run, slice *state.Slice) string {
	for _, checked := range slices.Backward(run.Checks) {
		if checked.Kind == state.KindRuntime && isWorkOf(slice, checked.Tree) {
			return checked.Tree
		}
	}
	return ""
}

func isWorkOf(slice *state.Slice, tree string) bool {
	if slice.Verified != nil && slice.Verified.Tree == tree {
		return true
	}
	return slices.ContainsFunc(slice.Rounds, func(round *state.Round) bool { return round.Tree == tree })
}

func (p *page) probe(probe state.ProbeResult, before Picture) {
	item := scroll.Item{
		Lead: paint.Cat(Sign(view.ProbeStanding(probe).Tone), paint.Space(1)), Clip: true,
		Text: paint.Dotted(paint.Strong(probe.Probe), paint.Muted(probe.Viewport), paint.Muted(probe.URL)),
	}
	if probe.Screenshot != "" {
		item.Tail, item.Target = paint.Muted("screenshot ▸"), Picture(probe.Screenshot)
	}
	p.add(item)
	for _, problem := range probe.Problems {
		p.add(scroll.Item{Lead: paint.Space(2), Text: paint.Bad(problem), Target: item.Target})
	}
	if before != "" && before != Picture(probe.Screenshot) {
		p.add(scroll.Item{Lead: paint.Space(2), Text: paint.Muted("before the change"), Tail: paint.Muted("screenshot ▸"), Target: before})
	}
}

// screenshotBefore finds the same page on the code that the slice began with.
func screenshotBefore(run *state.Run, slice *state.Slice, after state.ProbeResult) Picture {
	oldTrees := []string{slice.Lane.Base}
	if slice.Gate != nil {
		oldTrees = append(oldTrees, slice.Gate.Tree)
	}
	for _, checked := range run.Checks {
		if !slices.Contains(oldTrees, checked.Tree) {
			continue
		}
		for _, probe := range checked.ProbeResults {
			if probe.Probe == after.Probe && probe.Viewport == after.Viewport {
				return Picture(probe.Screenshot)
			}
		}
	}
	return ""
}
