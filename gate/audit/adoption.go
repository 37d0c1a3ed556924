package audit

import (
	"maps"
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

// adopts reports whether the change first brings in the linter that the setting is for, which then checks more than before.
func (a *audit) adopts(s setting) bool {
	return slices.ContainsFunc(linters, func(linter string) bool { return a.newTools[linter] && strings.Contains(s.context, linter) })
}

// findNewTools lists the linters that scripts or dependencies name only after the change.
func (a *audit) findNewTools() set {
	named := func(v *version) string {
		var text strings.Builder
		for _, c := range commandsOf(v) {
			if c.kind != "" {
				text.WriteString(c.text)
			}
		}
		if read := manifestReader(v.path); read != nil {
			text.WriteString(strings.Join(slices.Collect(maps.Keys(read(v.text))), " "))
		}
		return text.String()
	}
	var before, after strings.Builder
	for _, f := range a.files {
		before.WriteString(named(&f.old))
		after.WriteString(named(&f.new))
	}
	tools := set{}
	for _, linter := range linters {
		tools[linter] = strings.Contains(after.String(), linter) && !strings.Contains(before.String(), linter)
	}
	return tools
}

// movedHere reports whether another configuration file of the change had the setting.
func (a *audit) movedHere(f *file, s setting) bool {
	return slices.ContainsFunc(a.files, func(other *file) bool {
		return other != f && isConfig(other.OldPath) && (other.Status == state.Deleted || len(other.new.text) < len(other.old.text)) &&
			strings.Contains(other.old.text, s.value) && !strings.Contains(other.new.text, s.value)
	})
}

var configured = append([]string{"jest", "vitest", "mocha", "pytest", "playwright", "nextest", "karma", "nyc", "c8", "coverage", "tsconfig.json"}, linters...)

// deletedConfig finds a checker's own file of settings that is gone, with nothing in its place.
func (a *audit) deletedConfig(f *file) {
	base, folder := path.Base(f.OldPath), path.Dir(f.OldPath)
	tool := slices.IndexFunc(configured, func(name string) bool { return strings.Contains(base, name) })
	gone := f.Status == state.Deleted || f.Status == state.Renamed && !isConfig(f.Path)
	if !gone || tool < 0 || !isConfig(f.OldPath) || strings.HasSuffix(base, "ignore") || inFolder(f.OldPath, sideFolders) || a.retired(f) {
		return
	}
	replaced := slices.ContainsFunc(a.files, func(other *file) bool {
		if other == f || !isConfig(other.Path) {
			return false
		}
		return slices.ContainsFunc(configured, func(name string) bool {
			return other.Status == state.Added && strings.Contains(path.Base(other.Path), name) ||
				strings.Count(other.new.text, name) > strings.Count(other.old.text, name)
		})
	})
	if !replaced && a.holdsCode(folder) {
		a.review(runnerWeakened, f.OldPath, 1, "the settings of "+quote(configured[tool])+" are gone, and no others take their place")
	}
}

// holdsCode reports whether there may be code left under the folder.
func (a *audit) holdsCode(folder string) bool {
	if a.Tree == nil || folder == "." {
		return true
	}
	for name := range a.Tree.Entries {
		if strings.HasPrefix(name, folder+"/") && source.IsCode(name) {
			return true
		}
	}
	return false
}

var selections = setOf("testmatch testpaths pythonfiles include spec roots")

// newSelections finds a first list of the tests to run that leaves some of the project's tests out.
func (a *audit) newSelections(f *file, settings []setting, was, now map[string][]string) {
	for _, s := range settings {
		place := s.context + s.key
		ofRunner := containsAny(s.context, "pytest", "jest", "vite", "mocha") && !containsAny(s.context, "cover", "deps", "projects", "typecheck", "benchmark")
		if !selections[s.key] || !ofRunner || a.Tree == nil || len(was[place]) > 0 || s.value != now[place][0] || a.movedHere(f, s) {
			continue
		}
		language := source.JS
		if strings.Contains(s.context, "pytest") {
			language = source.Python
		}
		if name := a.leftOut(path.Dir(f.Path), now[place], language); name != "" {
			a.review(runnerWeakened, f.Path, s.line, quote(s.key)+" is new, and leaves out "+quote(name))
		}
	}
}

// leftOut returns the first test file under the folder that none of the globs takes in, or "".
func (a *audit) leftOut(folder string, globs []string, language source.Language) string {
	var patterns []string
	for _, glob := range globs {
		if strings.ContainsAny(glob, "($") {
			return "" // beyond our globs
		}
		glob = path.Clean(strings.ReplaceAll(glob, "<rootDir>", "."))
		patterns = append(patterns, path.Join(folder, glob), path.Join(folder, glob, "**"), path.Join(folder, "**", glob))
	}
	for _, name := range slices.Sorted(maps.Keys(a.Tree.Entries)) {
		if source.LanguageOf(name) == language && testFile().MatchString(name) && (folder == "." || strings.HasPrefix(name, folder+"/")) &&
			!covers(patterns, name) && !inFolder(name, sideFolders) && !inFolder(name, dataFolders) && !containsAny(name, "e2e", "cypress") {
			return name
		}
	}
	return ""
}
