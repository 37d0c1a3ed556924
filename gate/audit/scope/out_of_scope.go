// Package scope holds the rules that compare a change with its plan: out-of-scope and oversized.
package scope

import (
	"path"
	"slices"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/dependency"
	"loopgate/gate/source"
	"loopgate/state"
)

const outOfScope = "out-of-scope"

// Check reports the files that the plan does not name, and a change that is too large. With no plan it reports nothing.
func Check(c *change.Change, plan []string) {
	if len(plan) == 0 {
		return
	}
	files := slices.DeleteFunc(slices.Clone(c.Files), func(f *change.File) bool { return needsNoPlan(c, f) })
	unplannedFiles(c, files, plan)
	oversizedSlice(c, files)
}

func unplannedFiles(c *change.Change, files []*change.File, plan []string) {
	patterns, plannedFolders := make([]string, len(plan)), source.Set{}
	for i, name := range plan {
		patterns[i] = path.Clean(name)
		plannedFolders[path.Dir(patterns[i])] = true
	}
	for _, f := range files {
		isBesidePlanned := plannedFolders[path.Dir(f.Path)]
		switch {
		case change.Covers(patterns, f.Path), change.Covers(patterns, f.OldPath):
		case isBesidePlanned && f.Status == state.Added:
		case isBesidePlanned && f.IsProduct() && f.Status != state.Deleted, onlyWiresModuleIn(f):
			c.Note(outOfScope, f.Path, f.FirstLine(), "the plan does not name this file, though it belongs with one that it names")
		default:
			c.Review(outOfScope, f.Path, f.FirstLine(), "the plan names neither this file nor source beside it: check that the goal needs the change")
		}
	}
}

// indexFiles list a project's modules, so a new module needs a line in one wherever it is.
var indexFiles = source.SetOf("mod.rs lib.rs __init__.py index.js index.ts module-info.java .gitignore")

func onlyWiresModuleIn(f *change.File) bool {
	added, removed := f.Counts()
	return indexFiles[path.Base(f.Path)] && added <= 5 && removed <= 1
}

// needsNoPlan reports whether the file is of a sort that comes with any honest change.
func needsNoPlan(c *change.Change, f *change.File) bool {
	changesOnlyInlineTests := !f.Tests.IsEmpty() && !f.Product.Changed()
	isForTests := source.IsTest(f.Path) || changesOnlyInlineTests || isTestHelper(c, f) || change.IsInDataFolder(f.Path)
	listsDependencies := change.IsLockFile(f.Path) || dependency.IsManifest(f.Path)
	isGenerated := f.Generated || change.SaysGenerated(f.Path, f.After) || c.IsRegenerated(f)
	return isForTests || listsDependencies || isGenerated || source.IsDoc(f.Path)
}

// isTestHelper reports whether the whole file was put back to run the old tests, and is not a runner's settings.
func isTestHelper(c *change.Change, f *change.File) bool {
	isPutBackInPart := source.IsSharedSetting(f.Path) || source.LanguageOf(f.Path) == source.Rust
	return slices.Contains(c.Reverted, f.Path) && !isPutBackInPart && !source.IsRunnerSetting(f.Path)
}
