package agent

import (
	"maps"
	"slices"
	"strings"

	"loopgate/state"
)

// effortOfRole is for an agent whose effort nobody has chosen. The tester gets the least, since its gate is
// proved by running it. The maker has none, so that it solves whatever the same agent would solve by itself.
var effortOfRole = map[state.Role]state.Effort{
	state.Planner: state.EffortMedium, state.Tester: state.EffortLow, state.Checker: state.EffortMedium,
}

// effortFor returns the level to ask for in a role's turn, or "" to ask for none.
func effortFor(role state.Role, configured state.Effort, takesDefault bool) state.Effort {
	switch {
	case configured.IsLevel():
		return configured
	case configured == "" && takesDefault:
		return effortOfRole[role]
	}
	return ""
}

// effortFlag returns the flag with the turn's effort, or nothing if it has none.
func (r Request) effortFlag(flag string) []string {
	if r.effort == "" {
		return nil
	}
	return []string{flag, string(r.effort)}
}

// CheckEfforts refuses an effort that its agent cannot be given. It looks at every configured
// agent, since a run keeps its configuration and may be switched to any of them.
func CheckEfforts(config state.Config) error {
	for _, name := range slices.Sorted(maps.Keys(config.Agents)) {
		if err := checkEffort(name, config.Agents[name]); err != nil {
			return err
		}
	}
	return nil
}

func checkEffort(name string, settings state.AgentConfig) error {
	if !settings.Effort.IsLevel() {
		return nil
	}
	remove := "remove effort under [agents." + name + "], and choose a faster or a stronger model there instead"
	if len(settings.ACP) > 0 {
		return state.Hinted(remove, "agent %s cannot be given an effort over ACP", name)
	}
	c := builtinBehind(name, settings)
	switch {
	case c == nil, slices.Contains(c.efforts, settings.Effort):
		return nil
	case len(c.efforts) == 0:
		return state.Hinted(remove, "agent %s cannot be given an effort: %s has no such option", name, c.title)
	}
	var levels []string
	for _, level := range c.efforts {
		levels = append(levels, string(level))
	}
	return state.Hinted("set effort under [agents."+name+"] to one of "+strings.Join(levels, ", "),
		"agent %s cannot be given the effort %q: %s has no such level", name, settings.Effort, c.title)
}
