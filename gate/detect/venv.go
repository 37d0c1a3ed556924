package detect

import (
	_ "embed" // for the start-up file
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

//go:embed sitecustomize.py
var startUpFile string

// python returns the variables for Python, and the folders to put first on PATH.
func (m move) python() (env, bin []string) {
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
func (m move) venv() string {
	settings, _ := os.ReadFile(filepath.Join(m.to, "pyproject.toml"))
	if pythonManager(m.has, string(settings)) != "" {
		return filepath.Join(m.to, ".venv")
	}
	for _, name := range []string{".venv", "venv"} {
		if dir := filepath.Join(m.from, name); m.from != "" && !activated() && isVenv(dir) {
			return dir
		}
	}
	return ""
}

func activated() bool {
	return os.Getenv("VIRTUAL_ENV") != "" || os.Getenv("CONDA_PREFIX") != "" && os.Getenv("CONDA_DEFAULT_ENV") != "base"
}

func isVenv(dir string) bool {
	return exists(filepath.Join(dir, "pyvenv.cfg")) || exists(filepath.Join(dir, "conda-meta"))
}

func (m move) importPath() []string {
	var entries []string
	// Should the file not be written, src below still serves the usual layout.
	if dir := filepath.Clean(m.to) + ".python"; m.from != "" && m.writeStartUp(dir) == nil {
		entries = append(entries, dir)
	}
	entries = append(entries, m.list("PYTHONPATH")...)
	// A src that is itself a package is imported from the root, and its modules must not hide others.
	if (m.has("pyproject.toml") || m.has("setup.py") || m.has("setup.cfg")) && !m.has("src/__init__.py") {
		entries = append(entries, filepath.Join(m.to, "src"))
	}
	return entries
}

func (m move) writeStartUp(dir string) error {
	paths, err := json.Marshal([]string{resolved(m.from), m.to})
	if err != nil {
		return err
	}
	file, text := filepath.Join(dir, "sitecustomize.py"), fmt.Sprintf("%s\n\n_start(*%s)\n", startUpFile, paths)
	if written, _ := os.ReadFile(file); string(written) == text {
		return nil // a running Python may be reading it
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(text), 0o600)
}
