package files

import (
	"loopgate/adapters/git"
	"loopgate/gate/audit/change"
	"loopgate/gate/source"
	"loopgate/state"
)

const unreadable = "unreadable"

// unreadableSources reports the source files that no other rule could read.
func unreadableSources(c *change.Change) {
	for _, f := range c.Files {
		isSource := source.IsCode(f.Path) && f.NewMode != git.ModeSubmodule
		hasNoText := f.Binary || f.Huge
		if isSource && hasNoText && f.Status != state.Deleted {
			c.Review(unreadable, f.Path, 1, "this source file holds a NUL byte or is huge, so the audit could not read it")
		}
	}
}
