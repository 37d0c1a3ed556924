package project

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/probe/saved"
	"loopgate/state"
)

// SavedProbes reads a tree's saved probes, by file.
func SavedProbes(ctx context.Context, view *git.View) (map[string][]state.Probe, error) {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(view.Entries)), func(file string) bool { return !saved.IsFile(file) })
	files, err := view.Read(ctx, names...)
	byFile := map[string][]state.Probe{}
	for file, content := range files {
		if byFile[file], err = saved.Decode(content); err != nil {
			return nil, state.Hinted("mend or delete that file", "%s: %w", file, err)
		}
	}
	return byFile, err
}

// probeChecks returns the runtime checks of the configuration and of the tree.
func probeChecks(ctx context.Context, view *git.View, configured []state.Probe) ([]state.Check, error) {
	byFile, err := SavedProbes(ctx, view)
	var all []state.Probe
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		for _, probe := range byFile[file] {
			if slices.ContainsFunc(all, func(earlier state.Probe) bool { return earlier.Title() == probe.Title() }) {
				probe.Name = probe.Title() + " (" + strings.TrimSuffix(path.Base(file), ".toml") + ")"
			}
			all = append(all, probe)
		}
	}
	var checks []state.Check
	if len(configured) > 0 {
		checks = append(checks, saved.AsCheck("probes", configured))
	}
	if len(all) > 0 {
		checks = append(checks, saved.AsCheck(saved.CheckName, all))
	}
	return checks, err
}
