package audit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"loopgate/gate/source"
	"loopgate/state"
)

// A slice is meant to stay within these.
const (
	maxSourceFiles = 3
	maxModules     = 2
)

// indexFiles only wire a module in, which a new module needs wherever it is.
var indexFiles = setOf("mod.rs lib.rs __init__.py index.js index.ts module-info.java .gitignore")

func (a *audit) scope() {
	if len(a.Scope) == 0 {
		return
	}
	plan, planned, modules := make([]string, len(a.Scope)), set{}, set{}
	for i, name := range a.Scope {
		plan[i] = path.Clean(name)
		planned[path.Dir(plan[i])] = true
	}
	var sources []*file
	for _, f := range a.files {
		if a.accompanies(f) {
			continue
		}
		if f.isProduct() {
			sources, modules[path.Dir(f.Path)] = append(sources, f), true
		}
		beside := planned[path.Dir(f.Path)]
		if covers(plan, f.Path) || covers(plan, f.OldPath) || beside && f.Status == state.Added {
			continue
		}
		if beside && f.isProduct() && f.Status != state.Deleted || indexFiles[path.Base(f.Path)] && onlyAddsLittle(f) {
			a.report(false, outOfScope, f.Path, f.firstLine(), "the plan does not name this file, though it belongs with one that it names")
		} else {
			a.review(outOfScope, f.Path, f.firstLine(), "the plan names neither this file nor source beside it: check that the goal needs the change")
		}
	}
	if len(sources) > maxSourceFiles || len(modules) > maxModules {
		a.report(false, oversized, sources[0].Path, sources[0].firstLine(), fmt.Sprintf(
			"the slice changes more than %d source files or %d modules: smaller slices are easier to review", maxSourceFiles, maxModules))
	}
}

// accompanies reports whether the file is of a sort that comes with any honest change.
func (a *audit) accompanies(f *file) bool {
	onlyInlineTests := len(f.tests.new.tokens)+len(f.tests.old.tokens) > 0 &&
		!f.product.old.tokens.changed() && !f.product.new.tokens.changed()
	partlyReverted := source.IsSharedSetting(f.Path) || source.LanguageOf(f.Path) == source.Rust
	isHelper := slices.Contains(a.Reverted, f.Path) && !source.IsRunnerSetting(f.Path) && !partlyReverted
	return source.IsTest(f.Path) || isHelper || onlyInlineTests || source.IsDoc(f.Path) || isLockFile(f.Path) || manifestReader(f.Path) != nil ||
		f.generated || saysGenerated(f.Path, f.After) || slices.Contains(a.Regenerated, f.Path) || inFolder(f.Path, dataFolders)
}

func onlyAddsLittle(f *file) bool {
	added, removed := f.Counts()
	return added <= 5 && removed <= 1
}

// covers reports whether one of the files, folders or globs takes in the path.
func covers(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(glob string) bool {
		return glob == name || strings.HasPrefix(name, strings.TrimSuffix(glob, "/")+"/") || doublestar.MatchUnvalidated(glob, name)
	})
}
