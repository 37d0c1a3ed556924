package digest

import (
	"path"
	"strings"

	"loopgate/gate/chain"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/runners/golang"
	"loopgate/gate/digest/runners/java"
	"loopgate/gate/digest/runners/lint"
	"loopgate/gate/digest/runners/node"
	"loopgate/gate/digest/runners/python"
	"loopgate/gate/digest/runners/rust"
)

// knownRunners lists every tool that has its own reader, in the order in which a line is offered to them.
// Test runners come before linters, since a failed test's message can look like a finding.
var knownRunners = []runners.Runner{
	golang.Test,
	node.TAP,
	node.Spec,
	python.Pytest,
	python.Unittest,
	rust.Cargo,
	node.Vitest,
	node.Playwright,
	node.Jest,
	node.Mocha,
	node.Preload,
	java.JUnit,
	lint.RustcStyle,
	lint.OneLine,
}

// runnerNamed returns the zero Runner for a name that is not in the table.
func runnerNamed(name string) runners.Runner {
	for _, runner := range knownRunners {
		if runner.Name == name {
			return runner
		}
	}
	return runners.Runner{}
}

// runnerCalledBy names the known test runner that a step starts, directly or through a launcher such as npx. It is "" if there is none.
func runnerCalledBy(step chain.Step) string {
	for i, word := range step.Words {
		program := strings.TrimSuffix(path.Base(word), ".js")
		for _, runner := range knownRunners {
			if runner.IsCall != nil && runner.IsCall(program, step.Words[i+1:]) {
				return runner.Name
			}
		}
	}
	return ""
}
