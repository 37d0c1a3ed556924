package detect

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"loopgate/adapters/shell"
	"loopgate/gate/source"
)

// manifest is a package.json.
type manifest struct {
	dir                                                 string
	Name, Main, PackageManager                          string
	Scripts                                             map[string]string
	Dependencies, DevDependencies, OptionalDependencies map[string]string
	Workspaces, Exports, Bin                            json.RawMessage
}

// readManifest ignores errors, so that a field of an odd type does not hide the others.
func readManifest(files *files, dir string) manifest {
	read := manifest{dir: dir}
	_ = json.Unmarshal([]byte(files.text(dir, "package.json")), &read)
	return read
}

func (m manifest) hasDependencies() bool {
	return len(m.Dependencies)+len(m.DevDependencies)+len(m.OptionalDependencies) > 0
}

func (m manifest) dependsOn(name string) bool {
	return m.Dependencies[name]+m.DevDependencies[name] != ""
}

// firstUsable returns the first of the scripts that can be a check, or "".
func (m manifest) firstUsable(scripts []string) string {
	for _, script := range scripts {
		text := m.fullText(script)
		if !isPlaceholder(m.Scripts[script]) && !cannotBeCheck(text) && !mentions(text, "docker", "docker-compose") {
			return script
		}
	}
	return ""
}

// fullText joins a script with those that it runs.
func (m manifest) fullText(script string) string {
	var bodies []string
	for _, name := range m.reach(script) {
		bodies = append(bodies, m.Scripts[name])
	}
	return strings.Join(bodies, "\n")
}

// reach lists a script and those that running it also runs.
func (m manifest) reach(script string) []string {
	names := slices.Sorted(maps.Keys(m.Scripts))
	reached := []string{script}
	for i := 0; i < len(reached); i++ {
		for _, name := range names {
			if !slices.Contains(reached, name) && m.runs(reached[i], name) {
				reached = append(reached, name)
			}
		}
	}
	return reached
}

// runs reports whether one script runs another directly, or has it as a hook.
func (m manifest) runs(script, name string) bool {
	if name == "pre"+script || name == "post"+script {
		return true
	}
	body := m.Scripts[script]
	if mentions(body, "npm run "+name, "npm run -s "+name, "npm "+name, "pnpm run "+name, "pnpm "+name,
		"yarn run "+name, "yarn "+name, "bun run "+name, "--run "+name) {
		return true
	}
	// These tools take patterns of script names.
	return mentions(body, "run-s", "run-p", "npm-run-all", "concurrently") && slices.ContainsFunc(shell.RoughWords(body), func(word string) bool {
		matched, _ := path.Match(strings.TrimPrefix(word, "npm:"), name)
		return matched
	})
}

// builtFolders lists the usual output folders that only the build makes.
func (m manifest) builtFolders(files *files) []string {
	if m.Scripts["build"] == "" {
		return nil
	}
	isCommitted := func(folder string) bool { return files.hasFolder(path.Join(m.dir, folder)) }
	return slices.DeleteFunc([]string{"dist", "build", "lib", "out"}, isCommitted)
}

// isImportedBuilt reports whether importing the package leads to what its build makes.
func (m manifest) isImportedBuilt(files *files) bool {
	entries := m.Main + string(m.Exports) + string(m.Bin)
	return slices.ContainsFunc(m.builtFolders(files), func(folder string) bool { return strings.Contains(entries, folder+"/") })
}

// testsNeedBuild reports whether the package's own tests read what its build makes, and do not build it first.
func (m manifest) testsNeedBuild(files *files) bool {
	folders := m.builtFolders(files)
	if len(folders) == 0 || slices.Contains(m.reach("test"), "build") {
		return false
	}
	tests := files.sample(m.dir, jsTests(files, m.dir))
	importsItself := slices.ContainsFunc([]string{m.Name, "..", "../"}, func(name string) bool {
		return name != "" && mentions(tests, "from "+name, "require "+name)
	})
	if importsItself && m.isImportedBuilt(files) {
		return true
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		return strings.Contains(tests, "./"+folder) || strings.Contains(m.Scripts["test"], folder+"/") || mentions(m.Scripts["test"], folder)
	})
}

func jsTests(files *files, dir string) []string {
	return files.below(dir, func(file string) bool { return source.LanguageOf(file) == source.JS && source.IsTest(file) })
}

// readMembers returns the packages of a workspace, each behind those that it depends on.
func readMembers(files *files, root manifest) []manifest {
	patterns := workspacePatterns(files, root)
	if len(patterns) == 0 {
		return nil
	}
	names := files.below(root.dir, func(file string) bool {
		return strings.HasSuffix(file, "/package.json") && isMember(patterns, path.Dir(file))
	})
	files.text(root.dir, names...) // one read for all
	members := make([]manifest, len(names))
	for i, name := range names {
		members[i] = readManifest(files, path.Join(root.dir, path.Dir(name)))
	}
	return needsFirst(members, func(member, other manifest) bool { return member.dependsOn(other.Name) })
}

func isMember(patterns []string, dir string) bool {
	member := false
	for _, pattern := range patterns {
		glob, negated := strings.CutPrefix(pattern, "!")
		if doublestar.MatchUnvalidated(path.Clean(glob), dir) {
			member = !negated
		}
	}
	return member
}

func workspacePatterns(files *files, root manifest) []string {
	var pnpm, yarn struct{ Packages []string }
	if yaml.Unmarshal([]byte(files.text(root.dir, "pnpm-workspace.yaml")), &pnpm) == nil && len(pnpm.Packages) > 0 {
		return pnpm.Packages
	}
	if json.Unmarshal(root.Workspaces, &yarn) != nil {
		_ = json.Unmarshal(root.Workspaces, &yarn.Packages) // the usual form is a bare list
	}
	return yarn.Packages
}
