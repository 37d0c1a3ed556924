package audit

import (
	"slices"

	"loopgate/adapters/git"
	"loopgate/gate/lock"
	"loopgate/gate/probe/saved"
	"loopgate/gate/source"
	"loopgate/state"
)

// unreadableSources reports the source files that no other rule could read.
func (a *audit) unreadableSources() {
	for _, change := range a.Changes {
		isSource := source.IsCode(change.Path) && change.NewMode != git.ModeSubmodule
		hasNoText := change.Binary || change.Huge
		if isSource && hasNoText && change.Status != state.Deleted {
			a.review(unreadable, change.Path, 1, "this source file holds a NUL byte or is huge, so the audit could not read it")
		}
	}
}

// protectedFiles reports what the lock keeps a maker from. Anyone else's change to it is for a person to see.
func (a *audit) protectedFiles() {
	for _, change := range a.Changes {
		declared := change.Status == state.Added || len(a.Retired) > 0
		if saved.IsFile(change.Path) && declared {
			continue
		}
		isConfiguration := lock.IsConfiguration(change.OldPath) || lock.IsConfiguration(change.Path)
		if isConfiguration || a.isProtected(change) {
			a.review(protected, change.OldPath, 1, "this file is protected, or is loopgate's own configuration")
		}
	}
}

func (a *audit) isProtected(change state.FileChange) bool {
	if !source.Matches(a.Protect, change.OldPath) || slices.Contains(a.Regenerated, change.Path) {
		return false
	}
	// A tester may write tests under a protected path, and add data for them.
	isTestersOwn := source.IsTest(change.Path) && (change.Status == state.Added || source.IsCode(change.Path))
	return !isTestersOwn
}
