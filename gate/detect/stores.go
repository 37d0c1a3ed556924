package detect

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"loopgate/adapters/git"
)

// Installers is how package managers must behave in a workspace.
type Installers struct {
	Workspace string
	// Tree is what the workspace holds, and may be nil. Setup is the configured set-up.
	Tree  *git.View
	Setup string
	// OwnMount is set where the workspace is a mount of its own, across which no hard link can be made.
	OwnMount bool
	// Agent is set for a program that may install a package, and edit it before loopgate can look.
	Agent bool
}

// Env has package managers copy from their stores. By default they link, so that
// an edit to an installed file changes the store and every project that uses it.
func (i Installers) Env() []string {
	env := []string{
		"UV_LINK_MODE=copy", "CONDA_ALWAYS_COPY=true", "PDM_INSTALL_CACHE=false",
		"pnpm_config_package_import_method=clone-or-copy", "pnpm_config_enable_global_virtual_store=false",
	}
	canLinkAndEdit := i.Agent && !i.OwnMount
	// pnpm before version 11 reads npm's variables. npm warns of those that it does not know, so they are set only when needed.
	usesPnpm := i.usesPnpm()
	agentMayUsePnpm := canLinkAndEdit && installed("pnpm")
	if usesPnpm || agentMayUsePnpm {
		env = append(env, "npm_config_package_import_method=clone-or-copy", "npm_config_enable_global_virtual_store=false")
	}
	// Where pnpm cannot link from its usual store it starts an empty one, and downloads everything again.
	if usesPnpm && i.OwnMount && !i.setsPnpmStore() {
		env = append(env, "npm_config_store_dir="+defaultPnpmStore(), "pnpm_config_store_dir="+defaultPnpmStore())
	}
	// Yarn 2 fails on a variable that it does not know, and links only when told to.
	if anyFileHas(hardlinkMode, filepath.Join(i.Workspace, ".yarnrc.yml"), inHome(".yarnrc.yml")) || os.Getenv("YARN_NM_MODE") != "" {
		env = append(env, "YARN_NM_MODE=classic")
	}
	// Bun has no variable for copying, so it gets a store that nothing else uses. On macOS it clones.
	if canLinkAndEdit && runtime.GOOS == "linux" {
		env = append(env, "BUN_INSTALL_CACHE_DIR="+i.Workspace+".bun")
	}
	return env
}

const (
	hardlinkMode = `nmMode:\W*hardlinks`
	storeSetting = `(?mi)^\s*store-?dir\s*[=:]`
)

func (i Installers) usesPnpm() bool {
	if strings.Contains(i.Setup, "pnpm") || anyFileHas(`"pnpm@`, filepath.Join(i.Workspace, "package.json")) {
		return true
	}
	if i.Tree == nil {
		return false
	}
	for file := range i.Tree.Entries {
		if name := path.Base(file); name == "pnpm-lock.yaml" || name == "pnpm-workspace.yaml" {
			return true
		}
	}
	return false
}

func (i Installers) setsPnpmStore() bool {
	inEnvironment := slices.ContainsFunc(os.Environ(), func(entry string) bool {
		return strings.Contains(strings.ToLower(entry), "npm_config_store_dir=")
	})
	configHome := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), inHome(".config"))
	return inEnvironment || anyFileHas(storeSetting,
		filepath.Join(i.Workspace, ".npmrc"), filepath.Join(i.Workspace, "pnpm-workspace.yaml"),
		cmp.Or(os.Getenv("npm_config_userconfig"), os.Getenv("NPM_CONFIG_USERCONFIG"), inHome(".npmrc")),
		filepath.Join(configHome, "pnpm", "rc"), filepath.Join(configHome, "pnpm", "config.yaml"))
}

func defaultPnpmStore() string {
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), inHome(".local/share"))
	return filepath.Join(cmp.Or(os.Getenv("PNPM_HOME"), filepath.Join(data, "pnpm")), "store")
}

func inHome(name string) string { return filepath.Join(os.Getenv("HOME"), name) }

func anyFileHas(pattern string, files ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return false
		}
		content, _ := os.ReadFile(file)
		return regexp.MustCompile(pattern).Match(content)
	})
}
