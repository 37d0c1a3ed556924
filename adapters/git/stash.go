package git

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// StashOf returns what is stashed in a workspace's own repository, as patches, or nothing.
// It borrows only that repository's objects, so no setting or hook that was left there runs.
func (r *Repo) StashOf(ctx context.Context, workspace string) []byte {
	gitDir := filepath.Join(workspace, ".git")
	entries, _ := os.ReadFile(filepath.Join(gitDir, "logs", "refs", "stash")) // most of the time there is no stash
	git := r.call().withEnv("GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strconv.Quote(filepath.Join(gitDir, "objects")))
	var patches []byte
	for entry := range strings.Lines(string(entries)) {
		fields := strings.Fields(entry)
		if len(fields) < 2 || !isID(fields[1]) {
			continue
		}
		stash := fields[1]
		// A stash's third parent, if it has one, is a root commit of the untracked files.
		for _, sides := range [][]string{{stash + "^", stash}, {"--root", stash + "^3"}} {
			patch, _ := git.output(ctx, append([]string{"diff-tree", "-r", "-p", "--binary", "--no-commit-id"}, sides...)...)
			patches = append(patches, patch...)
		}
	}
	return patches
}
