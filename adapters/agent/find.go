package agent

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/state/words"
)

// Find returns the named agent, ready to take turns. Relative paths in its configuration are from checkout.
func Find(name string, config state.Config, checkout string) (Agent, error) {
	return find(name, config, checkout)
}

// Describe returns the path of the agent's program, or its endpoint. It runs and contacts nothing.
// It fails where Find does, and for a program that only shares a built-in's name.
func Describe(name string, config state.Config, checkout string) (where string, err error) {
	agent, err := find(name, config, checkout)
	if err != nil {
		return "", err
	}
	if found, ok := agent.(cliAgent); ok && found.uncertain {
		return "", state.Hinted("if it is, set path under [agents."+name+"]; otherwise install it with `"+found.install+"`",
			"%s may not be %s", found.path, found.title)
	}
	return agent.where(), nil
}

func find(name string, config state.Config, checkout string) (located, error) {
	settings, configured := config.Agents[name]
	switch {
	case len(settings.Command) > 0:
		return findCommand(name, settings, checkout)
	case len(settings.ACP) > 0:
		return findACP(name, settings, checkout)
	case settings.URL != "":
		return findEndpoint(name, settings, WithheldKeys(config))
	}
	switch c := builtinBehind(name, settings); {
	case c != nil:
		return findCLI(c, name, settings, checkout)
	case settings.Use != "":
		return nil, state.Hinted(suggest(settings.Use, BuiltIns()), "agent %s uses %q, which is not a built-in agent", name, settings.Use)
	case configured:
		return nil, state.Hinted(
			"under [agents."+name+`], set command = ["./program"], acp, url, or use = one of `+strings.Join(BuiltIns(), ", "),
			"agent %s is not built in and has no command", name)
	}
	return nil, state.Hinted(suggest(name, names(config))+"; [agents.NAME] in loopgate.toml defines your own", "unknown agent %q", name)
}

// builtinBehind returns the CLI that takes the named agent's turns, or nil if no built-in does.
func builtinBehind(name string, settings state.AgentConfig) *cli {
	i := slices.IndexFunc(builtins, func(c *cli) bool { return c.name == cmp.Or(settings.Use, name) })
	if i < 0 || settings.Own() {
		return nil
	}
	return builtins[i]
}

// Available lists the agents that could take a turn now: built-ins first, then the user's own by name.
func Available(config state.Config, checkout string) []string {
	return slices.DeleteFunc(names(config), func(name string) bool {
		_, err := Describe(name, config, checkout)
		return err != nil
	})
}

// Default chooses the agent for a run whose configuration names none.
func Default(config state.Config, checkout string) (string, error) {
	isOwn := func(name string) bool { return config.Agents[name].Own() }
	own := slices.DeleteFunc(names(config), func(name string) bool { return !isOwn(name) })
	if len(own) == 1 {
		return own[0], nil
	}
	if installed := slices.DeleteFunc(Available(config, checkout), isOwn); len(installed) > 0 {
		return installed[0], nil
	}
	if len(own) > 1 {
		return "", state.Hinted("choose one with --agent, or set default under [roles]",
			"several agents are defined (%s) and none is the default", strings.Join(own, ", "))
	}
	return "", state.Hinted(
		"install one of "+strings.Join(BuiltIns(), ", ")+", as with `"+builtins[0].install+"`; `loopgate demo` needs no agent",
		"no coding agent is installed")
}

func findCLI(c *cli, name string, settings state.AgentConfig, checkout string) (located, error) {
	agent := cliAgent{cli: c, model: settings.Model, effort: settings.Effort}
	program := cmp.Or(settings.Path, c.name)
	if settings.Path == "" && c.program != nil {
		program, agent.uncertain = c.program()
	}
	var err error
	agent.path, err = locate(program, checkout)
	switch {
	case err == nil:
		return agent, nil
	case settings.Path != "":
		return nil, state.Hinted("correct path under [agents."+name+"], or remove it to look on PATH", "agent %s cannot be run: %w", name, err)
	}
	return nil, state.Hinted("install it with `"+c.install+"`, or choose another with --agent; `loopgate demo` needs no agent",
		"agent %s is not installed: there is no %s on PATH", name, program)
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
		path, err := exec.LookPath(program)
		if err == nil || fileIn(checkout, program) == "" {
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
	nearest := words.Nearest(name, known, words.Edits)
	all := "choose from " + strings.Join(known, ", ")
	if words.Edits(name, nearest) <= max(len(name), len(nearest))/2 {
		return "did you mean " + nearest + "? Otherwise " + all
	}
	return all
}
