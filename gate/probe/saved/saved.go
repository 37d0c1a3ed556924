// Package saved holds probes as data: the files that a slice delivers them in, and the checks that run them.
// It does no I/O, so the method may use it.
package saved

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"

	"loopgate/gate/census"
	"loopgate/state"
	"loopgate/state/words"
)

// Dir is where a slice's probes are delivered, for later runs and `loopgate check` to run again.
const Dir = ".loopgate/probes"

// CheckName names the project check that runs them.
const CheckName = "saved-probes"

// IsFile reports whether the file holds a slice's probes.
func IsFile(file string) bool {
	return path.Dir(file) == Dir && path.Ext(file) == ".toml"
}

// AsCheck is the check that starts the application and runs the probes. Its Run
// holds a hash of their content, so that the same probes run only once on a tree.
func AsCheck(name string, probes []state.Probe) state.Check {
	names := make([]string, len(probes))
	for i, probe := range probes {
		names[i] = probe.Title()
	}
	sum := sha256.Sum256(Encode(probes))
	return state.Check{Name: name, Kind: state.KindRuntime, Probes: probes, Run: fmt.Sprintf("probe %s (%x)", words.List(names), sum[:3])}
}

// Unretired drops the probes that a tester has retired.
func Unretired(probes []state.Probe, retired []state.Retirement) []state.Probe {
	return slices.DeleteFunc(slices.Clone(probes), func(probe state.Probe) bool {
		return len(census.Unretired([]string{probe.Title()}, retired)) == 0
	})
}
