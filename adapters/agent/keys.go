package agent

import (
	"os"
	"slices"

	"loopgate/state"
)

// providerKeys are the variables in which OpenCode and Aider look for the keys of model providers that have no built-in agent.
var providerKeys = []string{
	"AZURE_API_KEY", "CEREBRAS_API_KEY", "COHERE_API_KEY", "DASHSCOPE_API_KEY", "DEEPINFRA_API_KEY", "DEEPSEEK_API_KEY",
	"FIREWORKS_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GROQ_API_KEY", "MINIMAX_API_KEY", "MISTRAL_API_KEY", "MOONSHOT_API_KEY",
	"OLLAMA_API_KEY", "OPENROUTER_API_KEY", "PERPLEXITY_API_KEY", "TOGETHER_API_KEY", "XAI_API_KEY", "ZHIPU_API_KEY",
}

// WithheldKeys names the variables with agents' keys, which nothing but an agent gets. Those under pass_env are left out.
func WithheldKeys(config state.Config) []string {
	names := slices.Concat(providerKeys, config.KeyVariables())
	for _, builtin := range builtins {
		names = append(names, builtin.keys...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(config.PassEnv, name) })
}

// Environ is the environment for a mask to read. The configured agents' keys are in it
// once more, under a name that marks them as secrets, whatever key_env calls them.
func Environ(config state.Config) []string {
	entries := os.Environ()
	for _, name := range config.KeyVariables() {
		entries = append(entries, "API_KEY="+os.Getenv(name))
	}
	return entries
}
