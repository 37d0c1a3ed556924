package detect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Environment returns the variables, as NAME=value, to add to the user's own so that what runs
// in a workspace uses the workspace's code and never the checkout's. It writes a start-up
// file for Python into a folder beside the workspace, named as it is with ".python" added.
func Environment(workspace, checkout string) []string {
	m := pathMap{checkout: checkout, workspace: workspace}
	// Without these, corepack would edit package.json, and `pnpm run` install packages and write a lock file.
	env := []string{"COREPACK_ENABLE_AUTO_PIN=0", "pnpm_config_verify_deps_before_run=false"}
	python, bin := m.python()
	env = append(env, python...)
	if path := m.searchPath(bin); path != os.Getenv("PATH") {
		env = append(env, "PATH="+path)
	}
	if paths := m.list("NODE_PATH"); len(paths) > 0 {
		env = append(env, "NODE_PATH="+joinList(paths))
	}
	if work := os.Getenv("GOWORK"); work != "" && work != "off" {
		moved, inside := m.path(work)
		if !inside || !exists(moved) {
			moved = "auto" // a go.work elsewhere lists the checkout's modules
		}
		env = append(env, "GOWORK="+moved)
	}
	// Cargo goes by file times, so in a shared folder it would take one tree's build for another's.
	for _, name := range []string{"CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"} {
		isNeeded := name == "CARGO_TARGET_DIR" && m.has("Cargo.toml")
		if isNeeded || os.Getenv(name) != "" {
			env = append(env, name+"="+filepath.Join(workspace, "target"))
		}
	}
	return env
}

// pathMap turns paths in the checkout into those of a workspace.
type pathMap struct{ checkout, workspace string }

// path returns the workspace's counterpart of a path inside the checkout, and any other path as it is.
func (m pathMap) path(name string) (moved string, inside bool) {
	if m.checkout == "" || !filepath.IsAbs(name) {
		return name, false
	}
	for _, spelling := range []string{name, resolved(name)} {
		for _, root := range []string{m.checkout, resolved(m.checkout)} {
			if relative, err := filepath.Rel(root, spelling); err == nil && filepath.IsLocal(relative) {
				return filepath.Join(m.workspace, relative), true
			}
		}
	}
	return name, false
}

// has reports whether the project has a file. It looks in the checkout too, since the workspace may not be filled yet.
func (m pathMap) has(name string) bool {
	if exists(filepath.Join(m.workspace, name)) {
		return true
	}
	return m.checkout != "" && exists(filepath.Join(m.checkout, name))
}

// list maps each path in a variable, except installed Python packages, which only the checkout has.
func (m pathMap) list(variable string) []string {
	entries := filepath.SplitList(os.Getenv(variable))
	for i, entry := range entries {
		if !strings.Contains(entry, "site-packages") {
			entries[i], _ = m.path(entry)
		}
	}
	return entries
}

// searchPath returns PATH with the workspace's copy in front of each folder of the checkout.
// The checkout's folder stays, since it may hold untracked tools.
func (m pathMap) searchPath(first []string) string {
	entries := slices.Clone(first)
	for _, entry := range filepath.SplitList(os.Getenv("PATH")) {
		if moved, inside := m.path(entry); inside && !isVenv(filepath.Dir(entry)) {
			entries = append(entries, moved)
		}
		entries = append(entries, entry)
	}
	return joinList(entries)
}

func joinList(entries []string) string { return strings.Join(entries, string(filepath.ListSeparator)) }

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func resolved(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}
