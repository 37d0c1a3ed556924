package gate

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/census"
	"loopgate/gate/probe"
	"loopgate/state"
)

// savedProbesDir is where a slice's probes are delivered, for later runs and `loopgate check` to run again.
const savedProbesDir = ".loopgate/probes"

// SavedProbesCheck names the project check that runs them.
const SavedProbesCheck = "saved-probes"

// IsSavedProbes reports whether the file holds a slice's probes.
func IsSavedProbes(file string) bool {
	return path.Dir(file) == savedProbesDir && path.Ext(file) == ".toml"
}

// savedProbes reads a tree's saved probes, by file.
func savedProbes(ctx context.Context, view *git.View) (map[string][]state.Probe, error) {
	files, err := view.Read(ctx, slices.DeleteFunc(slices.Collect(maps.Keys(view.Entries)), func(file string) bool { return !IsSavedProbes(file) })...)
	saved := map[string][]state.Probe{}
	for file, content := range files {
		if saved[file], err = probe.Decode(content); err != nil {
			return nil, state.Hinted("mend or delete that file", "%s: %w", file, err)
		}
	}
	return saved, err
}

// probeChecks returns the runtime checks of the configuration and of the tree.
func probeChecks(ctx context.Context, view *git.View, configured []state.Probe) ([]state.Check, error) {
	saved, err := savedProbes(ctx, view)
	var all []state.Probe
	for _, file := range slices.Sorted(maps.Keys(saved)) {
		for _, each := range saved[file] {
			if slices.ContainsFunc(all, func(earlier state.Probe) bool { return earlier.Title() == each.Title() }) {
				each.Name = each.Title() + " (" + strings.TrimSuffix(path.Base(file), ".toml") + ")"
			}
			all = append(all, each)
		}
	}
	var checks []state.Check
	if len(configured) > 0 {
		checks = append(checks, ProbeCheck("probes", configured))
	}
	if len(all) > 0 {
		checks = append(checks, ProbeCheck(SavedProbesCheck, all))
	}
	return checks, err
}

// Unretired drops the probes that a tester has retired.
func Unretired(probes []state.Probe, retired []state.Retirement) []state.Probe {
	return slices.DeleteFunc(slices.Clone(probes), func(each state.Probe) bool {
		return len(census.Unretired([]string{each.Title()}, retired)) == 0
	})
}

// SaveProbes returns the tree with a slice's probes in the file of that name, and without the retired ones in others.
func (w *Workspace) SaveProbes(ctx context.Context, tree, name string, probes []state.Probe, retired []state.Retirement) (string, error) {
	if err := w.look(ctx, tree); err != nil {
		return "", err
	}
	saved, err := savedProbes(ctx, w.view)
	if err != nil {
		return "", err
	}
	own := path.Join(savedProbesDir, name+".toml")
	wanted := map[string][]state.Probe{}
	for file, old := range saved {
		if kept := Unretired(old, retired); len(kept) < len(old) || file == own {
			wanted[file] = kept
		}
	}
	if len(probes) > 0 || saved[own] != nil {
		wanted[own] = slices.DeleteFunc(slices.Clone(probes), func(each state.Probe) bool { return each.Validate() != nil })
	}
	edits := map[string]git.Entry{}
	for file, kept := range wanted {
		if edits[file] = (git.Entry{}); len(kept) > 0 {
			id, err := w.Repo.Store(ctx, probe.Encode(kept))
			if err != nil {
				return "", err
			}
			edits[file] = git.Entry{Mode: git.ModeFile, ID: id}
		}
	}
	return w.Repo.Edit(ctx, tree, edits)
}
