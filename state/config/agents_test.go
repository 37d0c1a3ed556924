package config_test

import (
	"strings"
	"testing"

	"loopgate/state"
	"loopgate/state/config"
)

func TestAgentSettings(t *testing.T) {
	userFiles(t, nil)
	loaded := load(t, "[agents.x]\nurl = 'http://localhost:11434/v1'\nmodel = 'm'\nkey_env = 'MY_KEY2'")
	equal(t, loaded.Agents["x"], state.AgentConfig{URL: "http://localhost:11434/v1", Model: "m", KeyEnv: "MY_KEY2"})
	for text, want := range map[string]string{
		"acp = ['a']\ncommand = ['b']":       "1: agents.x has acp and command",
		"effort = 'hihg'":                    `2: agents.x.effort: unknown value "hihg"; the nearest is "high"`,
		"acp = ['']":                         "2: agents.x.acp names no program",
		"url = 'localhost:11434'":            "2: agents.x.url is not an http",
		"url = 'https://me:hunter2@host/v1'": "2: agents.x.url is recorded",
		"url = 'https://host/v1?k=hunter2'":  "2: agents.x.url is recorded",
		"key_env = 'sk-hunter2'":             "2: agents.x.key_env is not the name",
		"key_env = 'gsk_hunter2Abc'":         "2: agents.x.key_env is not the name",
	} {
		_, err := config.LoadFrom("x.toml", []byte("[agents.x]\n"+text))
		if err == nil || !strings.HasPrefix(err.Error(), "x.toml:"+want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
