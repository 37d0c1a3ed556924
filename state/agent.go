package state

// AgentConfig tunes a built-in agent. With one of Command, ACP and URL it defines the user's own.
type AgentConfig struct {
	// Use names the built-in CLI when the agent has another name, so that two roles can use two models.
	Use     string   `json:"use,omitempty" toml:"use"`
	Model   string   `json:"model,omitempty" toml:"model"`
	Effort  Effort   `json:"effort,omitempty" toml:"effort"`
	Path    string   `json:"path,omitempty" toml:"path"`
	Command []string `json:"command,omitempty" toml:"command"`
	// ACP is the command line of a program that speaks the Agent Client Protocol.
	ACP []string `json:"acp,omitempty" toml:"acp"`
	// URL is an OpenAI-compatible endpoint. KeyEnv names the variable with its key, which is read only when it is sent.
	URL    string `json:"url,omitempty" toml:"url"`
	KeyEnv string `json:"key_env,omitempty" toml:"key_env"`
}

// Own reports whether the settings define an agent, and do not merely tune a built-in.
func (a AgentConfig) Own() bool { return len(a.Command) > 0 || len(a.ACP) > 0 || a.URL != "" }

// Effort is how hard a model is asked to think. An agent that has none gets the default of its role, where that is safe.
type Effort string

// The efforts. All but EffortInherit are levels, under the names that the agents' CLIs give them.
const (
	EffortNone    Effort = "none"
	EffortMinimal Effort = "minimal"
	EffortLow     Effort = "low"
	EffortMedium  Effort = "medium"
	EffortHigh    Effort = "high"
	EffortXHigh   Effort = "xhigh"
	EffortMax     Effort = "max"
	// EffortInherit leaves the agent's own setting alone in every role.
	EffortInherit Effort = "inherit"
)

// EffortLevels lists the levels from the least to the most.
var EffortLevels = []Effort{EffortNone, EffortMinimal, EffortLow, EffortMedium, EffortHigh, EffortXHigh, EffortMax}

// IsLevel reports whether the effort is one to pass on to the agent.
func (e Effort) IsLevel() bool { return e != "" && e != EffortInherit }
