package git

import (
	"os"
	"slices"
	"strings"
)

// toolCaches matches what tools leave behind, which no project wants committed even if it forgot to ignore it.
var toolCaches = []string{"node_modules/", "__pycache__/", ".pytest_cache/", ".mypy_cache/", ".ruff_cache/", ".DS_Store"}

// writeExcludes writes the user's global ignore rules and then ours.
func (r *Repo) writeExcludes(path string, patterns []string) error {
	rules := r.cache.globalIgnores()
	lines := slices.Concat([]string{string(rules)}, toolCaches, patterns)
	return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}

var patternEscapes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?")

// Patterns returns gitignore patterns that match just these paths.
func Patterns(paths []string) []string {
	patterns := make([]string, len(paths))
	for i, path := range paths {
		patterns[i] = "/" + patternEscapes.Replace(path)
	}
	return patterns
}

func excluding(patterns []string) []string {
	options := make([]string, len(patterns))
	for i, pattern := range patterns {
		options[i] = "--exclude=" + pattern
	}
	return options
}
