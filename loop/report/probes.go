package report

import (
	"slices"
	"strconv"
	"strings"

	"loopgate/state"
)

// comparison is one probe in one viewport, before the change and on the final work.
type comparison struct {
	Probe, Viewport string
	Before, After   probeSide
}

// probeSide is one side of a comparison. Its URL is empty if the probe did not run there.
type probeSide struct {
	state.ProbeResult
	When, Outcome string
	Tone          tone
	// Log is the application's output.
	Log string
}

// Sides lists the two views in order.
func (c comparison) Sides() []probeSide { return []probeSide{c.Before, c.After} }

// Narrow reports whether the viewport is a phone's.
func (c comparison) Narrow() bool {
	text, _, _ := strings.Cut(c.Viewport, "x")
	width, err := strconv.Atoi(text)
	return err == nil && width < 600
}

// comparisonsOf pairs each probe's first sighting of the old code with its last of the final work.
func comparisonsOf(run *state.Run) []comparison {
	old := oldTrees(run)
	var all []comparison
	for _, checked := range run.Checks {
		if !old[checked.Tree] && checked.Tree != run.Focus().Tree {
			continue
		}
		for _, seen := range checked.ProbeResults {
			at := slices.IndexFunc(all, func(c comparison) bool { return c.Probe == seen.Probe && c.Viewport == seen.Viewport })
			if at < 0 {
				at, all = len(all), append(all, comparison{
					Probe: seen.Probe, Viewport: seen.Viewport,
					Before: probeSide{When: "Before", Outcome: "not run", Tone: plain}, After: probeSide{When: "After", Outcome: "not run", Tone: plain},
				})
			}
			if old[checked.Tree] && all[at].Before.Tone == plain {
				all[at].Before.show(seen, checked.Log)
			}
			if checked.Tree == run.Focus().Tree {
				all[at].After.show(seen, checked.Log)
			}
		}
	}
	// A probe that never saw the final work is of interest only while something still asks for it.
	all = slices.DeleteFunc(all, func(c comparison) bool { return len(run.Slices) == 0 || c.After.Tone == plain && !wanted(run, c.Probe) })
	slices.SortStableFunc(all, func(a, b comparison) int { return gravity(a.After.Tone) - gravity(b.After.Tone) })
	return all
}

// oldTrees are those that hold none of a maker's work on their slice.
func oldTrees(run *state.Run) map[string]bool {
	trees := map[string]bool{run.Start.Tree: true}
	for _, slice := range run.SlicesByID {
		for _, gate := range slice.Gates {
			trees[gate.Tree] = true
		}
	}
	return trees
}

func wanted(run *state.Run, name string) bool {
	var probes []state.Probe
	for _, check := range run.Project.Checks {
		probes = append(probes, check.Probes...)
	}
	for _, slice := range reported(run) {
		if slice.Gate != nil {
			probes = append(probes, slice.Gate.Probes...)
		}
	}
	return slices.ContainsFunc(probes, func(probe state.Probe) bool { return probe.Title() == name })
}

func (v *probeSide) show(seen state.ProbeResult, log string) {
	v.ProbeResult, v.Log, v.Outcome, v.Tone = seen, log, string(state.Passed), good
	v.Steps = slices.DeleteFunc(slices.Clone(seen.Steps), func(step string) bool { return step == seen.URL })
	if len(seen.Problems) > 0 {
		v.Outcome, v.Tone = string(state.Failed), bad
	}
}
