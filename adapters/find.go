package adapters

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"loopgate/state"
)

// builtins lists the CLIs that loopgate knows, in the order in which a default is chosen.
var builtins = []*cli{&claude, &codex}

// Find returns the named agent, ready to take turns. Relative paths in its configuration are from checkout.
func Find(name string, config state.Config, checkout string) (Agent, error) {
	return find(name, config, checkout)
}

// Describe returns the path of the agent's program, or its endpoint, or Find's error. It runs and contacts nothing.
func Describe(name string, config state.Config, checkout string) (where string, err error) {
	agent, err := find(name, config, checkout)
	if err != nil {
		return "", err
	}
	return agent.where(), nil
}

func find(name string, config state.Config, checkout string) (located, error) {
	settings, configured := config.Agents[name]
	if len(settings.Command) > 0 {
		return findCommand(name, settings.Command, checkout)
	}
	use := cmp.Or(settings.Use, name)
	i := slices.IndexFunc(builtins, func(c *cli) bool { return c.name == use })
	switch {
	case i >= 0:
		return findCLI(builtins[i], name, settings, checkout)
	case settings.Use != "":
		return nil, state.Hinted(suggest(use, BuiltIns()), "agent %s uses %q, which is not a built-in agent", name, use)
	case configured:
		return nil, state.Hinted(
			"under [agents."+name+`], set command = ["./program"], or use = one of `+strings.Join(BuiltIns(), ", "),
			"agent %s is not built in and has no command", name)
	}
	return nil, state.Hinted(suggest(name, names(config))+"; [agents.NAME] in loopgate.toml defines your own", "unknown agent %q", name)
}

// Available lists the agents that could take a turn now: built-ins first, then the user's own by name.
func Available(config state.Config, checkout string) []string {
	return slices.DeleteFunc(names(config), func(name string) bool {
		_, err := Find(name, config, checkout)
		return err != nil
	})
}

// Default chooses the agent for a run whose configuration names none.
func Default(config state.Config, checkout string) (string, error) {
	isCommand := func(name string) bool { return len(config.Agents[name].Command) > 0 }
	commands := slices.DeleteFunc(names(config), func(name string) bool { return !isCommand(name) })
	if len(commands) == 1 {
		return commands[0], nil
	}
	if installed := slices.DeleteFunc(Available(config, checkout), isCommand); len(installed) > 0 {
		return installed[0], nil
	}
	if len(commands) > 1 {
		return "", state.Hinted("choose one with --agent, or set default under [roles]",
			"several agents are defined (%s) and none is the default", strings.Join(commands, ", "))
	}
	var ways []string
	for _, c := range builtins {
		ways = append(ways, c.title+" (`"+c.install+"`)")
	}
	return "", state.Hinted("install "+strings.Join(ways, " or ")+"; `loopgate demo` needs no agent", "no coding agent is installed")
}

func findCLI(c *cli, name string, settings state.AgentConfig, checkout string) (located, error) {
	path, err := locate(cmp.Or(settings.Path, c.name), checkout)
	switch {
	case err == nil:
		return cliAgent{cli: c, path: path, model: settings.Model}, nil
	case settings.Path != "":
		return nil, state.Hinted("correct path under [agents."+name+"], or remove it to look on PATH", "agent %s cannot be run: %w", name, err)
	}
	return nil, state.Hinted("install it with `"+c.install+"`, or choose another with --agent; `loopgate demo` needs no agent",
		"agent %s is not installed: there is no %s on PATH", name, c.name)
}

// locate finds a program. One given as a relative path is in the checkout, never in the workspace that agents edit.
func locate(program, checkout string) (string, error) {
	if below, ok := strings.CutPrefix(program, "~/"); ok {
		home, _ := os.UserHomeDir()
		program = filepath.Join(home, below)
	}
	if filepath.IsAbs(program) {
		return exec.LookPath(program)
	}
	if !strings.Contains(program, "/") {
		if path, err := exec.LookPath(program); err == nil || fileIn(checkout, program) == "" {
			return path, err
		}
	}
	path, err := filepath.Abs(filepath.Join(checkout, program))
	if err != nil {
		return "", err
	}
	return exec.LookPath(path)
}

// fileIn returns the full path of the file that a relative name has in dir, or "" if there is none.
func fileIn(dir, name string) string {
	path, err := filepath.Abs(filepath.Join(dir, name))
	if err != nil || filepath.IsAbs(name) {
		return ""
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}

// BuiltIns names the agent CLIs that loopgate knows, installed or not.
func BuiltIns() []string {
	var list []string
	for _, c := range builtins {
		list = append(list, c.name)
	}
	return list
}

func names(config state.Config) []string {
	list := BuiltIns()
	for _, name := range slices.Sorted(maps.Keys(config.Agents)) {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}

// suggest offers the nearest known name if one is near, and lists them all.
func suggest(name string, known []string) string {
	distance := func(other string) int { return levenshtein.ComputeDistance(strings.ToLower(name), other) }
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	all := "choose from " + strings.Join(known, ", ")
	if distance(nearest) <= max(len(name), len(nearest))/2 {
		return "did you mean " + nearest + "? Otherwise " + all
	}
	return all
}
