package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/state"
)

var promptNames = []string{"frame", "model", "gate", "implement", "verify"}

// addPrompts reads the templates in dir. A misspelt name is an error, since it would silently do nothing.
func addPrompts(config *state.Config, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !isAbsent(err) {
		return state.Hinted("make it a folder that you can read, or remove it", "%w", err)
	}
	for _, entry := range entries {
		name, isMarkdown := strings.CutSuffix(entry.Name(), ".md")
		if !isMarkdown || strings.HasPrefix(name, ".") || strings.EqualFold(name, "readme") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if !slices.Contains(promptNames, name) {
			return state.Hinted("the prompts are "+strings.Join(promptNames, ", "),
				"%s: unknown prompt; the nearest is %s.md", path, nearest(name, promptNames))
		}
		raw, err := os.ReadFile(path)
		if err != nil {
			return state.Hinted("make it a file that you can read, or remove it", "%w", err)
		}
		if config.Prompts == nil {
			config.Prompts = map[string]string{}
		}
		config.Prompts[name], err = fileText(path, raw)
		if err != nil {
			return err
		}
	}
	return nil
}
