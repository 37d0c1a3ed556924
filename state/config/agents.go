package config

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"loopgate/state"
)

func validAgents(agents map[string]state.AgentConfig) *fault {
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		at, agent := top("agents").key(name), agents[name]
		found := cmp.Or(
			validProgram(at.key("command"), agent.Command), validProgram(at.key("acp"), agent.ACP),
			validAgentKind(at, agent), validEndpoint(at, agent), validEffort(at.key("effort"), agent.Effort),
		)
		if found != nil {
			return found
		}
	}
	return nil
}

func validEffort(at address, effort state.Effort) *fault {
	if effort == "" {
		return nil
	}
	return validChoices(at, []state.Effort{effort}, append(slices.Clone(state.EffortLevels), state.EffortInherit))
}

func validAgentKind(at address, agent state.AgentConfig) *fault {
	var given []string
	kinds := map[string]bool{"acp": len(agent.ACP) > 0, "command": len(agent.Command) > 0, "url": agent.URL != "", "use": agent.Use != ""}
	for key, set := range kinds {
		if set {
			given = append(given, key)
		}
	}
	slices.Sort(given)
	if len(given) > 1 {
		return at.fault("keep one of them, here and in your own config.toml, or give the agents two names",
			"%s has %s, and can be only one kind of agent", at, strings.Join(given, " and "))
	}
	return nil
}

// validEndpoint quotes neither value, since what is wrong with it may be that it holds a key.
func validEndpoint(at address, agent state.AgentConfig) *fault {
	const keyHint = `put the key in an environment variable, and give its name: key_env = "DEEPSEEK_API_KEY"`
	if agent.KeyEnv != "" && !isVariableName(agent.KeyEnv) {
		return at.key("key_env").fault(keyHint, "%s is not the name of a variable", at.key("key_env"))
	}
	if agent.URL == "" {
		return nil
	}
	address, err := url.Parse(agent.URL)
	switch {
	case err != nil, address.Host == "", !slices.Contains([]string{"http", "https"}, address.Scheme):
		return at.key("url").fault(`it looks like "http://localhost:11434/v1"`, "%s is not an http or https address", at.key("url"))
	case address.User != nil, address.RawQuery != "", address.Fragment != "":
		return at.key("url").fault(keyHint, "%s is recorded with the run, so it must hold no password or query", at.key("url"))
	}
	return nil
}
