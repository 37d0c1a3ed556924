package detect

import (
	"path"
	"slices"
	"strings"

	"loopgate/state"
)

// nodeParts finds each package that stands alone, and each workspace.
func nodeParts(files *files) []part {
	var parts []part
	var claimed []string // folders whose part covers the packages below them
	hasOtherProject := files.has(".", otherManifests...)
	for _, dir := range files.folders("package.json") {
		if depth(dir) > maxDepth || withinAny(claimed, dir) {
			continue
		}
		project := newNodeProject(files, dir)
		found := project.part()
		// A package with no tests, such as one that only holds git hooks, may stand above the real ones.
		if len(project.members) > 0 || slices.ContainsFunc(found.checks, isTestCheck) {
			claimed = append(claimed, dir)
		}
		isMainProject := dir == "." && !hasOtherProject
		if len(found.checks) == 0 && !isMainProject {
			found.setup = ""
		}
		parts = append(parts, found)
	}
	if len(parts) == 0 && !hasOtherProject {
		withoutManifest := nodeProject{files: files, root: manifest{dir: "."}}
		if run := withoutManifest.unscriptedTests(); run != "" {
			parts = []part{{dir: ".", tools: []string{"node"}, checks: []state.Check{{Name: "test", Kind: state.KindTest, Run: run}}}}
		}
	}
	return parts
}

// otherManifests show that the root is a project of another tool chain.
var otherManifests = []string{"go.mod", "Cargo.toml", "pyproject.toml", "pom.xml", "deno.json", "deno.jsonc"}

type nodeProject struct {
	files   *files
	root    manifest
	members []manifest
	manager manager
}

func newNodeProject(files *files, dir string) nodeProject {
	root := readManifest(files, dir)
	return nodeProject{files: files, root: root, members: readMembers(files, root), manager: managerOf(files, root)}
}

// nodeScripts are the usual names of each check's script, best first.
var nodeScripts = []struct {
	check   string
	kind    state.CheckKind
	scripts []string
}{
	{"test", state.KindTest, []string{"test", "test:ci", "test:run", "test:unit"}},
	{"lint", state.KindLint, []string{"lint", "lint:check", "lint:ci"}},
	{"typecheck", state.KindTypes, []string{"typecheck", "type-check", "check-types", "check:types", "types:check", "test:types", "tsc"}},
	{"build", state.KindBuild, []string{"build"}},
}

func (p nodeProject) part() part {
	found := part{
		dir: p.root.dir, add: p.manager.addCommand(len(p.members) > 0), packages: npmPackages,
		tools: []string{"npm", "pnpm", "yarn", "bun", "npx", "node", "jest", "vitest", "mocha", "eslint", "tsc"},
	}
	if len(p.members) > 0 || p.root.hasDependencies() {
		found.setup = p.manager.installCommand()
	}
	var ranAlready []string
	for _, wanted := range nodeScripts {
		checks := p.inMembers(wanted.scripts)
		if script := p.root.firstUsable(wanted.scripts); script != "" {
			if slices.Contains(ranAlready, script) {
				continue
			}
			ranAlready = append(ranAlready, p.root.reach(script)...)
			checks = []state.Check{{Run: p.manager.runCommand(script)}}
		} else if len(checks) == 0 && wanted.kind == state.KindTest {
			if run := p.unscriptedTests(); run != "" {
				checks = []state.Check{{Run: run}}
			}
		}
		for _, check := range checks {
			check.Name, check.Kind = wanted.check, wanted.kind
			found.checks = append(found.checks, check)
		}
	}
	p.putBuildFirst(found.checks)
	return found
}

// inMembers runs a script in those members that have one fit to be a check, with one command where the manager can.
func (p nodeProject) inMembers(scripts []string) []state.Check {
	var checks []state.Check
	for _, script := range scripts {
		var dirs []string
		for _, member := range p.members {
			if member.firstUsable(scripts) == script {
				dirs = append(dirs, strings.TrimPrefix(member.dir, p.root.dir+"/"))
			}
		}
		if len(dirs) == 0 {
			continue
		}
		if run := p.manager.runInCommand(script, dirs); run != "" {
			checks = append(checks, state.Check{Run: run})
			continue
		}
		for _, dir := range dirs {
			checks = append(checks, state.Check{Run: p.manager.runCommand(script), Dir: path.Join(p.root.dir, dir)})
		}
	}
	return checks
}

// putBuildFirst lets the other checks wait for the build, where they import what it makes.
func (p nodeProject) putBuildFirst(checks []state.Check) {
	if !slices.ContainsFunc(checks, func(check state.Check) bool { return check.Kind == state.KindBuild }) {
		return
	}
	if !p.root.testsNeedBuild(p.files) && !slices.ContainsFunc(p.members, p.isNeededBuilt) {
		return
	}
	for i, check := range checks {
		// In a workspace, linters and type checkers read the built form of other members too.
		readsMembers := len(p.members) > 0 && check.Kind != state.KindBuild
		if readsMembers || check.Kind == state.KindTest {
			checks[i].After = state.Names{"build"}
		}
	}
}

// isNeededBuilt reports whether other members, or its own tests, use what a member's build makes.
func (p nodeProject) isNeededBuilt(member manifest) bool {
	imported := slices.ContainsFunc(p.members, func(other manifest) bool { return other.dependsOn(member.Name) })
	if imported && member.isImportedBuilt(p.files) {
		return true
	}
	return member.testsNeedBuild(p.files)
}

// nodeRunners are the test runners that a package may depend on with no script to run them, best first.
var nodeRunners = []struct{ dependency, command string }{
	{"vitest", "vitest run"},
	{"jest", "jest"},
	{"mocha", "mocha"},
}

// unscriptedTests is the command for test files that no script runs, or "".
func (p nodeProject) unscriptedTests() string {
	tests := jsTests(p.files, p.root.dir)
	if len(tests) == 0 {
		return ""
	}
	for _, runner := range nodeRunners {
		if p.root.dependsOn(runner.dependency) {
			return p.manager.execCommand(runner.command)
		}
	}
	text := p.files.sample(p.root.dir, slices.DeleteFunc(tests, p.inOtherPackage))
	arePlainScripts := mentions(text, "assert", "node:assert", "node:assert/strict") && !mentions(text, "describe", "it")
	switch {
	case mentions(text, "bun:test"):
		return "bun test"
	case mentions(text, "node:test"), arePlainScripts:
		return "node --test"
	}
	return ""
}

func (p nodeProject) inOtherPackage(file string) bool {
	return len(p.members) == 0 && p.files.inNested(p.root.dir, file, "package.json")
}
