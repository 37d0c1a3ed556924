// Package checks holds the rules on what a project's checks run and report.
// The rule runner-weakened finds scripts, settings and code that run fewer checks than before, or report success anyway.
// The rule check-suppressed finds comments, attributes and casts that silence a linter or a type checker.
package checks

import (
	"loopgate/gate/audit/change"
	"loopgate/gate/source"
	"loopgate/state"
)

const runnerWeakened = "runner-weakened"

// checker applies runner-weakened to a change.
type checker struct {
	*change.Change
	// newLinters holds the linters that the change brings in.
	newLinters source.Set
}

// Check reports what weakens or silences the project's checks.
func Check(c *change.Change) {
	k := checker{c, newLinters(c.Files)}
	k.codeThatFixesVerdict()
	var scripts []script
	for _, f := range c.Files {
		suppressions(c, f)
		blindCasts(c, f)
		if f.Generated || change.IsInDataFolder(f.Path) {
			continue
		}
		scripts = append(scripts, newScript(c, f))
		if !c.IsRetired(f) {
			k.looserSettings(f)
			k.deletedConfig(f)
			k.substitutedModules(f)
		}
	}
	// A check that left one file may have gone to another.
	gainedBy := map[state.CheckKind][]*change.File{}
	for _, s := range scripts {
		for _, line := range s.added {
			gainedBy[line.kind] = append(gainedBy[line.kind], s.file)
		}
	}
	for _, s := range scripts {
		if len(s.old)+len(s.now) > 0 && !c.IsRetired(s.file) {
			s.lostChecks(gainedBy)
			s.editedChecks()
			s.lostFailure()
			s.tampering()
		}
	}
}
