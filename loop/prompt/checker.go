package prompt

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/gate/census"
	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
)

func evidence(slice *state.Slice) []string {
	const casesShown = 30
	var lines []string
	if gate := slice.Gate; gate == nil {
		lines = append(lines, "This change has no gate of its own.")
	} else {
		lines = append(lines, fmt.Sprintf("The gate `%s` is green. %s", gate.Command, loop.DescribeProof(gate)))
		for _, result := range gate.Red[:min(len(gate.Red), casesShown)] {
			line := "Case: " + result.Name
			if result.Criterion > 0 {
				line = fmt.Sprintf("Case for criterion %d: %s", result.Criterion, result.Name)
			}
			if result.Outcome == state.Passed {
				line += " (passed before too)"
			}
			lines = append(lines, line)
		}
		if gate.Joined {
			lines = append(lines, "Cases that the maker had not seen pass too.")
		}
		if gate.Weak != "" {
			lines = append(lines, "The gate is weak: "+gate.Weak)
		}
	}
	lines = append(lines, loop.RetiredTests(slice)...)
	for _, test := range slice.Audit.OldTests {
		if test.Why == "" {
			lines = append(lines, loop.DescribeOldTest(test))
		}
	}
	for _, check := range slice.Verified.Checks {
		line := fmt.Sprintf("Check %s: %s", check.Name, check.Outcome)
		if len(check.Known) > 0 {
			line += ", as it did before the change"
		}
		if named := census.Without(check.Known, []string{census.Unnamed}); len(named) > 0 {
			line += ", in " + words.ListAtMost(census.Leaves(named), maxKnown)
		}
		lines = append(lines, line)
	}
	for _, finding := range slice.Audit.Findings {
		lines = append(lines, "Audit, "+finding.String())
	}
	return lines
}

func earlierFindings(run *state.Run, lane *state.Lane) []string {
	var lines []string
	for _, turn := range run.TurnsOf(state.Checker, lane.Slice.ID) {
		if turn.Ended.Reply.Verify == nil {
			continue
		}
		for _, objection := range turn.Ended.Reply.Verify.Findings {
			line := objection.String()
			if ruling, ruled := run.Rulings[objection.ID()]; ruling.Overruled {
				line += " (the person overruled this)"
			} else if ruled {
				line += " (the person upheld this)"
			}
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// probesOf returns what each probe last saw of the lane's work. The gate's probes run first, and so come first.
func probesOf(run *state.Run, lane *state.Lane) []state.ProbeResult {
	var probes []state.ProbeResult
	for _, checked := range run.Checks {
		if checked.Tree != lane.Tree {
			continue
		}
		for _, probe := range checked.ProbeResults {
			isSame := func(other state.ProbeResult) bool {
				return other.Probe == probe.Probe && other.Viewport == probe.Viewport
			}
			if i := slices.IndexFunc(probes, isSame); i >= 0 {
				probes[i] = probe
			} else {
				probes = append(probes, probe)
			}
		}
	}
	return probes
}

// Screenshots lists those that the lane's next turn should see, relative to the run's folder.
func Screenshots(run *state.Run, lane *state.Lane) []string {
	const shown = 8
	if lane.Stage() != state.StageVerify {
		if feedback := lane.Visit().Feedback; feedback != nil {
			return feedback.Screenshots
		}
		return nil
	}
	var screenshots []string
	for _, probe := range probesOf(run, lane) {
		if probe.Screenshot != "" && len(screenshots) < shown {
			screenshots = append(screenshots, probe.Screenshot)
		}
	}
	return screenshots
}

// console gives each probe's last console lines. A line that both of its viewports logged is given once.
func console(probes []state.ProbeResult) string {
	const shownOfEach, shown = 5, 20
	var lines []string
	for _, probe := range probes {
		for _, logged := range probe.Console[max(0, len(probe.Console)-shownOfEach):] {
			if line := probe.Probe + ": " + logged; !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return strings.Join(lines[:min(len(lines), shown)], "\n")
}
