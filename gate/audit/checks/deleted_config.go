package checks

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
	"loopgate/state"
)

// toolsWithOwnConfig have a configuration file with their name in it.
var toolsWithOwnConfig = append([]string{"jest", "vitest", "mocha", "pytest", "playwright", "nextest", "karma", "nyc", "c8", "coverage", "tsconfig.json"}, linters...)

// deletedConfig finds a tool's own file of settings that is gone, with nothing in its place.
func (k checker) deletedConfig(f *change.File) {
	isRenamedAway := f.Status == state.Renamed && !change.IsCheckConfig(f.Path)
	if f.Status != state.Deleted && !isRenamedAway {
		return
	}
	tool := toolConfiguredBy(f.OldPath)
	if tool == "" || change.IsAuxiliary(f.OldPath) {
		return
	}
	isReplaced := k.AnyFile(func(other *change.File) bool { return other != f && gainsToolConfig(other) })
	if !isReplaced && k.mayHoldCode(path.Dir(f.OldPath)) {
		k.Review(runnerWeakened, f.OldPath, 1, "the settings of "+change.Quote(tool)+" are gone, and no others take their place")
	}
}

// toolConfiguredBy returns the tool whose settings the file is named for, or "". A list of files to ignore does not count.
func toolConfiguredBy(name string) string {
	base := path.Base(name)
	if !change.IsCheckConfig(name) || strings.HasSuffix(base, "ignore") {
		return ""
	}
	for _, tool := range toolsWithOwnConfig {
		if strings.Contains(base, tool) {
			return tool
		}
	}
	return ""
}

func gainsToolConfig(f *change.File) bool {
	return change.IsCheckConfig(f.Path) && slices.ContainsFunc(toolsWithOwnConfig, func(tool string) bool {
		isToolsNewFile := f.Status == state.Added && strings.Contains(path.Base(f.Path), tool)
		return isToolsNewFile || strings.Count(f.New.Text, tool) > strings.Count(f.Old.Text, tool)
	})
}

func (k checker) mayHoldCode(folder string) bool {
	if k.Tree == nil || folder == "." {
		return true
	}
	for name := range k.Tree.Entries {
		if strings.HasPrefix(name, folder+"/") && source.IsCode(name) {
			return true
		}
	}
	return false
}
