package detect

import (
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"loopgate/gate/source"
	"loopgate/state"
)

var pythonManifests = []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pytest.ini", "tox.ini", "manage.py"}

func pythonParts(files *files) []part {
	dirs := files.outermost(pythonManifests...)
	// Loose tests make a project only where nothing else does; elsewhere they test its scripts.
	if len(dirs) == 0 && !files.has(".", otherManifests...) && !files.has(".", "package.json") && len(pythonTests(files, ".")) > 0 {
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
	// settings is the text of the files that configure tools, and needs that of those that name packages.
	settings, needs string
}

func newPythonProject(files *files, dir string) pythonProject {
	requirements := files.below(dir, func(file string) bool { return source.IsRequirements(file) && depth(file) <= 2 })
	p := pythonProject{
		files: files, dir: dir,
		settings: withoutComments(files.text(dir, "pyproject.toml", "setup.cfg", "tox.ini"), "#"),
		needs:    files.text(dir, append(requirements, "setup.py")...),
	}
	p.manager = pythonManager(func(name string) bool { return files.has(dir, name) }, p.settings)
	return p
}

// pythonManager names the tool that gives the project an environment of its own, or "".
func pythonManager(has func(name string) bool, settings string) string {
	switch {
	case (has("uv.lock") || strings.Contains(settings, "[tool.uv") && !activated()) && installed("uv"):
		return "uv"
	case has("poetry.lock") && installed("poetry"):
		return "poetry"
	}
	return ""
}

func (p pythonProject) part() part {
	found := part{dir: p.dir, packages: pythonPackages, runners: []string{"pytest", "unittest", "tox", "nox", "manage.py", "ruff", "mypy"}}
	// Whatever is activated, poetry must make the workspace its own environment.
	const poetry = "env -u VIRTUAL_ENV -u CONDA_PREFIX POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true poetry"
	switch p.manager {
	case "uv":
		found.setup, found.add = p.uvSync(), "uv add"
	case "poetry":
		found.setup, found.add = poetry+" install --no-interaction", poetry+" add --no-interaction"
	}
	if p.configures("ruff", "ruff.toml", ".ruff.toml") {
		found.check("lint", state.KindLint, p.tool("ruff")+" check --no-fix")
	}
	if targets := p.mypyTargets(); targets != "" && p.configures("mypy", "mypy.ini", ".mypy.ini") {
		found.check("typecheck", state.KindTypes, strings.TrimSpace(p.tool("mypy")+targets))
	}
	if run := p.testCommand(); run != "" {
		found.check("test", state.KindTest, run)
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
	return configured && (p.provides(tool) || p.manager == "" && installed(tool))
}

// provides reports whether set-up installs the tool.
func (p pythonProject) provides(tool string) bool {
	asked := regexp.MustCompile(`(?m)["']` + tool + `\s*["'<>=~\[]|^` + tool + `\s*=`)
	return p.manager != "" && asked.MatchString(p.files.text(p.dir, "pyproject.toml", "uv.lock", "poetry.lock"))
}

func (p pythonProject) tool(name string) string {
	switch {
	case p.manager == "uv":
		return "uv run --no-sync " + name
	case p.manager == "poetry":
		return ".venv/bin/" + name
	case name == "python" && (installed("python3") || !installed("python")):
		return "python3"
	}
	return name
}

var mypyFiles = regexp.MustCompile(`(?m)^\s*(files|modules)\s*=`)

// mypyTargets is what to add to the command. Tests are left out, since many projects do not type them.
func (p pythonProject) mypyTargets() string {
	if mypyFiles.MatchString(p.settings + p.files.text(p.dir, "mypy.ini", ".mypy.ini")) {
		return " "
	}
	if len(p.files.below(path.Join(p.dir, "src"), hasSuffix(".py"))) > 0 {
		return " src"
	}
	var targets strings.Builder
	for _, file := range p.files.below(p.dir, hasSuffix("/__init__.py")) {
		if dir := path.Dir(file); depth(dir) == 1 && !strings.HasPrefix(dir, "test") {
			targets.WriteString(" " + quote(dir))
		}
	}
	if targets.Len() == 0 && len(p.files.below(p.dir, hasSuffix(".py"))) > 0 {
		return " ."
	}
	return targets.String()
}

func pythonTests(files *files, dir string) []string {
	return files.below(dir, func(file string) bool {
		name, isPython := strings.CutSuffix(path.Base(file), ".py")
		return isPython && (strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") || name == "tests" || name == "test")
	})
}

var pytestStyle = regexp.MustCompile(`(?m)^(import pytest|from pytest|(async )?def test|class Test\w*:)`)

func (p pythonProject) testCommand() string {
	tests := pythonTests(p.files, p.dir)
	if len(tests) == 0 {
		return ""
	}
	python := p.tool("python")
	asked := strings.Contains(p.settings+p.needs, "pytest") || p.files.has(p.dir, "pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py")
	sample := p.files.sample(p.dir, tests)
	switch {
	case !asked && p.files.has(p.dir, "manage.py"):
		return python + " manage.py test"
	case !asked && !pytestStyle.MatchString(sample):
		if !strings.Contains(sample, "Test") {
			return "" // scripts that only look like tests
		}
		return python + " -m unittest discover" + p.unittestFlags(tests)
	case p.manager == "uv" && !p.provides("pytest"):
		return "uv run --no-sync --with pytest python -m pytest"
	case p.manager == "" && apart("pytest", python):
		return "pytest"
	}
	return python + " -m pytest"
}

// unittestFlags leads discovery into a folder that is no package, which it would pass by.
func (p pythonProject) unittestFlags(tests []string) string {
	flags, start := "", path.Dir(tests[0])
	for _, test := range tests {
		for !within(start, test) {
			start = path.Dir(start)
		}
	}
	for dir := start; dir != "."; dir = path.Dir(dir) {
		if !p.files.has(path.Join(p.dir, dir), "__init__.py") {
			flags = " -s " + quote(dir)
			break
		}
	}
	if !slices.ContainsFunc(tests, func(test string) bool { return strings.HasPrefix(path.Base(test), "test") }) {
		flags += " -p '*_test.py'"
	}
	return flags
}

// apart reports whether a tool is on PATH but belongs to another Python, as pipx installs it.
func apart(tool, python string) bool {
	toolPath, err := exec.LookPath(tool)
	pythonPath, _ := exec.LookPath(python)
	return err == nil && realDir(toolPath) != realDir(pythonPath) && filepath.Dir(toolPath) != filepath.Dir(pythonPath) && !activated()
}

func realDir(file string) string { return filepath.Dir(resolved(file)) }
