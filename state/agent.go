package state

// AgentConfig tunes a built-in agent, or with Command defines the user's own.
type AgentConfig struct {
	// Use names the built-in CLI when the agent has another name, so that two roles can use two models.
	Use     string   `json:"use,omitempty" toml:"use"`
	Model   string   `json:"model,omitempty" toml:"model"`
	Path    string   `json:"path,omitempty" toml:"path"`
	Command []string `json:"command,omitempty" toml:"command"`
}
