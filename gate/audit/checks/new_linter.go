package checks

import (
	"maps"
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/dependency"
	"loopgate/gate/source"
)

// isForNewLinter reports whether the setting is for a linter that the change brings in.
// However lenient the setting, more is then checked than before.
func (k checker) isForNewLinter(s setting) bool {
	return slices.ContainsFunc(linters, func(linter string) bool { return k.newLinters[linter] && s.isUnder(linter) })
}

// newLinters holds the linters that scripts or dependencies name only after the change.
func newLinters(files []*change.File) source.Set {
	var before, after strings.Builder
	for _, f := range files {
		before.WriteString(toolsNamedBy(f.Old))
		after.WriteString(toolsNamedBy(f.New))
	}
	found := source.Set{}
	for _, linter := range linters {
		found[linter] = strings.Contains(after.String(), linter) && !strings.Contains(before.String(), linter)
	}
	return found
}

// toolsNamedBy joins a file's check commands and the names of its dependencies.
func toolsNamedBy(v change.Version) string {
	names := slices.Collect(maps.Keys(dependency.Read(v)))
	for _, line := range scriptLines(v) {
		if line.isCheck() {
			names = append(names, line.text)
		}
	}
	return strings.Join(names, " ")
}
