package runner

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"loopgate/adapters/git"
	"loopgate/state/xdg"
)

// A run's workspaces are made in a folder that is named after the git directory's path. They stay there when
// the repository moves, because what is installed in them holds absolute paths. So they are found by the run's ID.

// workspacesHome holds the workspaces of every repository.
func workspacesHome() string { return filepath.Join(xdg.WorkHome(), "loopgate") }

// workspacesDir is where a repository's new workspaces go, in a folder for each run.
func workspacesDir(repo *git.Repo) string {
	sum := sha256.Sum256([]byte(repo.CommonDir))
	return filepath.Join(workspacesHome(), fmt.Sprintf("%x", sum[:4]))
}

// workspacesDirs lists that folder for every repository, beginning with this one's.
func workspacesDirs(repo *git.Repo) []string {
	dirs := []string{workspacesDir(repo)}
	entries, _ := os.ReadDir(workspacesHome()) // there may be none
	for _, entry := range entries {
		if dir := filepath.Join(workspacesHome(), entry.Name()); dir != dirs[0] {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// findWorkspaceRoot returns the folder that holds the run's workspaces, if it has any.
func findWorkspaceRoot(repo *git.Repo, id string) (root string, found bool) {
	for _, dir := range workspacesDirs(repo) {
		if root := filepath.Join(dir, id); exists(root) && ownsWorkspaces(repo, root) {
			return root, true
		}
	}
	return "", false
}

// workspaceRoot is where the run's workspaces are, or will be.
func (r *Runner) workspaceRoot() string {
	if root, found := findWorkspaceRoot(r.repo, r.id); found {
		return root
	}
	// A copy that took the original's place finds the original's workspaces under its own name.
	dir := workspacesDir(r.repo)
	for exists(filepath.Join(dir, r.id)) {
		dir += "+"
	}
	return filepath.Join(dir, r.id)
}

// makeWorkspaceRoot returns the folder's real path, which is the one that tools print.
func (r *Runner) makeWorkspaceRoot() (string, error) {
	root := r.workspaceRoot()
	if strings.HasPrefix(root, r.repo.Top+"/") {
		return "", fmt.Errorf("%s is inside the checkout", root)
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	if err := claimWorkspaces(r.repo, r.Dir(), root); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(root)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
