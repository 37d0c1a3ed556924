package journal

import (
	"os"
	"path/filepath"
	"strings"
)

// memoryShown bounds what a planner is given. The newest lines are kept.
const memoryShown = 8 << 10

const memoryHeading = "# What earlier loopgate runs settled. Planners read this; edit it freely.\n"

// MemoryPath is the repository's memory: lasting decisions, and why runs went back.
func MemoryPath(gitDir string) string { return filepath.Join(Root(gitDir), "memory.md") }

// Recall returns the memory, as much as a planner is shown.
func Recall(gitDir string) string {
	content, _ := os.ReadFile(MemoryPath(gitDir)) // a repository starts with none
	text := strings.TrimPrefix(string(content), memoryHeading)
	if len(text) > memoryShown {
		_, text, _ = strings.Cut(text[len(text)-memoryShown:], "\n")
	}
	return strings.TrimSpace(text)
}

// Remember appends the lines that the memory does not hold yet.
func Remember(gitDir string, lines []string) error {
	content, _ := os.ReadFile(MemoryPath(gitDir))
	known := string(content)
	var added strings.Builder
	for _, line := range lines {
		if !strings.Contains(known+added.String(), line) {
			added.WriteString("- " + line + "\n")
		}
	}
	if added.Len() == 0 {
		return nil
	}
	lead := ""
	if known == "" {
		lead = memoryHeading
	} else if !strings.HasSuffix(known, "\n") {
		lead = "\n"
	}
	return appendTo(MemoryPath(gitDir), lead+added.String())
}
