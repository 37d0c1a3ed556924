package detect

import (
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"loopgate/adapters/shell"
	"loopgate/gate/source"
	"loopgate/state"
)

var pythonManifests = []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pytest.ini", "tox.ini", "manage.py"}

func pythonParts(files *files) []part {
	dirs := files.outermost(pythonManifests...)
	// Tests with no manifest make a project only where nothing else does. Elsewhere they test its helper scripts.
	hasOtherProject := files.has(".", otherManifests...) || files.has(".", "package.json")
	if len(dirs) == 0 && !hasOtherProject && len(pythonTests(files, ".")) > 0 {
		dirs = []string{"."}
	}
	var parts []part
	for _, dir := range dirs {
		parts = append(parts, newPythonProject(files, dir).part())
	}
	return parts
}

type pyproject struct {
	Project struct {
		Extras map[string]toml.Primitive `toml:"optional-dependencies"`
	}
	Groups map[string]toml.Primitive `toml:"dependency-groups"`
}

type pythonProject struct {
	files *files
	dir   string
	// manager is "uv", "poetry", or "" for the user's own environment.
	manager string
	// settings is the text of the files that configure tools.
	settings string
	// requirements is the text of the files that only name packages.
	requirements string
}

func newPythonProject(files *files, dir string) pythonProject {
	requirements := files.below(dir, func(file string) bool { return source.IsRequirements(file) && depth(file) <= 2 })
	p := pythonProject{
		files: files, dir: dir,
		settings:     withoutComments(files.text(dir, "pyproject.toml", "setup.cfg", "tox.ini"), "#"),
		requirements: files.text(dir, append(requirements, "setup.py")...),
	}
	p.manager = pythonManager(func(name string) bool { return files.has(dir, name) }, p.settings)
	return p
}

// pythonManager names the tool that gives the project an environment of its own, or "".
func pythonManager(has func(name string) bool, settings string) string {
	// Settings alone do not overrule an environment that the user has activated. A lock file does.
	configuresUV := strings.Contains(settings, "[tool.uv") && !activated()
	usesUV := configuresUV || has("uv.lock")
	switch {
	case usesUV && installed("uv"):
		return "uv"
	case has("poetry.lock") && installed("poetry"):
		return "poetry"
	}
	return ""
}

func (p pythonProject) part() part {
	found := part{dir: p.dir, packages: pythonPackages, tools: []string{"pytest", "unittest", "tox", "nox", "manage.py", "ruff", "mypy"}}
	// Whatever is activated, poetry must make the workspace its own environment.
	const poetry = "env -u VIRTUAL_ENV -u CONDA_PREFIX POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true poetry"
	switch p.manager {
	case "uv":
		found.setup, found.add = p.uvSync(), "uv add"
	case "poetry":
		found.setup, found.add = poetry+" install --no-interaction", poetry+" add --no-interaction"
	}
	if p.configures("ruff", "ruff.toml", ".ruff.toml") {
		found.addCheck("lint", state.KindLint, p.tool("ruff")+" check --no-fix")
	}
	if targets, hasCode := p.mypyTargets(); hasCode && p.configures("mypy", "mypy.ini", ".mypy.ini") {
		found.addCheck("typecheck", state.KindTypes, p.tool("mypy")+targets)
	}
	if run := p.testCommand(); run != "" {
		found.addCheck("test", state.KindTest, run)
	}
	return found
}

// uvSync also installs the extras and groups in which projects keep their tools.
func (p pythonProject) uvSync() string {
	var manifest pyproject
	_, _ = toml.Decode(p.files.text(p.dir, "pyproject.toml"), &manifest) // uv will say what is wrong with it
	command := []string{"uv sync"}
	if p.files.has(p.dir, "uv.lock") {
		command = append(command, "--frozen")
	}
	if strings.Contains(p.settings, "[tool.uv.workspace]") {
		command = append(command, "--all-packages")
	}
	for _, name := range []string{"dev", "test", "tests", "testing", "lint", "typing"} {
		if _, listed := manifest.Project.Extras[name]; listed {
			command = append(command, "--extra "+name)
		}
		if _, listed := manifest.Groups[name]; listed && name != "dev" {
			command = append(command, "--group "+name)
		}
	}
	return strings.Join(command, " ")
}

// configures reports whether the project has settings for a tool that will be there to run.
func (p pythonProject) configures(tool string, ownFiles ...string) bool {
	configured := p.files.has(p.dir, ownFiles...) || strings.Contains(p.settings, "[tool."+tool) || strings.Contains(p.settings, "["+tool+"]")
	if !configured {
		return false
	}
	if p.manager == "" {
		return installed(tool)
	}
	return p.provides(tool)
}

