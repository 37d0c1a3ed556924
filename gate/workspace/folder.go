package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// workspaceDir is a workspace's folder below parent. Tools name things after their folder, so a new one is called
// what the user's is. It then keeps its name, whether the checkout is renamed or the run is reached from another worktree.
func workspaceDir(parent, checkout string) string {
	named := filepath.Join(parent, strings.TrimLeft(filepath.Base(checkout), "."))
	entries, _ := os.ReadDir(parent) // there are none before its first use
	var folders []string
	for _, entry := range entries {
		// Python's start-up file has a folder beside the workspace.
		if entry.IsDir() && !strings.HasSuffix(entry.Name(), ".python") {
			folders = append(folders, filepath.Join(parent, entry.Name()))
		}
	}
	if slices.Contains(folders, named) {
		return named
	}
	// An agent may have made a folder beside its own, or removed its .git.
	if at := slices.IndexFunc(folders, borrowsObjects); at >= 0 {
		return folders[at]
	}
	if len(folders) == 1 {
		return folders[0]
	}
	return named
}

func borrowsObjects(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git", "objects", "info", "alternates"))
	return err == nil
}
