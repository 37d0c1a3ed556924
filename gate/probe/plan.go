package probe

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/state/lazy"
)

var defaultViewports = []string{"1280x800", "390x844"}

// probeRun is one probe in one viewport, and what came of it.
type probeRun struct {
	state.ProbeResult
	probe state.Probe
	// screenshotName is the name that its screenshot gets.
	screenshotName string
	skipped        bool
	// invalid is set when no application could satisfy the probe as it is written.
	invalid bool
	// serverFault is set when the servers' logs may show the cause.
	serverFault bool
}

func (run *probeRun) name() string {
	if run.Viewport == "" {
		return run.Probe
	}
	return run.Probe + state.NameSeparator + run.Viewport
}

func (run *probeRun) fail(format string, args ...any) {
	run.Problems = append(run.Problems, truncate(fmt.Sprintf(format, args...), maxLine))
}

// plan returns, for each probe, a run for each of its viewports. A title that is taken gets a number.
func plan(probes []state.Probe) [][]*probeRun {
	var groups [][]*probeRun
	var names []string
	for i, probe := range probes {
		name := probe.Title()
		for n := 2; slices.Contains(names, name); n++ {
			name = fmt.Sprintf("%s (%d)", probe.Title(), n)
		}
		names = append(names, name)
		viewports := probe.Viewports
		if probe.Path == "" {
			viewports = []string{""}
		} else if len(viewports) == 0 {
			viewports = defaultViewports
		}
		var group []*probeRun
		for _, viewport := range viewports {
			group = append(group, &probeRun{
				ProbeResult: state.ProbeResult{Probe: name, Viewport: viewport, URL: probe.Path + probe.Request},
				probe:       probe, screenshotName: fmt.Sprintf("%d-%s-%s.png", i+1, slug(name), viewport),
			})
		}
		groups = append(groups, group)
	}
	return groups
}

var slugWord = lazy.Regexp(`[a-z0-9]+`)

// slug makes a name safe for a file.
func slug(name string) string {
	joined := strings.Join(slugWord().FindAllString(strings.ToLower(name), -1), "-")
	return joined[:min(len(joined), 40)]
}