// provides reports whether set-up installs the tool.
func (p pythonProject) provides(tool string) bool {
	dependency := regexp.MustCompile(`(?m)["']` + tool + `\s*["'<>=~\[]|^` + tool + `\s*=`)
	return p.manager != "" && dependency.MatchString(p.files.text(p.dir, "pyproject.toml", "uv.lock", "poetry.lock"))
}

// tool returns the command that starts a program in the project's environment.
func (p pythonProject) tool(name string) string {
	switch {
	case p.manager == "uv":
		return "uv run --no-sync " + name
	case p.manager == "poetry":
		return ".venv/bin/" + name
	case name == "python":
		return pythonOnPath()
	}
	return name
}

func pythonOnPath() string {
	if !installed("python3") && installed("python") {
		return "python"
	}
	return "python3"
}

var mypyFiles = regexp.MustCompile(`(?m)^\s*(files|modules)\s*=`)

// mypyTargets returns what to add to the command, and whether there is anything to check.
// Tests are left out, since many projects do not type them.
func (p pythonProject) mypyTargets() (string, bool) {
	if mypyFiles.MatchString(p.settings + p.files.text(p.dir, "mypy.ini", ".mypy.ini")) {
		return "", true
	}
	if len(p.files.below(path.Join(p.dir, "src"), hasSuffix(".py"))) > 0 {
		return " src", true
	}
	var targets strings.Builder
	for _, file := range p.files.below(p.dir, hasSuffix("/__init__.py")) {
		if dir := path.Dir(file); depth(dir) == 1 && !strings.HasPrefix(dir, "test") {
			targets.WriteString(" " + shell.QuoteIfNeeded(dir))
		}
	}
	if targets.Len() == 0 && len(p.files.below(p.dir, hasSuffix(".py"))) > 0 {
		return " .", true
	}
	return targets.String(), targets.Len() > 0
}

func pythonTests(files *files, dir string) []string {
	return files.below(dir, func(file string) bool {
		name, isPython := strings.CutSuffix(path.Base(file), ".py")
		if !isPython {
			return false
		}
		return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") || slices.Contains([]string{"tests", "test"}, name)
	})
}

var pytestStyle = regexp.MustCompile(`(?m)^(import pytest|from pytest|(async )?def test|class Test\w*:)`)

func (p pythonProject) testCommand() string {
	tests := pythonTests(p.files, p.dir)
	if len(tests) == 0 {
		return ""
	}
	python := p.tool("python")
	namesPytest := strings.Contains(p.settings+p.requirements, "pytest") || p.files.has(p.dir, "pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py")
	sample := p.files.sample(p.dir, tests)
	switch {
	case !namesPytest && p.files.has(p.dir, "manage.py"):
		return python + " manage.py test"
	case !namesPytest && !pytestStyle.MatchString(sample):
		if !strings.Contains(sample, "Test") {
			return "" // scripts that only look like tests
		}
		return python + " -m unittest discover" + p.unittestFlags(tests)
	case p.manager == "uv" && !p.provides("pytest"):
		return "uv run --no-sync --with pytest python -m pytest"
	case p.manager == "" && belongsToOtherPython("pytest", python):
		return "pytest"
	}
	return python + " -m pytest"
}

// unittestFlags points discovery at tests that it would miss: in a folder that is not a package, or named *_test.py.
func (p pythonProject) unittestFlags(tests []string) string {
	flags, start := "", path.Dir(tests[0])
	for _, test := range tests {
		for !within(start, test) {
			start = path.Dir(start)
		}
	}
	for dir := start; dir != "."; dir = path.Dir(dir) {
		if !p.files.has(path.Join(p.dir, dir), "__init__.py") {
			flags = " -s " + shell.QuoteIfNeeded(dir)
			break
		}
	}
	if !slices.ContainsFunc(tests, func(test string) bool { return strings.HasPrefix(path.Base(test), "test") }) {
		flags += " -p '*_test.py'"
	}
	return flags
}

// belongsToOtherPython reports whether a tool is on PATH but belongs to another Python, as pipx installs it.
func belongsToOtherPython(tool, python string) bool {
	toolPath, err := exec.LookPath(tool)
	if err != nil || activated() {
		return false
	}
	pythonPath, _ := exec.LookPath(python)
	return realDir(toolPath) != realDir(pythonPath) && filepath.Dir(toolPath) != filepath.Dir(pythonPath)
}

func realDir(file string) string { return filepath.Dir(resolved(file)) }
