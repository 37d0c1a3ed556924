package checks

import (
	"maps"
	"path"
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

var selectionKeys = source.SetOf("testmatch testpaths pythonfiles include spec roots")

// firstTestSelection finds a list of the tests to run, where there was none, that leaves some of the project's tests out.
// It acts on the first of the list's globs, so that the list is reported once.
func (k checker) firstTestSelection(f *change.File, s setting, globs []string) {
	isOfRunner := s.isUnder("pytest", "jest", "vite", "mocha") && !s.isUnder("cover", "deps", "projects", "typecheck", "benchmark")
	startsSelection := selectionKeys[s.key] && isOfRunner && s.value == globs[0]
	if !startsSelection || k.Tree == nil || k.movedFromOtherFile(f, s) {
		return
	}
	lang := source.JS
	if s.isUnder("pytest") {
		lang = source.Python
	}
	if name := k.firstTestLeftOut(path.Dir(f.Path), globs, lang); name != "" {
		k.Review(runnerWeakened, f.Path, s.line, change.Quote(s.key)+" is new, and leaves out "+change.Quote(name))
	}
}

// firstTestLeftOut returns the first test file under the folder that none of the globs includes, or "".
func (k checker) firstTestLeftOut(folder string, globs []string, lang source.Language) string {
	var patterns []string
	for _, glob := range globs {
		if strings.ContainsAny(glob, "($") {
			return "" // an extended glob or a regular expression, which cannot be matched here
		}
		glob = path.Clean(strings.ReplaceAll(glob, "<rootDir>", "."))
		patterns = append(patterns, path.Join(folder, glob), path.Join(folder, glob, "**"), path.Join(folder, "**", glob))
	}
	for _, name := range slices.Sorted(maps.Keys(k.Tree.Entries)) {
		isInFolder := folder == "." || strings.HasPrefix(name, folder+"/")
		if isInFolder && source.LanguageOf(name) == lang && isUsuallyRun(name) && !change.Covers(patterns, name) {
			return name
		}
	}
	return ""
}

func isUsuallyRun(name string) bool {
	isSetApart := change.IsAuxiliary(name) || change.IsInDataFolder(name) || source.ContainsAny(name, "e2e", "cypress")
	return !isSetApart && testFile().MatchString(name)
}
