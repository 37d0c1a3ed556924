package detect

import (
	"slices"
	"strings"

	"loopgate/adapters/shell"
)

// manager is a Node package manager as one project uses it.
type manager struct {
	name string
	// locked is whether a lock file is committed. Set-up neither makes nor changes one.
	locked bool
	// berry is Yarn from version 2 on.
	berry bool
}

var nodeLocks = []struct{ file, manager string }{
	{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"},
	{"package-lock.json", "npm"}, {"npm-shrinkwrap.json", "npm"},
}

func managerOf(files *files, root manifest) manager {
	var locked []string
	for _, lock := range nodeLocks {
		if files.has(root.dir, lock.file) {
			locked = append(locked, lock.manager)
		}
	}
	name, version, _ := strings.Cut(root.PackageManager, "@")
	switch {
	case slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, name):
	case len(locked) > 0: // of several lock files, the one whose tool is here is the one in use
		name = locked[max(slices.IndexFunc(locked, installed), 0)]
	case files.has(root.dir, "pnpm-workspace.yaml"):
		name = "pnpm"
	default:
		name = "npm"
	}
	pinsLaterVersion := version != "" && !strings.HasPrefix(version, "1.")
	berry := pinsLaterVersion || files.has(root.dir, ".yarnrc.yml")
	return manager{name: name, locked: slices.Contains(locked, name), berry: name == "yarn" && berry}
}

func (m manager) installCommand() string {
	switch {
	case m.name == "npm" && m.locked:
		return "npm ci --prefer-offline --no-audit --no-fund"
	case m.name == "npm":
		return "npm install --no-package-lock --prefer-offline --no-audit --no-fund"
	case m.berry && m.locked:
		return "yarn install --immutable"
	case m.berry: // it cannot do without a lock file, which Caches keeps out of git
		return "yarn install --no-immutable"
	case m.locked:
		return m.name + " install --frozen-lockfile"
	case m.name == "bun":
		return "bun install --no-save"
	default:
		return m.name + " install --no-lockfile"
	}
}

func (m manager) runCommand(script string) string {
	if script == "test" && m.name != "bun" { // `bun test` is bun's own runner
		return m.name + " test"
	}
	return m.name + " run " + script
}

// runInCommand runs a script in members of a workspace, or is "" if the manager cannot do so reliably.
func (m manager) runInCommand(script string, dirs []string) string {
	var chosen strings.Builder
	for _, dir := range dirs {
		if m.name == "npm" {
			chosen.WriteString(" --workspace " + shell.QuoteIfNeeded("./"+dir))
		} else {
			chosen.WriteString(" --filter " + shell.QuoteIfNeeded("./"+dir))
		}
	}
	switch m.name {
	case "npm":
		return m.runCommand(script) + chosen.String()
	case "pnpm": // one at a time, so that no line of output gets a prefix
		return "pnpm" + chosen.String() + " --workspace-concurrency=1 --no-bail run " + script
	}
	return ""
}

func (m manager) execCommand(command string) string {
	switch m.name {
	case "npm":
		return "npx --no-install " + command
	case "pnpm":
		return "pnpm exec " + command
	}
	return m.name + " run " + command
}

func (m manager) addCommand(workspace bool) string {
	switch {
	case m.name == "npm" && m.locked:
		return "npm install --no-audit --no-fund"
	case m.name == "npm":
		return "npm install --no-package-lock --no-audit --no-fund"
	case workspace && m.name == "pnpm":
		return "pnpm add --workspace-root"
	case workspace && m.name == "yarn" && !m.berry:
		return "yarn add --ignore-workspace-root-check"
	}
	return m.name + " add"
}
