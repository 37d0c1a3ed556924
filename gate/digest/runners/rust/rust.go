// Package rust knows cargo test. The compiler's errors are read by package lint.
package rust

import (
	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
)

const runnerName = "cargo test"

// Cargo is cargo test, with Rust's standard test harness.
var Cargo = runners.Runner{
	Name:           runnerName,
	NewParser:      func(runners.Stream) runners.Parser { return &parser{} },
	IsCall:         runners.WithArgument("cargo", "test"),
	Instrument:     instrument,
	Wrapped:        []string{"cargo"},
	PrepareRerun:   prepareRerun,
	LeftOutTooMany: leftOutTooMany,
}

// instrument has every target run and every test listed.
func instrument(cmd *runners.Command) {
	call := cmd.Call
	if !call.Is("cargo", "test") {
		return
	}
	added := "--no-fail-fast"
	if call.HasFlag(added) {
		added = ""
	}
	cmd.Rewrite(call.Edit(call.Index("test"), added, "-q", "--quiet"))
}

// prepareRerun lists the tests that the wrapper passes to --skip.
func prepareRerun(cmd *runners.Command, crashers []result.Crasher) error {
	return cmd.WriteScratch("cargo-crashers", runners.CrashedTests(crashers))
}

// leftOutTooMany checks the count of filtered tests, because --skip also drops a test of the same name in another target.
func leftOutTooMany(found *result.Tally, crashers []result.Crasher) bool {
	skipped := 0
	for _, crasher := range crashers {
		if crasher.Test != "" {
			skipped++
		}
	}
	return skipped > 0 && found.Filtered > skipped
}
