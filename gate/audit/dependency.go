package audit

import (
	"path"
	"slices"
	"strings"
)

// requirements maps each dependency of a manifest to its version or origin.
type requirements map[string]string

func (a *audit) dependencies() {
	allowed := set{}
	for _, request := range a.Allowed {
		for word := range strings.FieldsSeq(request) {
			allowed[canonical(requestedName(word))] = true
		}
	}
	for _, f := range a.files {
		read := manifestReader(f.Path)
		if read == nil || f.generated || inFolder(f.Path, dataFolders) {
			continue
		}
		before, lines := read(f.old.text), linesByWord(&f.new)
		for name, now := range read(f.new.text) {
			was, known := before[name]
			text := "adds the dependency " + quote(name+" "+now)
			if known {
				text = "changes the dependency " + quote(name) + " to " + quote(now)
			}
			// What an allowed package brings with it was allowed with it.
			permitted := isAllowed(allowed, name) || len(allowed) > 0 && strings.HasSuffix(now, indirect)
			if !known || strings.TrimSuffix(was, indirect) != strings.TrimSuffix(now, indirect) {
				a.report(!permitted, dependency, f.Path, max(lines[name], f.firstLine()), text)
			}
		}
	}
}

func isAllowed(allowed set, name string) bool {
	_, artifact, _ := strings.Cut(name, ":")
	if allowed[canonical(name)] || artifact != "" && allowed[canonical(artifact)] {
		return true
	}
	for request := range allowed { // a Go package may be asked for by a path inside its module
		if strings.HasPrefix(request, canonical(name)+"/") {
			return true
		}
	}
	return false
}

// requestedName drops the version from requests such as left-pad@1 and requests>=2.
func requestedName(request string) string {
	if end := strings.IndexAny(request[1:], "@=<>~!^[;"); end >= 0 {
		return request[:end+1]
	}
	if parts := strings.Split(request, ":"); len(parts) > 2 {
		return parts[0] + ":" + parts[1]
	}
	return request
}

func canonical(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "-")) }

// linesByWord gives the first added line that holds each word.
func linesByWord(v *version) map[string]int {
	lines := map[string]int{}
	for number, line := range v.changedLines() {
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\"'=<>~![,", r) }) {
			if lines[word] == 0 {
				lines[word] = number
			}
		}
	}
	return lines
}

// manifestReader returns what reads the file's dependencies, or nil if it is no manifest.
func manifestReader(name string) func(text string) requirements {
	switch base := path.Base(name); {
	case base == "go.mod":
		return goRequirements
	case base == "package.json" || base == "composer.json":
		return jsonRequirements
	case slices.Contains([]string{"Cargo.toml", "pyproject.toml", "Pipfile", "libs.versions.toml"}, base):
		return tomlRequirements
	case path.Ext(base) == ".txt" || path.Ext(base) == ".in":
		if strings.Contains(base, "requirements") || path.Base(path.Dir(name)) == "requirements" {
			return pipRequirements
		}
	case base == "setup.py" || base == "setup.cfg":
		return setupRequirements
	case base == "pom.xml":
		return matching(mavenDependency)
	case base == "build.gradle" || base == "build.gradle.kts":
		return matching(gradleDependency)
	case base == "Gemfile":
		return matching(gem)
	case base == ".gitmodules":
		return matching(submodule)
	}
	return nil
}
