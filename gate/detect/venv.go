package detect

import (
	_ "embed" // for the start-up file
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

//go:embed sitecustomize.py
var startUpFile string

// python returns the variables for Python, and the folders to put first on PATH.
func (m pathMap) python() (env, bin []string) {
	env = []string{
		"PYTHONDONTWRITEBYTECODE=1",
		"PYTHONPATH=" + joinList(m.importPath()),
		"UV_PROJECT_ENVIRONMENT=.venv", // relative to each project
	}
	if os.Getenv("PYTHONPYCACHEPREFIX") != "" {
		env = append(env, "PYTHONPYCACHEPREFIX=")
	}
	for _, name := range []string{"UV_PROJECT", "UV_WORKING_DIR", "MYPYPATH"} {
		if entries := m.list(name); len(entries) > 0 {
			env = append(env, name+"="+joinList(entries))
		}
	}
	if venv := m.venv(); venv != "" {
		return append(env, "VIRTUAL_ENV="+venv), []string{filepath.Join(venv, "bin")}
	}
	return env, nil
}

// venv is the environment to activate: the workspace's own where set-up makes
// one, or else the checkout's if the user has activated none.
func (m pathMap) venv() string {
	settings, _ := os.ReadFile(filepath.Join(m.workspace, "pyproject.toml"))
	if pythonManager(m.has, string(settings)) != "" {
		return filepath.Join(m.workspace, ".venv")
	}
	if m.checkout == "" || activated() {
		return ""
	}
	for _, name := range []string{".venv", "venv"} {
		if dir := filepath.Join(m.checkout, name); isVenv(dir) {
			return dir
		}
	}
	return ""
}

// activated reports whether the user has activated a Python environment. Conda's base is always active, so it does not count.
func activated() bool {
	inConda := os.Getenv("CONDA_PREFIX") != "" && os.Getenv("CONDA_DEFAULT_ENV") != "base"
	return inConda || os.Getenv("VIRTUAL_ENV") != ""
}

func isVenv(dir string) bool {
	return exists(filepath.Join(dir, "pyvenv.cfg")) || exists(filepath.Join(dir, "conda-meta"))
}

// importPath returns the entries of PYTHONPATH.
func (m pathMap) importPath() []string {
	var entries []string
	// A failure to write the start-up file is ignored: the entry for src, added below, covers the usual layout.
	if dir := filepath.Clean(m.workspace) + ".python"; m.checkout != "" && m.writeStartUp(dir) == nil {
		entries = append(entries, dir)
	}
	entries = append(entries, m.list("PYTHONPATH")...)
	// A src that is itself a package is imported from the root, and its modules must not hide others.
	isProject := slices.ContainsFunc([]string{"pyproject.toml", "setup.py", "setup.cfg"}, m.has)
	if isProject && !m.has("src/__init__.py") {
		entries = append(entries, filepath.Join(m.workspace, "src"))
	}
	return entries
}

func (m pathMap) writeStartUp(dir string) error {
	paths, err := json.Marshal([]string{resolved(m.checkout), m.workspace})
	if err != nil {
		return err
	}
	file := filepath.Join(dir, "sitecustomize.py")
	text := fmt.Sprintf("%s\n\n_start(*%s)\n", startUpFile, paths)
	if written, _ := os.ReadFile(file); string(written) == text {
		return nil // it is not written again, since a running Python may be reading it
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(text), 0o600)
}
