package files

import (
	"loopgate/gate/audit/change"
	"loopgate/gate/lock"
	"loopgate/gate/probe/saved"
	"loopgate/gate/source"
	"loopgate/state"
)

const protected = "protected"

// protectedFiles reports the files that the lock keeps a maker from changing. Anyone else's change to them is for a person to see.
func protectedFiles(c *change.Change, protect []string) {
	for _, f := range c.Files {
		isDeclared := f.Status == state.Added || len(c.Retired) > 0
		if saved.IsFile(f.Path) && isDeclared {
			continue
		}
		isConfiguration := lock.IsConfiguration(f.OldPath) || lock.IsConfiguration(f.Path)
		isProtected := source.Matches(protect, f.OldPath) && !c.IsRegenerated(f) && !isTestersWork(f)
		if isConfiguration || isProtected {
			c.Review(protected, f.OldPath, 1, "this file is protected, or is loopgate's own configuration")
		}
	}
}

// isTestersWork recognizes what a tester may do even under a protected path: write tests, and add data for them.
func isTestersWork(f *change.File) bool {
	isCodeOrNew := source.IsCode(f.Path) || f.Status == state.Added
	return source.IsTest(f.Path) && isCodeOrNew
}
