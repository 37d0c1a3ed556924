package report

import (
	"slices"
	"strconv"
	"strings"

	"loopgate/loop/view"
	"loopgate/state"
)

// probeComparison is one probe in one viewport, before the change and on the final work.
type probeComparison struct {
	Probe, Viewport string
	Before, After   probeSide
}

// probeSide is one side of a comparison. Its URL is empty if the probe did not run there.
type probeSide struct {
	state.ProbeResult
	When     string
	Standing view.Standing
	// Log is the application's output.
	Log string
	ran bool
}

func newProbeComparison(probe state.ProbeResult) probeComparison {
	notRun := view.OutcomeStanding("")
	return probeComparison{
		Probe: probe.Probe, Viewport: probe.Viewport,
		Before: probeSide{When: "Before", Standing: notRun}, After: probeSide{When: "After", Standing: notRun},
	}
}

func (s *probeSide) set(probe state.ProbeResult, log string) {
	s.ProbeResult = probe
	s.Steps = slices.DeleteFunc(slices.Clone(probe.Steps), func(step string) bool { return step == probe.URL })
	s.Standing = view.ProbeStanding(probe)
	s.Log = log
	s.ran = true
}

// Sides lists the two sides in order.
func (c probeComparison) Sides() []probeSide { return []probeSide{c.Before, c.After} }

// Narrow reports whether the viewport is a phone's.
func (c probeComparison) Narrow() bool {
	const phoneWidth = 600
	text, _, _ := strings.Cut(c.Viewport, "x")
	width, err := strconv.Atoi(text)
	return err == nil && width < phoneWidth
}

// probeComparisons pairs each probe's first result on the old code with its last on the final work, the gravest first.
func probeComparisons(run *state.Run, finalTree string) []probeComparison {
	if len(run.Slices) == 0 {
		return nil
	}
	old := oldTrees(run)
	var all []probeComparison
	for _, checked := range run.Checks {
		isOld, isFinal := old[checked.Tree], checked.Tree == finalTree
		if !isOld && !isFinal {
			continue
		}
		for _, probe := range checked.ProbeResults {
			at := slices.IndexFunc(all, func(c probeComparison) bool { return c.Probe == probe.Probe && c.Viewport == probe.Viewport })
			if at < 0 {
				at = len(all)
				all = append(all, newProbeComparison(probe))
			}
			if isOld && !all[at].Before.ran {
				all[at].Before.set(probe, checked.Log)
			}
			if isFinal {
				all[at].After.set(probe, checked.Log)
			}
		}
	}
	// A probe that never saw the final work is of interest only while a check or a gate still has it.
	current := currentProbes(run)
	all = slices.DeleteFunc(all, func(c probeComparison) bool { return !c.After.ran && !current[c.Probe] })
	slices.SortStableFunc(all, func(a, b probeComparison) int { return view.CompareTones(a.After.Standing.Tone, b.After.Standing.Tone) })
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

// currentProbes holds the titles of the probes of the project's checks and of the gates that stand.
func currentProbes(run *state.Run) map[string]bool {
	var probes []state.Probe
	for _, check := range run.Project.Checks {
		probes = append(probes, check.Probes...)
	}
	for _, slice := range slicesWithGates(run) {
		if slice.Gate != nil {
			probes = append(probes, slice.Gate.Probes...)
		}
	}
	titles := map[string]bool{}
	for _, probe := range probes {
		titles[probe.Title()] = true
	}
	return titles
}
