package runner

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"loopgate/adapters/git"
	"loopgate/state"
)

// workspacesDir holds a repository's workspaces, a folder for each run.
func workspacesDir(repo *git.Repo) string {
	sum := sha256.Sum256([]byte(repo.CommonDir))
	return filepath.Join(state.WorkHome(), "loopgate", fmt.Sprintf("%x", sum[:4]))
}

func (r *Runner) workspaceRoot() string { return filepath.Join(workspacesDir(r.repo), r.id) }

// makeWorkspaceRoot returns the folder's real path, which is the one that tools print.
func (r *Runner) makeWorkspaceRoot() (string, error) {
	root := r.workspaceRoot()
	if strings.HasPrefix(root, r.repo.Top+"/") {
		return "", fmt.Errorf("%s is inside the checkout", root)
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(root)
}
